"""REDCap's raw and labels exports: double data entry, repeating forms, surveys and checkboxes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import detect, vocabulary
from irrflow.readers.roles.evidence import n_distinct
from irrflow.readers.roles.layout import has_column_layout
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import shaping, survey
from irrflow.readers.tools.redcap_fields import (
    CHECKBOX,
    is_box_for,
    is_recorded,
    is_status,
    looks_like_status,
    missing_codes,
    with_answers_only,
)
from irrflow.readers.tools.survey_roles import Form, rater_question
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NAME = "REDCap"
ENTRY = "redcap_entry"
_EVENT = ("redcap_event_name", "Event Name")
_INSTRUMENT = ("redcap_repeat_instrument", "Repeat Instrument")
_INSTANCE = ("redcap_repeat_instance", "Repeat Instance")
_NUMBERED = re.compile(
    rf"(?i)(?<![^\W_])((?:r|obs|{'|'.join(sorted(vocabulary.RATERS))})[ _]?\d+)(?![^\W_])"
)
_OCCASIONS = {"pre", "post", "baseline", "followup", "fu", "left", "right", "before", "after"}
_DOUBLE = re.compile(r"(.+)--([12])")


def recognises(source: Source) -> bool:
    if not isinstance(source, Table) or len(source.header) < 2:
        return False
    header, ids = source.header, source.columns[0]
    if _is_dictionary(source) or any(name.startswith("redcap_") for name in header):
        return True
    if {_INSTRUMENT[1], _INSTANCE[1]} <= set(header):
        return True
    doubles = (_DOUBLE.fullmatch(text) for text in shaping.sampled(ids) if "--" in text)
    if {match[2] for match in doubles if match} == {"1", "2"}:
        return True
    ends = [position for position in range(len(header)) if looks_like_status(source, position)]
    if any(header[position] == "Complete?" for position in ends):
        return "Event Name" in header or len(ids.counts) == len(source)
    is_record = header[0] == "record_id" or any(map(CHECKBOX.fullmatch, header))
    closes_a_form = len(header) - 1 in ends and len(header) - 2 not in ends
    is_form = closes_a_form and header[0].islower() and "2" in source.columns[-1].counts
    return bool(ends) and (is_record or is_form) and len(ids.counts) == len(source)


def _is_dictionary(table: Table) -> bool:
    return table.header[:2] in (["Variable / Field Name", "Form Name"], ["field_name", "form_name"])


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = list(map(shaping.as_table, sources))
    for table in filter(_is_dictionary, tables):
        raise table.origin.error(
            "This is REDCap's data dictionary, which holds no ratings.",
            "Give only the data export. The one with labels names the categories.",
        )
    tables = list(map(_with_record_first, tables))
    first = tables[0]
    fields = {
        position: name
        for position, name in enumerate(first.header)
        if position and not is_recorded(first, name) and not is_status(first, position)
    }
    missing = missing_codes(shaping.as_one(tables), options)
    fields = {position: name for position, name in fields.items() if not is_box_for(missing, name)}
    form = Form(fields, respondent=0)
    tables = [with_answers_only(table, missing, options) for table in tables]
    if any(_DOUBLE.fullmatch(text) for table in tables for text in table.columns[0].counts):
        return _by_record(list(map(_entries, tables)), form, {"rater": ENTRY}, options)
    table = shaping.as_one(tables)
    is_told = options.rater or options.rater_from or has_column_layout(options)
    if _has_raters_in_headers(table, fields) and not (options.rater or options.rater_from):
        return _with_raters_in_headers(tables, fields, options)
    named = {position: name for position, name in fields.items() if _mentions_a_rater(name)}
    rater = rater_question(table, replace(form, questions=named), options)
    repeats = len(table.columns[0].counts) < len(table)
    if rater is None and options.rater_from != "row" and len(tables) > 1 and repeats:
        return _by_record(tables, form, shaping.files_as_raters(tables), options)
    if rater and repeats:
        return _by_record(tables, form, {"rater": table.selector(rater)}, options)
    if rater is None and not is_told and (repeats or not _is_survey(table)):
        raise _who_rated(table, fields, repeats)
    return survey.laid_out(tables, form, options)


def _with_record_first(table: Table) -> Table:
    """R and pandas save their row numbers before the record's id, under no name."""
    header, columns = table.header, table.columns
    if not header[0] and all(map(str.isdecimal, columns[0].counts)):
        return replace(
            table,
            header=[header[1], "", *header[2:]],
            columns=[columns[1], Column.constant("", len(table)), *columns[2:]],
        )
    if (
        is_recorded(table, header[0])
        or looks_like_status(table, 0)
        or CHECKBOX.fullmatch(header[0])
    ):
        raise table.origin.error(
            f"A REDCap export begins with the record's id, and this begins with {quoted(header[0])}.",
            "Keep the columns in the order that REDCap wrote, or read it as a plain table with "
            f"{option('tool', 'none')}.",
        )
    return table


def _mentions_a_rater(name: str) -> bool:
    return vocabulary.names_the_rater(name) or bool(vocabulary.RATERS & {*vocabulary.words(name)})


def _is_survey(table: Table) -> bool:
    forms = (name.removesuffix("_complete") for name in table.header)
    marks = {"redcap_survey_identifier", "Survey Identifier", "Survey Timestamp"}
    return bool(
        {*marks, *(f"{form}_timestamp" for form in forms if form not in table.header)}
        & {*table.header}
    )


