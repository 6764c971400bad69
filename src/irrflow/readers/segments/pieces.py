"""Where a text's paragraphs and sentences start and end, without the space around them."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_PARAGRAPH = re.compile(r"[^\s\ufeff](?:[^\r\n\u2029]*\S)?")
_STOPS = "[.!?…؟۔।]"
# French sets a space before its closing mark, with which German opens a quotation.
_CLOSERS = r"""(?:["'”’“‘«)\]]|\s?»(?!\w))*+"""
# A no-break space alone ties an abbreviation to what follows.
_END = re.compile(
    rf"(?<!{_STOPS}){_STOPS}++{_CLOSERS}(?=\u00a0*+[ \t]\s*+(?P<next>.))|[。！？]++[」』”’）】]*+"
)
_FILLED = re.compile(r"\S")


def paragraphs(text: str) -> Iterator[Span]:
    return (match.span() for match in _PARAGRAPH.finditer(text))


def sentences(text: str) -> Iterator[Span]:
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
