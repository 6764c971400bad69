"""APA's rules for numbers in prose, lists and capitals."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from irrflow.report.text import Text, in_quotes, isolated, rich

_UNITS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IRREGULAR = {
    "children": "child",
    "people": "person",
    "women": "woman",
    "men": "man",
    "mice": "mouse",
    "diagnoses": "diagnosis",
    "stimuli": "stimulus",
    "movies": "movie",
    "series": "series",
    "theses": "thesis",
    "analyses": "analysis",
    "fetuses": "fetus",
    "quizzes": "quiz",
    "vertebrae": "vertebra",
    "teeth": "tooth",
}
_ID_WORDS = {"id", "ids", "no", "nr", "num", "number", "code", "name", "key", "index", "file"}
_SMALL_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to"}
SHORTEST_PLAIN_NOUN = 5
# Shorter headers are mostly abbreviations (pid, subj), so only these count as words.
_SHORT_NOUNS = {
    *("baby", "book", "case", "clip", "day", "dog", "dyad", "eye", "film", "herd", "home"),
    *("item", "man", "pair", "plot", "rat", "room", "scan", "site", "tape", "team", "text"),
    *("tree", "unit", "user", "ward", "week"),
}


class Noun(NamedTuple):
    one: str
    many: str

    def counting(self, count: int) -> str:
        return self.one if count == 1 else self.many


def numeral(count: int) -> str:
    """Use words below 10."""
    return _UNITS[count] if count < 10 else f"{count:,}"


def opening_numeral(count: int) -> str:
    """No sentence starts with a digit."""
    if count >= 100:
        return f"A total of {count:,}"
    tens, unit = divmod(count, 10)
    words = _UNITS[count] if count < 20 else _TENS[tens - 2] + (f"-{_UNITS[unit]}" if unit else "")
    return words.capitalize()


def singular(plural: str) -> str:
    *front, last = plural.split() or [""]
    if last in _IRREGULAR:
        last = _IRREGULAR[last]
    elif last.endswith("ies"):
        last = last[:-3] + "y"
    else:
        last = (
            last[:-2] if last.endswith(("ches", "shes", "sses", "xes")) else last.removesuffix("s")
        )
    return " ".join([*front, last])


def plural(noun: str) -> str:
    front, space, last = noun.rpartition(" ")
    irregular = {one: many for many, one in _IRREGULAR.items()}
    if last in irregular:
        return front + space + irregular[last]
    if re.search("[^aeiou]y$", last):
        return noun[:-1] + "ies"
    return noun + ("es" if last.endswith(("ch", "sh", "s", "x")) else "s")


def noun_of_column(header: str) -> Noun:
    """Read ChildID as children. A header that is no word, such as pid, gives participants."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", header)]
    words = [word for word in words if word not in _ID_WORDS]
    one = " ".join(words)
    one = one if one.endswith(("ss", "us")) else singular(one)
    last = one.rpartition(" ")[2]
    if not header.isascii() or (len(last) < SHORTEST_PLAIN_NOUN and last not in _SHORT_NOUNS):
        one = "participant"
    return Noun(one, plural(one))


def series(parts: Iterable[Text], conjunction: str = "and") -> Markup:
    """Join with a serial comma, or with semicolons where the parts hold commas."""
    every = list(map(isolated, parts))
    if len(every) < 3:
        return Markup(f" {conjunction} ").join(every)
    *front, last = every
    mark = ";" if any(", " in part for part in every) else ","
    return Markup(f"{mark} ").join([*front, rich("{} {}", conjunction, last)])


def some(
    parts: Sequence[Text], most: int, noun: str, spell: Callable[[int], str] = numeral
) -> Markup:
    """List up to ``most``, and count the rest."""
    if len(parts) <= most + 1:
        return series(parts)
    return series([*parts[:most], f"{spell(len(parts) - most)} other {noun}"])


def some_quoted(labels: Iterable[str], noun: str) -> Markup:
    return some(list(map(in_quotes, labels)), 4, noun)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def title_case(text: str) -> str:
    return capital(" ".join(w if w in _SMALL_WORDS else capital(w) for w in text.split()))


def sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "?", "!")) else text + "."


def letters(index: int) -> str:
    """Count A, B, ..., Z, AA, AB."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def coder_alias(index: int) -> str:
    return f"Coder {letters(index)}"
