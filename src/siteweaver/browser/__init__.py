"""Logs in, observes, acts and guards. The only package that imports Playwright."""

from siteweaver.browser.pool import Browsers, browse, login_by_hand, open_browsers
from siteweaver.browser.session import Session
from siteweaver.browser.tab import Seen, Tab

__all__ = ["Browsers", "Seen", "Session", "Tab", "browse", "login_by_hand", "open_browsers"]
