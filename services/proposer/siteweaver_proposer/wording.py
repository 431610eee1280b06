"""Says what a task wants as a person would: the goal and the things involved, never the clicks."""

import re

from siteweaver.checks import contains
from siteweaver.pages import facts
from siteweaver.pages.layout import plain_label
from siteweaver_proposer.english import (
    is_date,
    is_noun,
    is_participle,
    is_plural,
    listed,
    lowered,
    names_a_person,
    quoted,
    singular,
)
from siteweaver_proposer.facets import Choice
from siteweaver_proposer.legs import Kind, Leg
from siteweaver_proposer.places import Place

_OPENS_FORM = re.compile(r"(add|create|write|upload|import|change|edit|invite) \w", re.IGNORECASE)
_RELATIONS = {
    r"labels?": "labelled {}",
    r"tags?": "tagged {}",
    r"author|poster|creator|created by": "by {}",
    r"assignees?": "assigned to {}",
    r"brands?|makers?|manufacturers?": "from {}",
    r"materials?": "made of {}",
    r"categor(y|ies)|collections?|milestones?|projects?|namespaces?": "in the {facet} {}",
}
_STATE = re.compile(r"state|status|availability|stock|difficulty", re.IGNORECASE)


def named(name: str, noun: str) -> str:
    """`order 1042`, `the recipe “Leek soup”`, `“Blue kettle”`."""
    if noun and not contains(name, noun):
        return f"{noun} {name}" if re.fullmatch(r"#?[A-Z-]*\d[\d-]*", name) else f"the {noun} {quoted(name)}"
    return quoted(name)


def _menus(legs: tuple[Leg, ...]) -> list[Leg]:
    """The legs that name a page. A menu that was opened on the way to one does not."""
    return [leg for leg in legs if leg.kind is Kind.MENU or (leg.kind is Kind.OPEN and leg is legs[-1])]


def thing(place: Place) -> str:
    """The last item on the way, with the items and the section that it is found in. Empty if there is none."""
    if not place.items:
        return ""
    item = place.items[-1]
    before = Place(place.view, place.legs[: place.legs.index(item)])
    phrase, sections = named(item.label, item.noun), [leg for leg in before.tail if leg.kind is Kind.MENU]
    # The noun, or the name itself, usually says which section to look in.
    says_section = (
        not sections
        or (item.noun and is_plural(sections[-1].label))
        or contains(f"{item.label} {item.noun}", singular(sections[-1].label))
    )
    if before.items:
        return f"{phrase} in {thing(before)}" if says_section else f"{phrase} in {page(before)}"
    if says_section or (item.noun and contains(sections[-1].label, item.noun)):
        return phrase
    return f"{phrase} under {_title(sections[-1].label)}"


def _title(label: str) -> str:
    return label if is_noun(label) else quoted(label)


def _shown(label: str) -> str:
    """`View history` shows the history."""
    return re.sub(r"(?i)^(view|show|see|browse) (all |the )?(?=\w)", "", label)


def page(place: Place) -> str:
    """A noun phrase for the page itself."""
    owner, menus = thing(place), _menus(place.tail)
    if not menus:
        return owner or "the start page"
    label = _shown(menus[-1].label)
    if owner:
        return f"the {lowered(label)} of {owner}" if is_noun(label) else f"the {quoted(label)} page of {owner}"
    # Two sections may each have a page of this name, so it is given with its section.
    sections = [leg.label for leg in place.tail[:-1] if is_noun(leg.label) and not contains(label, singular(leg.label))]
    within = f" under {sections[-1]}" if sections else ""
    return f"the {_title(label[:1].upper() + label[1:])} page{within}"


def navigation(place: Place, variant: int) -> str:
    """The request to be taken to a page."""
    owner, menus = thing(place), _menus(place.tail)
    label = menus[-1].label if menus else ""
    if _OPENS_FORM.match(label):
        return f"I want to {lowered(label)}{f' for {owner}' if owner else ''}. Take me to the form."
    if label.lower() == "edit" and owner:
        return f"Open {owner} for editing."
    if re.match(r"new \w", label, re.IGNORECASE):
        return f"Open the form for a {lowered(label)}{f' in {owner}' if owner else ''}."
    if not menus:
        return ("Open {}.", "Find {} and show me its page.", "Take me to {}.")[variant % 3].format(owner)
    return ("Show me {}.", "Open {}.", "Take me to {}.", "I'd like to see {}.")[variant % 4].format(page(place))


