"""Prodigy's ``db-out``: a line per task and annotator."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from irrflow.model.segments import UNLABELLED
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.formats.table import Table
from irrflow.readers.roles.evidence import n_distinct
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments.spans import LABEL, NOT_A_SPAN, MarkedText, export_of, source_of
from irrflow.readers.segments.text import Text
from irrflow.readers.segments.tracks import Export
from irrflow.readers.tools import codes, shaping
from irrflow.readers.tools.shaping import Preset, chose_ratings
from irrflow.settings.reading import ReadOptions

NAME = "Prodigy"
_BULKY = {"tokens", "spans", "options", "relations", "audio_spans", "versions", "image", "audio"}
_UNNAMED_SESSION = re.compile(r"(.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def recognises(source: Source) -> bool:
    if not isinstance(source, Records):
        return False
    marks = {"_input_hash", "_task_hash", "_session_id", "_annotator_id"}
    return "answer" in source.fields and bool(marks & set(source.fields))


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    files = [source for source in sources if isinstance(source, Records)]
    records = [record for file in files for record in file.records]
    is_choice = any("accept" in record or "options" in record for record in records)
    asked = set(map(fold, shaping.asked_variables(options)))
    several = any(map(_allows_several, records))
    tables = [_decided(file, is_choice and "answer" not in asked, several) for file in files]
    tables = shaping.aligned(tables, (name for table in tables for name in table.header))
    rater = _rater(tables)
    item = _item(tables, rater.get("rater"))
    if is_choice:
        tables, made = codes.expanded(tables, ["accept"], options)
        names = codes.in_place_of_lists(["accept"], made)
        preset: Preset = {"item": item, "variables": {name: {} for name in names}}
    elif any(map(_is_drawn, records)) and not chose_ratings(options):
        if not any(map(_has_text_spans, records)):
            cause = "This Prodigy export holds regions of pictures or sound, which are not read."
            raise tables[0].origin.error(
                cause, "Give an export of choices, decisions or text spans."
            )
        raise codes.only_spans(tables[0], NAME)
    else:
        preset = _yes_or_no(tables, item, asked, any(record.get("spans") for record in records))
    return shaping.with_preset(tables, preset | rater)


def _is_drawn(record: Record) -> bool:
    view = field_text(record.get("_view_id"))
    marked = "tokens" in record and "spans" in record and view != "ner"
    return marked or view.endswith("_manual") or view == "relations"


def _allows_several(record: Record) -> bool:
    config, chosen = record.get("config"), record.get("accept")
    is_stated = isinstance(config, dict) and config.get("choice_style") == "multiple"
    return is_stated or (isinstance(chosen, list) and len(chosen) > 1)


def _decided(file: Records, drop_rejected: bool, several: bool) -> Table:
    rows = [
        _row(file, record, n, several) for record, n in zip(file.records, file.numbers, strict=True)
    ]
    table = Records(file.origin, rows, file.numbers).table()
    reviewed = np.array(["versions" in record for record in file.records], bool)
    table = table.without(reviewed, "a consensus, not a rater")
    table = table.without(shaping.holds(table, "answer", ["ignore"]), "an ignored task")
    table = table.without(shaping.holds(table, "answer", [""]), "not answered")
    if drop_rejected:
        table = table.without(shaping.holds(table, "answer", ["reject"]), "a rejected task")
    return table


def _row(file: Records, record: Record, number: int, several: bool) -> Record:
    row = {name: value for name, value in record.items() if name not in _BULKY}
    row |= {
        name: record[name]
        for name in ("image", "audio")
        if name in record and not field_text(record[name]).startswith("data:")
    }
    if "accept" in record or "options" in record:
        chosen = file.list_in(record, "accept", number)
        if any(isinstance(one, dict | list) for one in chosen):
            raise file.malformed('"accept" should list the ids of the chosen options.', number)
        row["accept"] = codes.joined(map(field_text, chosen)) or codes.NONE_CHOSEN * several
    if not row.get("_annotator_id") and row.get("_session_id"):
        row["_annotator_id"] = row["_session_id"]
    return row


def _rater(tables: Sequence[Table]) -> Preset:
    """Without named sessions, Prodigy names a session by its time, and one coder has many."""
    if "_annotator_id" not in tables[0].header:
        return shaping.files_as_raters(tables)
    names = shaping.pooled(tables, "_annotator_id").counts
    unnamed = len(names) < 2 or all(map(_UNNAMED_SESSION.fullmatch, names))
    return (
        shaping.files_as_raters(tables)
        if unnamed and len(tables) > 1
        else {"rater": "_annotator_id"}
    )


def _item(tables: Sequence[Table], rater: str | None) -> list[str]:
    """The lab's own id is easier to look up, and tells apart two items with the same text."""
    header = tables[0].header
    if "_input_hash" not in header:
        return ["_task_hash" if "_task_hash" in header else "id"]
    if "id" in header and (ids := shaping.pooled(tables, "id")).filled.all():
        hashes = shaping.pooled(tables, "_input_hash")
        pairs = n_distinct(ids, hashes)
        if pairs == len(ids.counts) == n_distinct(hashes):
            return ["id"]
        if rater and pairs == len(ids.counts):
            raters = shaping.pooled(tables, rater)
            if n_distinct(ids, raters) > pairs and n_distinct(hashes, raters) < len(hashes.codes):
                return ["id"]
    return ["_input_hash"]


def _yes_or_no(tables: Sequence[Table], item: list[str], asked: set[str], spans: bool) -> Preset:
    """Without options, accepting or rejecting the suggested label is itself the rating."""
    header = tables[0].header
    if spans and "_task_hash" in header:
        return {"item": ["_task_hash"], "variables": {"answer": {}}}
    labels = shaping.pooled(tables, "label").counts if "label" in header else {}
    if len(labels) < 2:
        return {"item": item, "variables": {"answer": {}}}
    if asked - {"answer", *map(fold, labels)}:
        return {"item": item}
    if asked == {"answer"}:
        return {"item": [*item, "label"]}
    return {"item": item, "variable_column": "label", "value": "answer"}


def _has_text_spans(record: Record) -> bool:
    spans = record.get("spans")
    return isinstance(spans, list) and any(
        isinstance(one, dict) and "start" in one for one in spans
    )


def read_spans(source: Source, options: ReadOptions) -> list[Export]:
    """An accepted task without spans says that there are none; any other task says nothing."""
    assert isinstance(source, Records)
    left_out: Counter[str] = Counter()
    texts = []
    for record, number in zip(source.records, source.numbers, strict=True):
        spans, text = source.objects_in(record, "spans", number), record.get("text")
        if "versions" in record:
            left_out["a consensus, not a rater"] += 1
        elif record.get("answer") != "accept":
            left_out["an ignored or rejected task"] += 1
        elif not isinstance(text, str) or not _is_drawn(record):
            left_out[NOT_A_SPAN] += 1
        else:
            name = source_of(source, record, number, record.get("_input_hash"), options)
            rater = field_text(record.get("_annotator_id") or record.get("_session_id"))
            rater = "" if _UNNAMED_SESSION.fullmatch(rater) else rater
            texts.append(MarkedText(source.origin, number, name, rater, Text(text)))
            for span in spans:
                label = field_text(span.get("label")) or UNLABELLED
                ends = [span.get("start"), span.get("end")]
                texts[-1].add(ends, field_text(span.get("text")), LABEL, [label])
    return [export_of(source.origin, NAME, texts, left_out)]
