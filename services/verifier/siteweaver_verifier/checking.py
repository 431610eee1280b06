"""Builds a task's check from its trajectory, and tries it against the ways of getting the task wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from siteweaver.checks import Outcome, failure, fold, outcome_of, same_address, same_answer, whole_text
from siteweaver.pages import facts
from siteweaver.pages.addresses import bare, canonical, names_operation, settings
from siteweaver.v1.data_pb2 import Check, RequestCheck, Task, Trajectory
from siteweaver.v1.page_pb2 import HeldRequest, Page

_SCRIPTED_CHOICES = ("option", "menuitemradio", "menuitemcheckbox", "switch")


def build_check(task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> Check:
    """A request for a write, an answer for a question, and otherwise the place where the task ends."""
    outcome = outcome_of(trajectory, pages[-1])
    if outcome.request:
        return Check(request=_request_check(outcome.request, trajectory, pages))
    if outcome.answer:
        return Check(answer=outcome.answer)
    asked = {parameter.partition("=")[0] for parameter in task.parameters}
    parameters = [f"{key}={fold(value)}" for key, value in sorted(canonical(outcome.url).query) if key in asked]
    check = Check(url=outcome.url, parameters=parameters)
    earlier = [page for page in pages[:-1] if same_address(page.url, outcome.url)]
    if earlier:
        # A dialog or a tab has no address of its own, so it is known by what only it shows.
        shown = (
            n.name for n in pages[-1].nodes if n.in_view and n.role in ("heading", "text") and 3 < len(n.name) < 80
        )
        check.content.extend([name for name in shown if all(name not in whole_text(page) for page in earlier)][:1])
        check.content.extend(task.expected)
    return check


def _filled(trajectory: Trajectory, pages: Sequence[Page], request: HeldRequest) -> list[tuple[str, str]]:
    """Each value that was entered into the submitted form, with the field that carries it. Empty if none does."""
    *before, submission = list(zip(trajectory.steps, pages, strict=True))[: -trajectory.HasField("sent") or None]
    entries: list[tuple[str, str]] = []
    for step, page in before:
        action = step.action
        if action.name not in ("type", "click") or step.observation.url != submission[0].observation.url:
            continue
        entered = action.value or action.target.name
        named = next(node.markup.get("name", "") for node in page.nodes if node.id == action.element)
        by_value = [name for name, value in request.values.items() if value == entered][:1]
        if action.target.role in ("combobox", "checkbox", "radio") and named in request.values:
            # It submits a code for the label that was chosen.
            entries.append((entered, named))
        elif action.name == "type":
            entries.append((entered, "".join(by_value)))
        elif by_value or action.target.role in _SCRIPTED_CHOICES:
            # A script has put the choice into some field. If that cannot be told, all of them must be as they were.
            entries += [(entered, name) for name in by_value or request.values if request.values[name]]
    if submission[0].action.name == "type":
        entered = submission[0].action.value
        entries.append((entered, next((name for name, value in request.values.items() if value == entered), "")))
    return entries


def _request_check(request: HeldRequest, trajectory: Trajectory, pages: Sequence[Page]) -> RequestCheck:
    """What was entered must be submitted, and so must the fields that say what is to be done, and to which record."""
    filled = {field for _, field in _filled(trajectory, pages, request)}
    segments = {part for step in trajectory.steps for part in canonical(step.observation.url).segments}
    button = fold(trajectory.steps[-1 - trajectory.HasField("sent")].action.target.name)

    def tells(name: str, value: str) -> bool:
        names_the_record = value in segments or name.lower().endswith(("id", "sku", "slug", "product", "item"))
        return name in filled or names_the_record or names_operation(name) or bare(name).lower() == button

    values = {name: value for name, value in request.values.items() if value and tells(name, value)}
    return RequestCheck(method=request.method, url=request.url, values=values)


def weakness(check: Check, task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> str:
    """A wrong outcome that the check would pass. Empty if it fails them all."""
    right = outcome_of(trajectory, pages[-1])
    passed = (
        name for name, miss in _near_misses(right, task, trajectory, pages) if not failure(check, miss, task.text)
    )
    return next((f"its check would pass {name}" for name in passed), "")


def _near_misses(
    right: Outcome, task: Task, trajectory: Trajectory, pages: Sequence[Page]
) -> Iterator[tuple[str, Outcome]]:
    for number, page in enumerate(pages[:-1] or pages, 1):
        yield f"stopping before step {number}", Outcome(url=page.url, text=whole_text(page))
    if right.request:
        for entered, field in _filled(trajectory, pages, right.request):
            wrong = HeldRequest(
                method=right.request.method, url=right.request.url, values={**right.request.values, field: "?"}
            )
            yield f"another value than “{entered}”", replace(right, request=wrong)
    elif right.answer:
        yield "the whole page as the answer", replace(right, answer=right.text)
        yield "the task's own words, which give the answer away", replace(right, answer=task.text)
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


def _siblings(pages: Sequence[Page], url: str) -> Iterator[str]:
    """The other links of each list that offered this address."""
    for page in pages[:-1]:
        links = [node for node in page.nodes if node.role == "link"]
        slots = {link.slot for link in links if canonical(link.href) == canonical(url)}
        yield from (link.href for link in links if link.slot in slots and canonical(link.href) != canonical(url))