def question(fact: facts.Fact, place: Place, noun: str = "") -> str:
    """The question that a fact answers. `noun` says what the fact's row is."""
    owner, menus = thing(place), _menus(place.tail)
    if fact.row:
        says_section = noun and menus and contains(menus[-1].label, noun)
        where = (
            f" in {owner}"
            if owner and (says_section or not menus)
            else ""
            if says_section or not menus
            else f" on {page(place)}"
        )
        where = where.replace(" on the ", " in the ", 1) if owner else where
        return ask(fact, named(fact.row, noun), where)
    if owner:
        return ask(
            fact,
            owner,
            f", according to its {lowered(_shown(menus[-1].label))}" if menus and _needs_hint(menus[-1].label) else "",
        )
    return ask(fact, "", f" on {page(place)}")


def _needs_hint(label: str) -> bool:
    """Anyone would look under `Details` for a detail."""
    return is_noun(_shown(label)) and not re.search(r"(?i)detail|spec|info|overview|about", label)


def ask(fact: facts.Fact, subject: str, where: str) -> str:
    label = fact.label
    if label == facts.PRICE:
        return f"How much is {subject}{where}?" if len(subject) % 2 else f"What does {subject}{where} cost?"
    if label.startswith(facts.DONE_BY):
        return f"Who {label.removeprefix(facts.DONE_BY)} {subject}{where}?"
    counted = re.fullmatch(rf"(?i)(?:{facts.COUNT_OF}|(?:total )?(?:number of|num\.?|no\. of) )(\w+(?: \w+)?s)", label)
    if counted and subject:
        return (
            f"How many {lowered(counted[1])} does {subject}{where} have?"
            if where[:1] != ","
            else f"How many {lowered(counted[1])} does {subject} have{where}?"
        )
    if counted:
        return f"How many {lowered(counted[1])} are counted{where}?"
    if subject and is_participle(label) and re.fullmatch(r"[A-Za-z ]+", label):
        verb = re.sub(r" (on|at)$", "", lowered(label))
        if is_date(fact.value):
            return f"When was {subject} {verb}{where}?"
        if verb.endswith(" by"):
            return f"Who was {subject} {verb}{where}?"
    if (
        is_noun(label)
        and not (label.lower().endswith("s") and fact.value.isdigit())
        and " of " not in label.lower()[6:]
    ):
        start = "Who is" if names_a_person(label) else "What are" if is_plural(label) else "What is"
        link = "for" if " of " in label.lower() else "of"
        return (
            f"{start} the {lowered(label)} {link} {subject}{where}?"
            if subject
            else f"{start} the {lowered(label)} shown{where}?"
        )
    return f"What is given as {quoted(label)}{f' for {subject}' if subject else ''}{where}?"


def listing(place: Place, noun: str, chosen: tuple[Choice, ...] = ()) -> str:
    """A listing's entries with their filters: `the closed issues labelled “bug” in “atlas”`. No order is named."""
    owner, menus = thing(place), _menus(place.tail)
    label = _shown(menus[-1].label) if menus else ""
    filters = [choice for choice in chosen if not choice.sorts]
    adjectives = [one for one in filters if _STATE.fullmatch(one.key) and re.fullmatch(r"[A-Za-z]+", one.value)]
    plural = lowered(label) if is_plural(label) else f"{noun}s" if noun and not noun.endswith(("y", "s")) else "items"
    where = f" in {owner}" if owner else ""
    if label and not is_plural(label) and not (noun and contains(label, noun)):
        where = f" {'in' if owner else 'on'} {page(place)}"
    elif not owner and len(menus) > 1 and is_noun(menus[-2].label):
        where = f" under {menus[-2].label}"
    if search := next((leg for leg in place.legs[-1:] if leg.kind is Kind.SEARCH), None):
        plural, where = (
            (f"{plural} matching", f" {quoted(search.label)}{where}")
            if menus
            else ("search results for", f" {quoted(search.label)}{where}")
        )
    relations = listed([_relation(choice) for choice in filters if choice not in adjectives])
    return f"the {' '.join(one.value.lower() for one in adjectives)} {plural}{where} {relations}".replace(
        "the  ", "the "
    ).strip()


