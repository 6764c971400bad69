"""Rayyan: decisions in the notes of articles.csv and RIS, or events in customizations_log.csv."""

import re
from collections.abc import Sequence

import numpy as np

from irrflow.model.errors import quoted
from irrflow.readers.formats.records import Records
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import shaping
from irrflow.settings.reading import ReadOptions

NAME = "Rayyan"
VARIABLE = "decision"
_MARK = "RAYYAN-INCLUSION"
_NOTES = ("notes", "N1", "note")
_TEXT = r'"((?:[^"\\]|\\.)*)"'
_DECISION = re.compile(rf"{_TEXT}\s*(?:=>|:)\s*{_TEXT}")
_DECISIONS = re.compile(rf"{_MARK}:\s*\{{((?:\s*{_DECISION.pattern}\s*,?)*)\s*\}}")
_LOGGED = {"1": "Included", "-1": "Excluded", "0": "Maybe"}


def recognises(source: Source) -> bool:
    if isinstance(source, Records):
        notes = [name for name in _NOTES if name in source.fields]
        return any(_MARK in str(record.get(name)) for name in notes for record in source.records)
    return _is_log(source) or _notes(source) is not None


def _is_log(table: Table) -> bool:
    has_user = "user_email" in table or "user_id" in table
    return has_user and all(name in table for name in ("created_at", "article_id", "key", "value"))


def _notes(table: Table) -> Column | None:
    columns = (table.columns[position] for name in _NOTES for position in table.matches(name))
    return next((one for one in columns if any(_MARK in text for text in one.texts)), None)


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = list(map(shaping.as_table, sources))
    logs = list(filter(_is_log, tables))
    if logs and len(logs) < len(tables):
        raise logs[0].origin.error(
            "Rayyan's log and its list of articles hold the same decisions.",
            "Give only this log, which has every reviewer's.",
        )
    preset: shaping.Preset = {"variables": {VARIABLE: {}}, "level": "nominal"}
    if logs:
        named = all("user_email" in log and log["user_email"].filled.all() for log in logs)
        rater = "user_email" if named or "user_id" not in logs[0] else "user_id"
        tables = [_final_decisions(log, rater) for log in logs]
        return shaping.with_preset(tables, preset | {"item": ["article_id"], "rater": rater})
    decisions = list(map(_decisions, tables))
    reviewers = sorted({name for rows in decisions for row in rows for name in row})
    tables = [_with_reviewers(*each, reviewers) for each in zip(tables, decisions, strict=True)]
    ids = (name for name in ("key", "AN", "ID") if all(_identifies(t, name) for t in tables))
    item = next(ids, "row" if len(tables) == 1 else "title" if "title" in tables[0] else "TI")
    preset |= {"item": [item], "rater_columns": reviewers, "batches": len(tables) > 1}
    return shaping.with_preset(tables, preset)


def _identifies(table: Table, name: str) -> bool:
    return name in table and bool(table[name].filled.all())


def _decisions(table: Table) -> list[dict[str, str]]:
    rows = []
    notes = _notes(table) or Column.constant("", len(table))
    for number, note in zip(table.rows.tolist(), notes.cells(), strict=True):
        # A reference imported from an earlier review keeps that review's note before its own.
        latest = note[note.rfind(_MARK) :] if _MARK in note else ""
        found = _DECISIONS.match(latest)
        if latest and not found:
            cause = f"The decisions in this note are cut off or changed: {quoted(latest)}."
            raise table.origin.error(cause, "Export the file from Rayyan again.", (number,))
        pairs = _DECISION.findall(found[1]) if found else []
        rows.append({re.sub(r"\\(.)", r"\1", name).strip(): value for name, value in pairs})
    return rows


def _with_reviewers(table: Table, rows: list[dict[str, str]], reviewers: list[str]) -> Table:
    columns = {name: Column.of(row.get(name, "") for row in rows) for name in reviewers}
    undecided = np.array([not row for row in rows], bool)
    return shaping.appended(table, columns).without(undecided, "no decision")


def _final_decisions(log: Table, rater: str) -> Table:
    log = log.without(~shaping.holds(log, "key", ["included"]), "a label, note or reason")
    times = log["created_at"].cells()
    sortable = all(re.match(r"\d{4}-\d\d-\d\d[T ]\d\d", time) for time in times)
    order = sorted(range(len(log)), key=times.__getitem__) if sortable else range(len(log))
    keys = list(zip(log["article_id"].cells(), log[rater].cells(), strict=True))
    last = list({keys[index]: index for index in order}.values())
    log = log.without(~np.isin(np.arange(len(log)), last), "a decision changed or repeated later")
    log = log.without(shaping.holds(log, "value", ["deleted", ""]), "a decision withdrawn")
    unknown = ~shaping.holds(log, "value", _LOGGED)
    if unknown.any():
        raise log.origin.error(
            "This decision is not 1 (include), 0 (maybe) or -1 (exclude).",
            "Export the file from Rayyan again.",
            tuple(log.rows[unknown].tolist()),
        )
    return log.with_column(
        VARIABLE, log["value"].mapped(lambda text: _LOGGED.get(text.strip(), ""))
    )
