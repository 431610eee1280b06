"""Episodes in a guarded browser, rewarded by their task's check."""

import io
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import gymnasium
import numpy as np
from anyio.from_thread import start_blocking_portal
from gymnasium import spaces
from PIL import Image

from siteweaver import actions, checks
from siteweaver.browser import Seen, Tab, open_browsers
from siteweaver.demo_site import site_of
from siteweaver.environment._text import AnyText
from siteweaver.errors import BadInputError
from siteweaver.formats.messages import defused, read_reply, step_prompt
from siteweaver.formats.rows import PAIRS_FILE, Row, read_rows
from siteweaver.formats.tasks import row_check
from siteweaver.pages.targets import target_of
from siteweaver.place import Place
from siteweaver.reviews import reviewed
from siteweaver.run_folder import require_run
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.settings import load_site
from siteweaver.v1.page_pb2 import Action, HeldRequest
from siteweaver.viewport import viewport_of

Observation = dict[str, Any]
_TEXTS = ("task", "url", "tree", "prompt")
_OF_A_TASK = ("id", "task", "split", "start_url", "check", "replayed")


class SiteEnv(gymnasium.Env[Observation, str]):
    """The tasks of a run's `split`, or all of them with None. `site` is an address or a site.toml to use in place of
    the run's own. Writes are always held, so the site needs no reset between episodes.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        folder: str | Path,
        split: str | None = "train",
        site: str | Path | None = None,
        max_steps: int = actions.STEP_BUDGET,
        render_mode: str | None = None,
    ) -> None:
        if max_steps < 1:
            raise BadInputError(f"max_steps is {max_steps}, and must be at least 1.")
        self.render_mode, self._max_steps = render_mode, max_steps
        require_run(Path(folder))
        self._episode = ExitStack()
        self._tab: Tab | None = None
        self._seen: Seen | None = None
        with ExitStack() as stack:
            # The browser has a thread and a loop of its own, so that this works where a loop is running too.
            self._portal = stack.enter_context(start_blocking_portal())
            rejected = self._portal.call(reviewed, RunStore(FolderStore(Path(folder)), ""), "rejected")
            self._tasks = _tasks(Path(folder), split, rejected)
            spec = self._portal.call(Place(Path(folder)).stored).spec
            self._recorded_host = urlsplit(spec.site.url).netloc
            self._site = load_site(site) if site else spec.site
            self._site.writes.enabled = False
            if not site:
                stack.enter_context(site_of(spec))
            self._browsers = stack.enter_context(self._portal.wrap_async_context_manager(open_browsers()))
            stack.push(self._episode)
            self._resources = stack.pop_all()
        self._size = viewport_of(self._site)
        screenshot = spaces.Box(0, 255, (self._size[1], self._size[0], 3), np.uint8)
        self.observation_space = spaces.Dict({**{name: AnyText() for name in _TEXTS}, "screenshot": screenshot})
        self.action_space = AnyText()

    @property
    def task_ids(self) -> list[str]:
        return list(self._tasks)

    def reset(self, *, seed: int | None = None, options: Row | None = None) -> tuple[Observation, Row]:
        """Begin a random task, or that of `options={"task_id": ...}`, in a clean context."""
        super().reset(seed=seed)
        task_id = (options or {}).get("task_id") or self.task_ids[self.np_random.integers(len(self._tasks))]
        if task_id not in self._tasks:
            raise BadInputError(f"There is no task {task_id!r} in this split. `task_ids` lists them.")
        self._end_episode()
        self._task, self._steps = self._tasks[task_id], 0
        self._history: list[Action] = []
        session = self._portal.call(self._browsers.session, self._site)
        tab = self._episode.enter_context(self._portal.wrap_async_context_manager(session.tab()))
        start, own = urlsplit(self._task["start_url"]), urlsplit(self._site.url)
        if start.netloc == self._recorded_host:
            start = start._replace(scheme=own.scheme, netloc=own.netloc)
        self._seen = self._portal.call(partial(tab.open, start.geturl(), whole=True))
        self._tab = tab
        return self._observation(self._seen), self._info()

    def step(self, action: str) -> tuple[Observation, float, bool, bool, Row]:
        """Take an action such as `click [12]`, or a model's whole reply. One that cannot be done costs a step."""
        if self._tab is None or self._seen is None:
            raise gymnasium.error.ResetNeeded("No episode is going on. Call reset().")
        self._steps += 1
        if chosen := _read(action):
            page = self._seen.page
            if node := next((node for node in page.nodes if node.id == chosen.element > 0), None):
                chosen.target.CopyFrom(target_of(page, node))
            self._history.append(chosen)
        write, error = None, ""
        if not (ending := chosen if chosen and chosen.name in actions.ENDINGS else None):
            self._seen = self._portal.call(partial(self._tab.step, chosen or action, whole=True))
            held, error = self._seen.held_request, self._seen.error
            write = held if held and held.reason == "write" else None
        terminated = bool(ending or write)
        truncated = not terminated and self._steps >= self._max_steps
        info = self._info() | {"error": error}
        if terminated or truncated:
            info["failure"] = self._failure(self._seen, ending, write) if terminated else "it used every step"
            self._end_episode()
        return self._observation(self._seen), float(terminated and not info["failure"]), terminated, truncated, info

    def render(self) -> Any:
        return self._pixels(self._seen) if self._seen and self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._tab = None
        self._resources.close()

    def _end_episode(self) -> None:
        self._tab = None
        self._episode.close()

    def _failure(self, seen: Seen, ending: Action | None, write: HeldRequest | None) -> str:
        check = row_check(self._task["check"])
        if ending and ending.name == "stop":
            return "it gave up"
        if write and not check.HasField("request"):
            return "it asked for a write that the task does not want"
        outcome = checks.Outcome(seen.url, checks.whole_text(seen.page), ending.value if ending else "", write)
        return checks.failure(check, outcome, self._task["task"])

    def _info(self) -> Row:
        return {"task_id": self._task["id"], "split": self._task["split"], "replayed": self._task["replayed"]}

    def _observation(self, seen: Seen) -> Observation:
        task = self._task["task"]
        prompt = step_prompt(task=task, history=self._history, url=seen.url, tree=seen.text)
        texts = zip(_TEXTS, (task, seen.url, seen.text, prompt), strict=True)
        return {**{name: defused(text) for name, text in texts}, "screenshot": self._pixels(seen)}

    def _pixels(self, seen: Seen) -> Any:
        """A page that has hung gives no screenshot, and a pop-up gives one of another size."""
        image = Image.open(io.BytesIO(seen.screenshot)) if seen.screenshot else Image.new("RGB", self._size)
        return np.array(image.convert("RGB").resize(self._size))


def _tasks(folder: Path, split: str | None, rejected: set[str]) -> dict[str, Row]:
    """The file may be older than the last rejection."""
    pairs = read_rows(folder / PAIRS_FILE) if (folder / PAIRS_FILE).exists() else ()
    chosen = (pair for pair in pairs if pair["check"] and split in (None, pair["split"]) and pair["id"] not in rejected)
    if not (tasks := {pair["id"]: {name: pair.get(name, True) for name in _OF_A_TASK} for pair in chosen}):
        raise BadInputError(f"{folder} has no task with a check in the split {split!r}. Try split=None, for all.")
    return tasks


def _read(reply: str) -> Action | None:
    with suppress(BadInputError):
        return actions.parse(reply)
    with suppress(BadInputError):
        return read_reply(reply)[1]
    return None
