"""Arranges the account of a state or a transition into the five formats of website-prior samples."""

import asyncio

from jinja2 import Environment, PackageLoader, StrictUndefined

from siteweaver.actions import notation
from siteweaver.observations import load_page
from siteweaver.pages import images, tree
from siteweaver.runtime import RunStore
from siteweaver.v1.data_pb2 import PriorSample
from siteweaver.v1.map_pb2 import State, Transition
from siteweaver_proposer.describe import Describer

_PROMPTS = Environment(loader=PackageLoader(__package__, "prompts"), undefined=StrictUndefined)


def _sample(base: PriorSample, kind: str, pictures: list[str], completion: str, **values: str) -> list[PriorSample]:
    """The sample, or none if there is nothing true to say."""
    prompt = _PROMPTS.get_template(f"{kind}.txt").render(values)
    sample = PriorSample(id=f"{base.anchor}-{kind}", kind=kind, images=pictures, prompt=prompt, completion=completion)
    sample.MergeFrom(base)
    return [sample] if completion else []


async def state_samples(state: State, store: RunStore, describer: Describer) -> list[PriorSample]:
    """A page description and a question."""
    page = await load_page(store, state.observation)
    account = await describer.page(page, state.observation.screenshot)
    base, picture = (
        PriorSample(split=state.split, source=account.source, anchor=state.id),
        [state.observation.screenshot],
    )
    answer = account.answer if account.question else ""
    return [
        *_sample(base, "page_description", picture, account.description, tree=page.text),
        *_sample(base, "page_qa", picture, answer, tree=page.text, question=account.question),
    ]


async def transition_samples(transition: Transition, store: RunStore, describer: Describer) -> list[PriorSample]:
    """An element description, and a forward and an inverse transition."""
    before, after = await load_page(store, transition.before), await load_page(store, transition.after)
    controls = [node for node in before.nodes if node.id and node.id == transition.action.element]
    picture = await asyncio.to_thread(images.mark, await store.get_blob(transition.before.screenshot), controls)
    marked = [await store.put_blob(picture, ".jpg")]
    account = await describer.transition(transition, before, after, marked[0])
    base = PriorSample(split=transition.split, source=account.source, anchor=transition.id)
    element = "".join(map(tree.label, controls))
    action = notation(transition.action) + "".join(f" ({node.role} {tree.quote(node.name)})" for node in controls)
    inverse = f"{account.change}\nAction: {action}" if account.change else ""
    pictures = [transition.before.screenshot, transition.after.screenshot]
    return [
        *_sample(base, "element_description", marked, account.element, tree=before.text, element=element),
        *_sample(base, "forward_transition", marked, account.change, tree=before.text, action=action),
        *_sample(base, "inverse_transition", pictures, inverse, tree=before.text, tree_after=after.text),
    ]
