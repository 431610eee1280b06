"""A student does a task by itself, from the input that it was trained on."""

from siteweaver.actions import ON_ELEMENT, notation
from siteweaver.errors import BadInputError
from siteweaver.formats.messages import read_reply, step_prompt
from siteweaver.pages.targets import target_of
from siteweaver.student import Student
from siteweaver_executor.episodes import Episode
from siteweaver_executor.walker import Decision

_MOST_TOKENS = 160
_MOST_ERRORS = 3


async def attempt(episode: Episode, task: str, student: Student) -> str:
    """Says why the student could not go on, if it neither ended the task nor used every step."""
    await episode.begin()
    tried: set[tuple[str, str, str]] = set()
    errors = 0
    while not episode.is_over:
        page, steps = episode.seen.page, episode.trajectory.steps
        prompt = step_prompt(task=task, history=[step.action for step in steps], url=page.url, tree=page.text)
        reply = await student.complete([(await episode.observation()).screenshot], prompt, _MOST_TOKENS)
        try:
            reasoning, action = read_reply(reply)
        except BadInputError:
            return f"its reply holds no action: “{reply.strip()[:200]}”"
        if (move := (page.url, page.text, notation(action))) in tried:
            return f"it repeats {notation(action)} on the same page"
        tried.add(move)
        if action.name in ON_ELEMENT and (node := next((n for n in page.nodes if n.id == action.element > 0), None)):
            action.target.CopyFrom(target_of(page, node))
        # Only a pair is limited to one write.
        episode.trajectory.ClearField("sent")
        await episode.take(Decision(reasoning, action))
        if episode.seen.error and not episode.seen.login_lost and (errors := errors + 1) < _MOST_ERRORS:
            # The next tree tells the student what went wrong.
            episode.problem = ""
    return ""
