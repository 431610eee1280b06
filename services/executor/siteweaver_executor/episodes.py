"""Executing a task and replaying a trajectory. Each starts at the start address, in a clean context."""

import re

from siteweaver import actions
from siteweaver.browser import Seen, Tab
from siteweaver.observations import store_observation
from siteweaver.pages import facts
from siteweaver.pages.targets import find_in_view
from siteweaver.runtime import RunStore
from siteweaver.v1.data_pb2 import Step, Task, Trajectory
from siteweaver.v1.page_pb2 import Action
from siteweaver_executor.agent import Agent, Decision, explanation


class Episode:
    """A trajectory while it is being made."""

    def __init__(self, tab: Tab, store: RunStore, start_url: str) -> None:
        self.trajectory = Trajectory()
        self.seen: Seen
        self._tab = tab
        self._store = store
        self._start_url = start_url

    async def execute(self, agent: Agent) -> Trajectory:
        """Let an agent act until it ends the task, fails, or has used the step budget."""
        self.seen = await self._tab.open(self._start_url, whole=True)
        for _ in range(actions.STEP_BUDGET):
            if not await self._take(await agent.decide(self.seen.page), survey=True):
                break
        return await self._finished()

    async def replay(self, task: Task, original: Trajectory) -> Trajectory:
        """Do the same actions, with no others between them, and keep what this run sees."""
        self.seen = await self._tab.open(self._start_url, whole=len(original.steps) == 1)
        for i, step in enumerate(original.steps):
            decision = await self._rebind(step, task)
            # Only the last page is read as a whole, for its answer.
            if not decision or not await self._take(decision, survey=i == len(original.steps) - 2):
                break
        return await self._finished()

    async def _rebind(self, step: Step, task: Task) -> Decision | None:
        """The step as it applies to the page now in view."""
        action = Action(name=step.action.name, value=step.action.value, enter=step.action.enter)
        if action.name == "none" and task.HasField("reading"):
            fact = facts.read(self.seen.page, task.reading)
            if fact is None or not fact.node.in_view:
                self._fail("the answer is not in view")
                return None
            return Decision(explanation(fact, self.seen.page), Action(name="none", value=fact.value))
        if action.name not in actions.ON_ELEMENT:
            return Decision(step.reasoning, action)
        node = find_in_view(self.seen.page, step.action.target)
        if node is None:
            self._fail(f"“{step.action.target.name}” is not in view")
            return None
        action.element = node.id
        return Decision(_with_id(step, node.id, node.name), await self._tab.bind(action))

    async def _take(self, decision: Decision, *, survey: bool) -> bool:
        """Record a step and do it. False when the episode is over."""
        if self.seen.page.broken or self.seen.page.status >= 400:
            self._fail(
                "a held request left the page incomplete" if self.seen.page.broken else " ".join(self.seen.page.notes)
            )
            return False
        observation = await store_observation(self._store, self.seen.page, self.seen.screenshot)
        self.trajectory.steps.append(
            Step(observation=observation, reasoning=decision.reasoning, action=decision.action)
        )
        if decision.action.name in actions.ENDINGS:
            return False
        self.seen = await self._tab.step(decision.action, whole=survey)
        if sent := self.seen.sent_request:
            self.trajectory.sent.CopyFrom(sent)
        request = self.seen.held_request
        if request and request.reason == "write":
            self.trajectory.held.CopyFrom(request)
        elif request or self.seen.error:
            self._fail(f"its request was held: {request.sign}" if request else self.seen.error)
        return not request and not self.seen.error

    def _fail(self, why: str) -> None:
        self.trajectory.failure = f"after {len(self.trajectory.steps)} steps: {why}"

    async def _finished(self) -> Trajectory:
        if self.trajectory.failure:
            # If the site is down this raises, and the run stops instead of blaming the task.
            await self._tab.open(self._start_url, screenshot=False)
        self.trajectory.browser_steps = self._tab.steps
        return self.trajectory


def _with_id(step: Step, element: int, name: str) -> str:
    """The reasoning, naming the control as it is now. Quoted page text that looks like an id is left alone."""
    reasoning = step.reasoning.replace(f"“{step.action.target.name}”", f"“{name}”")
    return re.sub(rf"(“[^”]*”)|\[{step.action.element}\]", lambda found: found[1] or f"[{element}]", reasoning)