def _relation(choice: Choice) -> str:
    facet = lowered(plain_label(choice.facet.replace("_", " ")))
    for pattern, phrase in _RELATIONS.items():
        if re.fullmatch(pattern, facet, re.IGNORECASE):
            return phrase.format(quoted(choice.value), facet=singular(facet))
    if re.search(r"(?i)filter|type|show|selected", facet) or not is_noun(facet):
        return f"filtered to {quoted(choice.value)}"
    return f"with the {facet} {quoted(choice.value)}"


def order(choice: Choice) -> str:
    """`sorted by price, low to high`, `newest first`."""
    value = lowered(re.sub(r"(?i)^(sort(ed)? )?by ", "", choice.value))
    if re.fullmatch(r"newest|oldest|latest|(most|least|fewest|highest|lowest|best|top) [\w ]+|[\w ]+ first", value):
        return f"{value.removesuffix(' first')} first"
    if value.endswith("ly") or "alphabetical" in value:
        return f"sorted {value}" if value.endswith("ly") else f"in {value} order"
    return "sorted by " + re.sub(r"[:,]? \(?((?:low|high)\w* to \w+|\w to \w|\w[-–]\w)\)?$", r", \1", value)


def refinement(place: Place, noun: str, chosen: tuple[Choice, ...], variant: int) -> str:
    """The request for a filtered or sorted listing."""
    sorting = "".join(f", {order(choice)}" for choice in chosen if choice.sorts)
    start = ("Show", "List", "Show me")[variant % 3]
    return f"{start} {listing(place, noun, chosen)}{sorting}."


def search(place: Place, words: str, variant: int) -> str:
    """The request to search, from the place that has the search box."""
    owner, menus = thing(place), _menus(place.tail)
    if not menus and not owner:
        return ("Search the site for {}.", "See what a search for {} finds.")[variant % 2].format(quoted(words))
    label = _shown(menus[-1].label) if menus else ""
    if is_plural(label) and not owner and len(menus) == 1:
        return ("Search the {} for {}.", "Find the {} that match {}.")[variant % 2].format(
            lowered(label), quoted(words)
        )
    return f"Search {page(place)} for {quoted(words)}."


def write(place: Place, label: str, entries: list[tuple[str, str]], row: str = "") -> str:
    """The request to submit something, or an empty string where the button's label does not say what that does."""
    owner = f"{quoted(row)}" if row else thing(place)
    verb, _, rest = label.partition(" ")
    if not entries and owner:
        if verb.lower() in ("add", "save", "move") and rest.lower().startswith("to "):
            goal = re.sub(r"(?i)^to (my |the |your )?", "", rest)
            return f"{verb} {owner} to my {lowered(goal) if goal[:1].isalpha() else goal}."
        if not rest and verb.lower() in (
            "star",
            "unstar",
            "watch",
            "unwatch",
            "follow",
            "like",
            "bookmark",
            "reorder",
            "re-order",
        ):
            return f"{verb} {owner}."
    text = re.search(r"(?i)comment|review|reply|message|note", " ".join([label, *(name for name, _ in entries)]))
    if text and len(entries) == 1 and owner:
        return f"Post the {text[0].lower()} {quoted(entries[0][1])} on {owner}."
    fields = [f"the {lowered(name)} {quoted(value)}" for name, value in entries if is_noun(name)]
    menus = _menus(place.tail)
    aim = next(
        (
            one
            for one in (menus[-1].label if menus else "", label)
            if re.match(r"(?i)(add|create|write|post|send|new) \w", one)
        ),
        "",
    )
    if aim and entries and len(fields) == len(entries) <= 3:
        aim = re.sub(r"(?i)^new ", "create a new ", lowered(aim))
        aim = re.sub(r"^(\w+) (\w+)$", r"\1 a \2", aim)
        return f"{aim}{f' for {owner}' if owner else ''} with {listed(fields)}."
    return ""
