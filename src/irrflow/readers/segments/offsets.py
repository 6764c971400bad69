"""What a position in a text counts. Programs differ, and their files do not say."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import and_
from typing import NamedTuple

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
QUOTE_LENGTH = 40
# One ragged selection must not overturn the usual convention.
MARGIN = 2


class Counting(NamedTuple):
    """Whether an emoji counts twice (UTF-16), CRLF counts twice, and a byte-order mark counts."""

    utf16: bool = False
    crlf: bool = True
    bom: bool = False


class Selection(NamedTuple):
    """Positions as the file gives them, and the passage if the file quotes it."""

    start: int
    end: int
    quote: str = ""


@dataclass(frozen=True, eq=False)
class Text:
    stored: str

    @cached_property
    def plain(self) -> str:
        """The text without a byte-order mark, and with one character for each line end."""
        return self.stored.removeprefix("\ufeff").replace("\r\n", "\n")

    @cached_property
    def _doubles(self) -> tuple[list[int], list[int]]:
        breaks = re.finditer("\r\n", self.stored.removeprefix("\ufeff"))
        return (
            [match.start() for match in _ASTRAL.finditer(self.plain)],
            [match.start() - before for before, match in enumerate(breaks)],
        )

    @property
    def matters(self) -> Counting:
        """Which of the three questions change a position in this text."""
        emoji, breaks = self._doubles
        return Counting(bool(emoji), bool(breaks), self.stored.startswith("\ufeff"))

    def located(
        self, selections: Sequence[Selection], counting: Counting
    ) -> list[tuple[int, int] | None]:
        """Return positions in ``plain``, or None for a selection that the text cannot hold."""
        emoji, breaks = self._doubles
        doubles = sorted(emoji * counting.utf16 + breaks * counting.crlf)
        second_halves = [position + before + 1 for before, position in enumerate(doubles)]
        mark = counting.bom and self.stored.startswith("\ufeff")

        def index(position: int) -> int:
            position = max(position - mark, 0)
            return position - bisect_left(second_halves, position)

        return [
            (index(start), index(end))
            if 0 <= start <= end and index(end) <= len(self.plain)
            else None
            for start, end, _ in selections
        ]


def likeliest(documents: Sequence[tuple[Text, Sequence[Selection]]], usual: Counting) -> Counting:
    """Choose the counting under which selections match their quotes and keep words whole."""
    countings = sorted(
        (Counting(*flags) for flags in product((False, True), repeat=3)),
        key=lambda counting: sum(a != b for a, b in zip(counting, usual, strict=True)),
    )
    scores = dict.fromkeys(countings, 0)
    for text, selections in documents:
        # Countings that differ only in what this text lacks give it the same score.
        matters = text.matters
        if not any(matters):
            continue
        fits: dict[Counting, int] = {}
        for counting in countings:
            if (own := Counting(*map(and_, counting, matters))) not in fits:
                spans = zip(text.located(selections, own), selections, strict=True)
                fits[own] = sum(_fit(text.plain, span, one.quote) for span, one in spans)
            scores[counting] += fits[own]
    best = max(countings, key=scores.__getitem__)
    return best if scores[best] >= scores[usual] + MARGIN else usual


def _fit(text: str, span: tuple[int, int] | None, quote: str) -> int:
    if span is None:
        return -10
    start, end = span
    if start == end:
        return 0
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    opening = quote.replace("\r\n", "\n").removesuffix("…")[:QUOTE_LENGTH]
    return (
        4 * bool(opening and text.startswith(opening, start, end))
        + _is_edge(text[start], before)
        + _is_edge(text[end - 1], after)
    )


def _is_edge(inside: str, outside: str) -> int:
    """A selection more often ends with a word than within one, and most often with a line."""
    if inside.isspace():
        return 0
    return 2 if outside in ("", "\n") else int(not outside.isalnum())


def position(value: object) -> int | None:
    is_whole = isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}(\.0)?", value.strip())
    return int(float(str(value))) if is_whole else None


def misplaced(selection: Selection, text: Text | None) -> str:
    where = f"runs from {selection.start:,} to {selection.end:,}"
    if text is None or not 0 <= selection.start <= selection.end:
        return f"{where}, which is no stretch of text"
    return f"{where}, beyond the text's {len(text.plain):,} characters"
