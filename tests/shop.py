"""The command as a user runs it, in a folder, and the demo shop to run it on."""

import copy
import json
import shutil

from fastapi import Response

from siteweaver import demo
from siteweaver.formats.rows import read_rows
from tests.commands import Command

PRIOR_KINDS = {"page_description", "page_qa", "element_description", "forward_transition", "inverse_transition"}
_ELSEWHERE = ("products", "guides", "recipes", "brands", "basket", "help/", "orders", "address", "wish-list")


class Folder:
    """`out` is the run folder that `rows` reads."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def start(self, *words):
        return Command(words, self.folder, {"SHOP_PASSWORD": demo.PASSWORD}, merged=True)

    def ended(self, *words):
        """What it printed, and its status."""
        with self.start(*words) as process:
            return process.communicate()[0], process.returncode

    def run(self, *words, status=0):
        output, ended_with = self.ended(*words)
        assert ended_with == status, output
        return output

    def json(self, *words):
        output = self.run(*words, "--json")
        return json.loads(output[output.index("{\n") :])

    def begin_from(self, name):
        """Makes `out` a fresh copy of that run folder."""
        shutil.rmtree(self.out, ignore_errors=True)
        shutil.copytree(self.folder / name, self.out)

    def rows(self, name):
        return list(read_rows(self.out / name))


class Shop(Folder):
    """The demo shop, with a site.toml for it and a reset."""

    def __init__(self, folder):
        super().__init__(folder)
        self.app = demo.create_app()
        self.original = copy.deepcopy(self.app.state.shop)
        self.cookies, self.changes_at_reset, self.dirty_readers = set(), [], 0
        self._start = "/"
        self.app.middleware("http")(self._watch)

    async def _watch(self, request, answer):
        if request.url.path == "/reset":
            self.changes_at_reset.append(self.app.state.shop != self.original)
            vars(self.app.state.shop).update(vars(copy.deepcopy(self.original)))
            return Response()
        self.cookies.update(request.cookies.values())
        # Every episode begins at the start page, and none may begin on a changed site.
        self.dirty_readers += request.url.path == self._start and self.app.state.shop != self.original
        return await answer(request)

    def serve(self, stack):
        self.url = stack.enter_context(demo.serve(app=self.app))
        self.login = {"url": self.url + "login", "username": demo.USERNAME, "password_env": "SHOP_PASSWORD"}
        login = "".join(f'{key} = "{value}"\n' for key, value in self.login.items())
        (self.folder / "site.toml").write_text(f'url = "{self.url}"\n[login]\n{login}[writes]\nreset_url = "/reset"\n')

    def keep_to_a_corner(self):
        """In this one, a few states are enough for tasks that read and a task that writes."""
        settings, self._start = self.folder / "site.toml", "/contact"
        scope = f"[scope]\nblock = {[f'*/{section}*' for section in _ELSEWHERE]}\n"
        settings.write_text(settings.read_text().replace(self.url, f"{self.url}contact", 1) + scope)
