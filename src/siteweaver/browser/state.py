"""A login as the browser keeps it: cookies and storage. It stays in memory, unless a person saves it."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from playwright.async_api import BrowserContext, Error, Page, StorageState

from siteweaver.browser import script
from siteweaver.browser.secrets import may_hold_login
from siteweaver.errors import BadInputError


@dataclass
class LoginState:
    """Playwright's storage state, and sessionStorage by origin."""

    storage: StorageState = field(default_factory=lambda: StorageState(cookies=[], origins=[]))
    session_storage: dict[str, list[list[str]]] = field(default_factory=dict)

    @classmethod
    async def take(cls, page: Page) -> Self:
        """The state of a page's context."""
        origin, entries = "", []
        # An error page has no storage.
        with suppress(Error):
            origin, entries = await page.evaluate("[location.origin, Object.entries(sessionStorage)]")
        return cls(await page.context.storage_state(indexed_db=True), {origin: entries} if entries else {})

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a file that `siteweaver login` or Playwright wrote."""
        try:
            saved = json.loads(path.read_bytes())
            storage = StorageState(cookies=saved["cookies"], origins=saved.get("origins", []))
            state = cls(storage, saved.get("sessionStorage", {}))
            list(state.values())
            state.login_cookies()
        except OSError as error:
            raise BadInputError(f"Cannot read the saved login {path}: {error.strerror}.") from None
        except ValueError, LookupError, TypeError, AttributeError:
            raise BadInputError(f"{path} is not a saved login. Make one with `siteweaver login`.") from None
        return state

    def write(self, path: Path) -> None:
        """Save the state where only its owner can read it."""
        try:
            with open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                path.chmod(0o600)
                json.dump({**self.storage, "sessionStorage": self.session_storage}, file)
        except OSError as error:
            raise BadInputError(f"Cannot save the login to {path}: {error.strerror}.") from None

    def values(self) -> Iterator[str]:
        """Everything in it that could be a secret."""
        yield from (cookie["value"] for cookie in self.storage["cookies"])
        stored = [(item["name"], item["value"]) for one in self.storage["origins"] for item in one["localStorage"]]
        stored += [(key, value) for entries in self.session_storage.values() for key, value in entries]
        # Storage also caches content, whose ids must stay readable.
        yield from (value for key, value in stored if may_hold_login(key) or may_hold_login(value[:200]))

    def login_cookies(self) -> set[str]:
        """The names of the cookies that the login may depend on."""
        return {one["name"] for one in self.storage["cookies"] if one.get("httpOnly") or may_hold_login(one["name"])}

    async def return_to(self, page: Page) -> None:
        """Undo what browsing has added to a context's cookies and to this page's storage, and keep its cache."""
        local = {
            one["origin"]: [[item["name"], item["value"]] for item in one["localStorage"]]
            for one in self.storage["origins"]
        }
        # The login's cookies are never cleared: a request made meanwhile would be given a stranger's session.
        kept = {(one["name"], one["domain"], one["path"]) for one in self.storage["cookies"]}
        added = [one for one in await page.context.cookies() if (one["name"], one["domain"], one["path"]) not in kept]
        expired = [{**one, "expires": 1} for one in added]
        await page.context.add_cookies([*expired, *self.storage["cookies"]])  # type: ignore[list-item]
        if page.url.startswith("http"):
            await page.evaluate(script.source("forget"), {"local": local, "session": self.session_storage})

    async def restore_session_storage(self, context: BrowserContext) -> None:
        """Have each tab of a context start with the login's sessionStorage."""
        if self.session_storage:
            await context.add_init_script(f"({script.source('restore')})({json.dumps(self.session_storage)})")
