"""Builds a task's check from its trajectory, and tries it against the ways of getting the task wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from siteweaver.checks import Outcome, failure, same_address, same_answer
from siteweaver.pages import facts
from siteweaver.pages.addresses import canonical, settings
from siteweaver.v1.data_pb2 import Check, RequestCheck, Task, Trajectory
from siteweaver.v1.page_pb2 import HeldRequest, Page


def outcome_of(trajectory: Trajectory, last: Page) -> Outcome:
    """How a trajectory ended, given the page of its last step."""
    action = trajectory.steps[-1].action
    return Outcome(
        url=last.url,
        text=_text(last),
        answer=action.value if action.name == "none" else "",
        request=write_of(trajectory),
    )


def write_of(trajectory: Trajectory) -> HeldRequest | None:
    """The write that a trajectory asked for, whether it was held or sent."""
    return trajectory.held if trajectory.HasField("held") else trajectory.sent if trajectory.HasField("sent") else None


def _text(page: Page) -> str:
    return "\n".join([page.title, *(f"{node.name} {node.value}" for node in page.nodes)])


def build_check(task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> Check:
    """A request for a write, an answer for a question, and otherwise the place where the task ends."""
    outcome = outcome_of(trajectory, pages[-1])
    if outcome.request:
        return Check(request=_request_check(outcome.request, trajectory))
    if outcome.answer:
        return Check(answer=outcome.answer)
    check = Check(url=outcome.url)
    earlier = [page for page in pages[:-1] if same_address(page.url, outcome.url)]
    if earlier:
        # A dialog or a tab has no address of its own, so it is known by what only it shows.
        shown = (
            n.name for n in pages[-1].nodes if n.in_view and n.role in ("heading", "text") and 3 < len(n.name) < 80
        )
        check.content.extend([name for name in shown if all(name not in _text(page) for page in earlier)][:1])
        check.content.extend(task.expected)
    return check


def _request_check(request: HeldRequest, trajectory: Trajectory) -> RequestCheck:
    """What was typed must be submitted, and so must the ids that say which record is meant."""
    typed = {step.action.value for step in trajectory.steps if step.action.name == "type"}
    segments = {part for step in trajectory.steps for part in canonical(step.observation.url).segments}
    values = {
        name: value
        for name, value in request.values.items()
        if value
        and (value in typed or value in segments or name.lower().endswith(("id", "sku", "slug", "product", "item")))
    }
    return RequestCheck(method=request.method, url=request.url, values=values)


def weakness(check: Check, task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> str:
    """A wrong outcome that the check would pass. Empty if it fails them all."""
    right = outcome_of(trajectory, pages[-1])
    return next((name for name, miss in _near_misses(right, task, pages) if not failure(check, miss, task.text)), "")


def _near_misses(right: Outcome, task: Task, pages: Sequence[Page]) -> Iterator[tuple[str, Outcome]]:
    for number, page in enumerate(pages[:-1], 1):
        yield f"stopping before step {number}", Outcome(url=page.url, text=_text(page))
    if right.request:
        yield from _wrong_requests(right, right.request, task)
    elif right.answer:
        yield "the whole page as the answer", replace(right, answer=right.text)
        yield "the task's own words as the answer", replace(right, answer=task.text)
        for fact in facts.facts(pages[-1]):
            if not same_answer(fact.value, right.answer):
                yield f"another value on the page, “{fact.value}”", replace(right, answer=fact.value)
    else:
        split = urlsplit(right.url)
        for left_out in settings(right.url):
            query = urlencode([pair for pair in parse_qsl(split.query) if pair != left_out])
            if left_out in parse_qsl(split.query):
                yield f"leaving out {left_out[0]}", replace(right, url=split._replace(query=query).geturl())
        for href in _siblings(pages, right.url):
            yield f"the sibling {href}", replace(right, url=href)


def _wrong_requests(right: Outcome, request: HeldRequest, task: Task) -> Iterator[tuple[str, Outcome]]:
    for move in task.route:
        if move.essential and move.action.name == "type" and move.action.target.role != "combobox":
            values = {name: "wrong" if value == move.action.value else value for name, value in request.values.items()}
            wrong = HeldRequest(method=request.method, url=request.url, values=values)
            yield f"another value than “{move.action.value}”", replace(right, request=wrong)


def _siblings(pages: Sequence[Page], url: str) -> Iterator[str]:
    """The other links of each list that offered this address."""
    for page in pages[:-1]:
        links = [node for node in page.nodes if node.role == "link"]
        slots = {link.slot for link in links if canonical(link.href) == canonical(url)}
        yield from (link.href for link in links if link.slot in slots and canonical(link.href) != canonical(url))
