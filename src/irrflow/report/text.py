"""Text with italics. It is held as HTML, in which users' text is always escaped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape

from markupsafe import Markup, escape

Text = str | Markup
DASH = "—"
NEW_LINE = "\n"
MARK = "\N{LEFT-TO-RIGHT MARK}"
_TAG = re.compile(r"<(/?)(\w+)[^>]*>")
# With the punctuation around it, as WeasyPrint ends a line early where only that does not fit.
_STATISTIC = re.compile(
    r"\(?(?:\[[−\d.%, ]+\]|(?:(?:κ|α|ICC[(\[]\d,\d[)\]]|<i>\w+</i>) (?:=|&lt;|&gt;) )?(?<![\w./])−?\d*\.\d+(?:-\d+\.\d+|\.\d+)?)"
    r"[%).,;]*"
)
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"  # that run right to left
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LABEL = re.compile(f"((?<=“)[^“”]+(?=”)|[{_LETTERS}]+(?: [{_LETTERS}]+)*)")
# XML, and so Word and SVG, cannot hold these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    tags: frozenset[str]


def rich(template: str, *values: object) -> Markup:
    """Format our own ``template``, which may hold tags, with values that stay text."""
    return Markup(template).format(*(isolated(v) if isinstance(v, str) else v for v in values))


def joined(parts: Iterable[Text | None], between: str = " ") -> Markup:
    return Markup(between).join(map(isolated, filter(None, parts)))


def in_quotes(label: object) -> Markup:
    return rich("“{}”", label)


def isolated(value: object) -> Markup:
    """Let Arabic or Hebrew run its own way, and keep it from turning the text around it.

    The mark after it does the latter in formats that have no such tag.
    """
    if isinstance(value, Markup) or not _RIGHT_TO_LEFT.search(text := str(value)):
        return escape(value)
    first = next(filter(str.isalpha, text), "")
    tag = '<bdi dir="rtl">{}</bdi>' if _RIGHT_TO_LEFT.match(first) else "{}"
    return Markup(tag + MARK).format(text)


def from_message(message: Text) -> Markup:
    """Isolate the labels in a finished sentence, which only their quotes or script give away."""
    if isinstance(message, Markup) or message.isascii():
        return escape(message)
    return Markup().join(map(isolated, _LABEL.split(message)))


def unbroken(text: Text) -> Markup:
    """Keep statistics on one line: Pango would otherwise break after the point of [.52."""
    return Markup(_STATISTIC.sub(r'<span class="unbroken">\g<0></span>', str(from_message(text))))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def runs(text: Text) -> Iterator[Run]:
    """Yield each stretch of text with the tags (i, b, sub, sup, a, bdi) around it."""
    tags: frozenset[str] = frozenset()
    if not isinstance(text, Markup):
        yield from [Run(text, tags)] if text else ()
        return
    html, start = str(text), 0
    for tag in _TAG.finditer(html):
        if tag.start() > start:
            yield Run(unescape(html[start : tag.start()]), tags)
        if tag[2] == "br":
            yield Run(NEW_LINE, tags)
        else:
            tags = tags - {tag[2]} if tag[1] else tags | {tag[2]}
        start = tag.end()
    if start < len(html):
        yield Run(unescape(html[start:]), tags)


def as_plain(text: Text) -> str:
    return "".join(run.text for run in runs(text)) if isinstance(text, Markup) else text
