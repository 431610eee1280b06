"""The little English that `rules` needs to turn a site's labels into a person's words."""

import re

_VERB_OR_SMALL_WORD = re.compile(
    "about|add|all|back|browse|by|can|change|choose|compare|continue|create|delete|discover|download|edit|explore|find|"
    "fork|get|go|help|home|how|import|invite|is|learn|manage|more|move|my|new|next|open|other|our|preview|print|read|"
    "remove|report|restore|review|save|search|see|select|send|set|share|show|sign|sort|start|submit|this|to|toggle|"
    "track|try|upload|use|view|visit|what|when|where|which|who|why|write|your"
)
_NOUN_ENDING = re.compile(r"(s|tion|sion|ity|ory|ary|ment|ance|ence|age|ing|view|line|wiki|code|source|profile|log)$")
_NOT_PLURAL = re.compile(r"(ss|us|is|news|ics|details|settings|preferences|contents|analytics)$")
_SHORT_FORMS = {
    r"^qty\.?$": "quantity",
    r"^(num\.?|no\. of) ": "number of ",
    r"\bincl?\.? (?=\w)": "including ",
    r"\bexcl?\.? (?=\w)": "excluding ",
    r"^stock$": "stock level",
}
_PEOPLE = re.compile(r"(author|creator|editor|owner|assignee|user|reviewer|manager|customer|contact|by)$")


def quoted(name: str) -> str:
    """A name from the site, set off so that it cannot be read as part of the sentence."""
    return f"“{name}”"


def lowered(label: str) -> str:
    """A label as it stands inside a sentence. Acronyms keep their case."""
    return " ".join(word.lower() if word[1:] == word[1:].lower() and len(word) > 1 else word for word in label.split())


def is_noun(label: str) -> bool:
    """Whether "the ... of" can be put around a label."""
    words = label.lower().split()
    is_phrase = 0 < len(words) <= 5 and not {"you", "your", "a", "an"}.intersection(words[1:])
    plain = is_phrase and re.fullmatch(r"[A-Za-z][A-Za-z. -]*( \([\w. ]+\))?", label)
    return bool(plain) and not _VERB_OR_SMALL_WORD.fullmatch(words[0]) and not is_participle(label)


def is_participle(label: str) -> bool:
    """`Founded`, `Last edited`, `Made in`."""
    words = label.lower().split()
    return bool(words) and (
        re.fullmatch(r"\w{2,}[^e]ed", words[-1]) is not None or words[-1] in ("in", "on", "at", "by", "from", "to")
    )


def is_plural(label: str) -> bool:
    """Whether a label names several things of a kind."""
    text = label.lower()
    return (
        is_noun(label)
        and text.endswith("s")
        and not _NOT_PLURAL.search(text)
        and not re.search(r"\b(and|of|for)\b", text)
    )


def is_part(label: str) -> bool:
    """Whether a tab's label surely names a part of something. `Protect` and `Watch` might be verbs."""
    return is_noun(label) and (" " in label or bool(_NOUN_ENDING.search(label.lower())))


def singular(plural: str) -> str:
    """One of the things that a plural label names."""
    text = lowered(plural)
    for ending, replacement in (
        ("ives", "ife"),
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
    ):
        if text.endswith(ending):
            return text.removesuffix(ending) + replacement
    return text.removesuffix("s")


def plural(noun: str) -> str:
    """Several of a thing."""
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def spelled_out(label: str) -> str:
    """A column's heading as it would be said."""
    for short, full in _SHORT_FORMS.items():
        label = re.sub(short, full, label, flags=re.IGNORECASE)
    return label


def names_a_person(label: str) -> bool:
    """Whether a label's value answers "who"."""
    return bool(_PEOPLE.search(label.lower()))


def is_date(value: str) -> bool:
    """Whether a value answers "when"."""
    return bool(re.search(r"\b(1[0-9]|20)\d\d\b", value)) and not re.search(r"[$€£]", value)


def listed(parts: list[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def sentence(text: str) -> str:
    """With a capital, and with single spaces."""
    text = " ".join(text.split())
    return text[:1].upper() + text[1:]