def _entries(table: Table) -> Table:
    single = ~table.columns[0].test(lambda text: _DOUBLE.fullmatch(text.strip()))
    table = table.without(single, "a merged record, not a rater")
    ids = table.columns[0]
    entry = ids.mapped(lambda text: f"Entry {text.strip()[-1:]}")
    table = shaping.with_columns(table, {0: ids.mapped(lambda text: text.strip()[:-3])})
    return shaping.appended(table, {ENTRY: entry})


def _by_record(
    tables: list[Table], form: Form, who: shaping.Preset, options: ReadOptions
) -> list[Table]:
    """The item is the record, narrowed by event and instance unless those tell the raters apart."""
    table = shaping.as_one(tables)
    rater = table.position(options.rater or who["rater"]) if "rater" in who else None
    rated = np.ones(len(table), bool) if rater is None else table.columns[rater].filled
    own = table.take(rated)
    keys = [0]
    for names in (_EVENT, _INSTRUMENT, _INSTANCE):
        position = shaping.find(table, *names)
        if position not in (None, rater) and position and own.columns[position].filled.any():
            keys += [position] * _is_shared(own, [*keys, position], keys, rater)
    tables = [_with_gaps_named(each, [table.name(p) for p in keys[1:]]) for each in tables]
    free = {
        position: name
        for position, name in form.questions.items()
        if position != rater and own.columns[position].filled.any()
    }
    item = options.item or list(map(table.selector, keys))
    return survey.with_items_in_rows(tables, form, free, who | {"item": item}, options)


def _is_shared(table: Table, keys: list[int], wider: list[int], rater: int | None) -> bool:
    """Whether a finer id both tells a rater's rows apart and is still common to two raters."""
    if rater is None:
        return True
    distinct = partial(shaping.distinct_rows, table)
    if table.header[rater] == ENTRY:
        return distinct(*keys) > distinct(*wider)
    return distinct(*keys, rater) > max(distinct(*keys), distinct(*wider, rater))


def _with_gaps_named(table: Table, names: list[str]) -> Table:
    """The row of a record's forms that do not repeat has no instance, yet needs a whole id."""
    for name in names:
        table = table.with_column(name, table[name].mapped(lambda text: text.strip() or "-"))
    return table


def _has_raters_in_headers(table: Table, fields: dict[int, str]) -> bool:
    """Test for ``pain_r1`` and ``pain_r2``, or for twin forms with twin fields."""
    if len({fold(m[1]) for name in fields.values() if (m := _NUMBERED.search(name))}) > 1:
        return True
    forms = [name.removesuffix("_complete") for name in table.header if name.endswith("_complete")]
    endings: defaultdict[str, set[str]] = defaultdict(set)
    for name in forms:
        stem, _, ending = name.rpartition("_")
        if stem and ending.isalpha() and ending not in _OCCASIONS:
            endings[stem].add(ending)
    stems = [
        {n.removesuffix(f"_{e}") for n in fields.values() if n.endswith(f"_{e}")}
        for e in max(endings.values(), key=len, default=())
    ]
    return len(stems) > 1 and bool(set.intersection(*stems))


def _with_raters_in_headers(
    tables: list[Table], fields: dict[int, str], options: ReadOptions
) -> list[Table]:
    """Hide the forms' statuses, which would pass for a variable, and read the rest as any table."""
    first = tables[0]
    places = [p for names in (_EVENT, _INSTRUMENT, _INSTANCE) if (p := shaping.find(first, *names))]
    keys = [first.name(p) for p in places if first.columns[p].filled.any()]
    tables = [_with_gaps_named(table, keys) for table in tables]
    hidden = set(range(1, len(first.header))) - {*fields, *places}
    shown = shaping.with_columns(tables[0], dict.fromkeys(hidden, Column.constant("", len(first))))
    found = detect.complete(
        [shown], options.updated(item=options.item or [first.selector(0), *keys])
    )
    wanted = {"item", "rater", "header_pattern", "raters", "rater_columns", "variables"}
    return shaping.with_preset(tables, found.model_dump(include=wanted))


def _as_rater(label: str, table: Table, position: int) -> Choice:
    preview = counted(len(table.columns[position].counts), "rater")
    return Choice(label, {"rater": table.selector(position)}, preview=preview)


def _changes_within_records(table: Table, position: int) -> int:
    records, values = (table.columns[p].take(table.columns[position].filled) for p in (0, position))
    return n_distinct(records, values) - n_distinct(records)


def _who_rated(table: Table, fields: dict[int, str], repeats: bool) -> InputError:
    meanings = {_INSTANCE: "each repeat instance is a rater", _EVENT: "each event is a rater"}
    choices = [
        _as_rater(meaning, table, position)
        for names, meaning in meanings.items()
        if (position := shaping.find(table, *names))
    ]
    if not repeats:
        choices.append(_as_rater("each record is a rater, and the fields are items", table, 0))
    ways = "".join(f" If {one.label}, that is {quoted(one.settings['rater'])}." for one in choices)
    likely = [position for position, name in fields.items() if not CHECKBOX.fullmatch(name)]
    if repeats:  # the rater differs between a record's rows
        changes = {position: _changes_within_records(table, position) for position in likely}
        likely = sorted(filter(changes.get, likely), key=changes.__getitem__, reverse=True)
    choices += [_as_rater(f"{quoted(fields[p])} says who rated", table, p) for p in likely[:5]]
    return InputError(
        Problem(
            "Nothing in this REDCap export plainly says who rated.",
            f"Name that column with {option('rater')}.{ways} If each rater has fields of their own, "
            f"use {option('rater_columns')} or {option('header_pattern')}.",
            str(table.origin),
            choices=tuple(choices),
        )
    )
