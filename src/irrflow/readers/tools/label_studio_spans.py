"""Spans of text in Label Studio's JSON and JSON-min exports.

Where a task shows several texts, each tag is compared only on the text that it marks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments.spans import NOT_A_SPAN, MarkedText, export_of, source_of
from irrflow.readers.segments.text import Text, position
from irrflow.readers.segments.tracks import Export
from irrflow.readers.tools.label_studio import NAME
from irrflow.readers.tools.label_studio_tasks import (
    RATER,
    Annotation,
    Task,
    holds_tasks,
    option_text,
    tasks,
    who,
)
from irrflow.settings.reading import ReadOptions

_KINDS = ("labels", "choices", "taxonomy")


class _Span(NamedTuple):
    """``tag`` showed the text. ``start`` and ``end`` are as the file has them."""

    variable: str
    tag: str
    start: object
    end: object
    quote: str
    codes: list[str]


def read(source: Source, options: ReadOptions) -> list[Export]:
    if not isinstance(source, Records):
        raise source.origin.error(
            "Spans are not read from Label Studio's CSV.", "Export it as JSON."
        )
    left_out: Counter[str] = Counter()
    texts = list(_texts(source, left_out, options))
    return [export_of(source.origin, NAME, texts, left_out, has_serial_ids=not options.item)]


def _texts(file: Records, left_out: Counter[str], options: ReadOptions) -> Iterator[MarkedText]:
    found = tasks(file, left_out) if holds_tasks(file) else _minimal_tasks(file)
    spans = [(task, [_spans(one, left_out) for one in task.annotations]) for task in found]
    fields = _text_fields(spans)
    shown = list(dict.fromkeys(fields.values()))
    homes = {(one.variable, fields[one.tag]) for _, each in spans for one in chain(*each)}
    barred = {
        own: frozenset(name for name, _ in homes if (name, own) not in homes) for own in shown
    }
    for task, each in spans:
        source = source_of(file, task.data | {"id": task.id}, task.number, task.id, options)
        texts = {name: Text(field_text(task.data.get(name))) for name in shown}
        for annotation, own in zip(task.annotations, each, strict=True):
            marked = {
                name: MarkedText(
                    file.origin,
                    task.number,
                    f"{source} {name}" if shown[1:] else source,
                    annotation.rater,
                    text,
                    barred=barred[name],
                )
                for name, text in texts.items()
            }
            for one in own:
                marked[fields[one.tag]].add(
                    (one.start, one.end), one.quote, one.variable, one.codes
                )
            yield from marked.values()


def _minimal_tasks(file: Records) -> Iterator[Task]:
    """JSON-min has a record for each annotation, with the task's fields beside the answers."""
    for record, number in zip(file.records, file.numbers, strict=True):
        results = [
            {"from_name": name, "value": value}
            for name, values in record.items()
            if isinstance(values, list)
            for value in values
        ]
        rater = who(record.get(RATER))
        annotations = [Annotation(rater, results, record)] if rater else []
        yield Task(number, field_text(record.get("id", number)), record, annotations, record)


def _spans(annotation: Annotation, left_out: Counter[str]) -> list[_Span]:
    spans = list(filter(None, map(_span, annotation.results)))
    if others := len(annotation.results) - len(spans):
        left_out[NOT_A_SPAN] += others
    return spans


def _span(result: Record) -> _Span | None:
    """Regions of sound, HTML and dialogues have a start too, but not as a place in one text."""
    value = result.get("value")
    if not isinstance(value, dict) or "start" not in value or "original_length" in result:
        return None
    kinds = [own for kind in _KINDS if isinstance(own := value.get(kind), list)]
    if "startOffset" in value or "channel" in value or not (kinds and kinds[0]):
        return None
    variable = field_text(result.get("from_name"))
    # JSON-min does not say which tag showed the text, so there each answer finds its own.
    tag = field_text(result.get("to_name") or variable)
    quote = field_text(value.get("text")).replace("\\n", "\n")
    codes = list(map(option_text, kinds[0]))
    return _Span(variable, tag, value["start"], value.get("end"), quote, codes)


def _text_fields(spans: list[tuple[Task, list[list[_Span]]]]) -> dict[str, str]:
    """A result names the tag that showed its text, not the field; the quotes reveal the field."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for task, each in spans:
        texts = {name: text for name, text in task.data.items() if isinstance(text, str)}
        for tag, span in {one.tag: one for one in chain(*each)}.items():
            quote, start = span.quote, position(span.start) or 0
            votes[tag].update(
                {
                    name: 4 * text.startswith(quote, start) * bool(quote)
                    + 4 * (quote in text if quote else len(text) > start)
                    + 2 * (name == tag)
                    + (name == "text")
                    for name, text in texts.items()
                }
            )
    return {tag: max(own, key=own.__getitem__, default=tag) for tag, own in votes.items()} or {
        "": "text"
    }
