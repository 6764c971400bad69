"""Places in a text: what a position counts, and where paragraphs and sentences lie.

Programs count positions differently, and their files do not say how.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Python on Windows writes CR CR LF where a program asks it for CR LF.
_LINE_END = re.compile("\r{1,2}\n")
_PARAGRAPH = re.compile(r"[^\s\ufeff](?:[^\r\n\u2029]*\S)?")
_STOPS = "[.!?…؟۔।]"
# French sets a space before its closing mark, with which German opens a quotation.
_CLOSERS = r"""(?:["'”’“‘«)\]]|\s?»(?!\w))*+"""
# A no-break space alone ties an abbreviation to what follows.
_END = re.compile(
    rf"(?<!{_STOPS}){_STOPS}++{_CLOSERS}(?=\u00a0*+[ \t]\s*+(?P<next>.))|[。！？]++[」』”’）】]*+"
)
_FILLED = re.compile(r"\S")
_WHOLE = re.compile(r"\s*(-?[0-9]{1,15})(?:\.0)?\s*")
QUOTE_LENGTH = 40
# One ragged selection must not overturn the usual convention.
MARGIN = 2


class Counting(NamedTuple):
    """The positions that an emoji adds (in UTF-16), the CRs of a line end, and a byte-order mark."""

    emoji: int = 0
    returns: int = 1
    bom: int = 0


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
        return _LINE_END.sub("\n", self.stored.removeprefix("\ufeff"))

    @cached_property
    def _doubles(self) -> tuple[list[int], list[tuple[int, int]]]:
        """The places in ``plain`` of each emoji, and of each line end with its number of CRs."""
        breaks, before = [], 0
        for match in _LINE_END.finditer(self.stored.removeprefix("\ufeff")):
            breaks.append((match.start() - before, len(match[0]) - 1))
            before += breaks[-1][1]
        return [match.start() for match in _ASTRAL.finditer(self.plain)], breaks

    @property
    def matters(self) -> Counting:
        """The most that each of the three can add to a position in this text."""
        emoji, breaks = self._doubles
        returns = max((returns for _, returns in breaks), default=0)
        return Counting(bool(emoji), returns, self.stored.startswith("\ufeff"))

    def located(
        self, selections: Sequence[Selection], counting: Counting
    ) -> list[tuple[int, int] | None]:
        """Return positions in ``plain``, or None for a selection that the text cannot hold."""
        emoji, breaks = self._doubles
        counted = [place for place, n in breaks for _ in range(min(n, counting.returns))]
        doubles = sorted(emoji * counting.emoji + counted)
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
        (Counting(*flags) for flags in product((0, 1), (0, 1, 2), (0, 1))),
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
            if (own := Counting(*map(min, counting, matters))) not in fits:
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
    whole = isinstance(value, str) and _WHOLE.fullmatch(value)
    return int(whole[1]) if whole else None


def misplaced(selection: Selection, text: Text | None) -> str:
    where = f"runs from {selection.start:,} to {selection.end:,}"
    if text is None or not 0 <= selection.start <= selection.end:
        return f"{where}, which is no stretch of text"
    return f"{where}, beyond the text's {len(text.plain):,} characters"


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Yield each line that has text, without the space around it."""
    return (match.span() for match in _PARAGRAPH.finditer(text))


def sentences(text: str) -> Iterator[tuple[int, int]]:
    for start, end in paragraphs(text):
        for stop in _END.finditer(text, start, end):
            following = _FILLED.search(text, stop.end(), end)
            if following and not _is_small(stop["next"] or ""):
                yield start, stop.end()
                start = following.start()
        yield start, end


def _is_small(letter: str) -> bool:
    """Georgian letters count as lower case, yet are the ones that start its sentences."""
    return letter.islower() and letter.title() != letter
