"""Siteweaver: a website's address in, verified training data for a web agent out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from siteweaver.browser import browse

__all__ = ["browse"]


def __getattr__(name: str) -> object:
    # Playwright takes a while to import, and the command line must start without it.
    if name == "browse":
        from siteweaver.browser import browse

        return browse
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
