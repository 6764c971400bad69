"""Label Studio's JSON, JSON-min and CSV exports, as a row per annotation.

A tag that is answered for each of a task's images makes each image an item. Only JSON says which.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.readers.formats import numerals
from irrflow.readers.formats.records import Records, parsed
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.evidence import n_distinct
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import codes, matching, shaping
from irrflow.readers.tools.label_studio_tasks import (
    ITEM_INDEX,
    RATER,
    REGIONS,
    UPLOAD,
    annotation_rows,
    answer_of,
    holds_tasks,
)
from irrflow.readers.tools.shaping import chose_ratings, rating_columns
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NAME = "Label Studio"
_BOOKKEEPING = {
    "id",
    RATER,
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
    "history",
}
# Over fewer shared tasks, coders may well agree throughout.
FEWEST_TO_DOUBT = 10
_SEVERAL = '{"several"}'


@dataclass(frozen=True, eq=False)
class _Export:
    """``data`` and ``answers`` overlap where the format does not tell the two apart.

    With ``data_come_first``, the answers are in order, and follow whatever of them is data.
    """

    table: Table
    data: list[str]
    answers: list[str]
    data_come_first: bool = False


def recognises(source: Source) -> bool:
    names = set(shaping.field_names(source))
    if isinstance(source, Records) and holds_tasks(source):
        return True
    stamped = "lead_time" in names or {"annotation_id", "created_at"} <= names
    return stamped and {"id", RATER} <= names


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    exports = [
        _Export(*annotation_rows(source))
        if isinstance(source, Records) and holds_tasks(source)
        else _of_rows(source)
        for source in sources
    ]
    answers = list(dict.fromkeys(name for export in exports for name in export.answers))
    tables = shaping.aligned([export.table for export in exports], ["id", RATER, *answers])
    tables = [shaping.with_synonyms(table, _synonyms(table), options) for table in tables]
    drawn = [name for name in answers if REGIONS in shaping.pooled(tables, name).counts]
    for name in drawn:
        if codes.is_asked_for(tables[0], name, options):
            raise codes.only_spans(tables[0], NAME, f"spans or regions in {quoted(name)}")
    data = exports[0].data
    is_certain = not set(data) & set(answers)
    contents = [[name] for name in data] + [data] * is_certain
    item = options.item or matching.item_columns(tables, "id", contents, options)
    if (
        any(ITEM_INDEX in table.header for table in tables)
        and is_certain
        and ITEM_INDEX not in item
    ):
        item = [*item, ITEM_INDEX]
    answers = [name for name in answers if name not in drawn and name not in item]
    if not is_certain:
        answers = _without_task_data(tables, exports[0], answers, item, options)
    tables, made = codes.expanded(tables, answers, options)
    names = codes.in_place_of_lists(answers, made)
    if not is_certain:
        fit = rating_columns(tables, map(tables[0].header.index, names), options)
        names = [tables[0].header[position] for position in fit]
    if not names and not chose_ratings(options):
        if not drawn:
            cause = "This Label Studio export holds only text, and no label or score."
            raise tables[0].origin.error(cause, "Give an export with choices or ratings.")
        raise codes.only_spans(tables[0], NAME, "marked spans or regions")
    codes.check_blanks(tables, _may_be_none(tables, names, made) | made, names, options)
    # The index belongs to the item even where the user has named the task's own field.
    tables = (
        [_with_index_in(table, options.item) for table in tables]
        if options.item and item != options.item
        else tables
    )
    preset = {"item": item, "variables": {name: {} for name in names}}
    return shaping.with_preset(tables, preset | _rater(tables, item))


def _with_index_in(table: Table, item: list[str]) -> Table:
    cells = zip(table[item[-1]].cells(), table[ITEM_INDEX].cells(), strict=True)
    return table.with_column(item[-1], Column.of(map(" / ".join, cells)))


def _may_be_none(
    tables: Sequence[Table], names: list[str], lists: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Find choices that are a lone box, or that many coders submitted with nothing ticked."""
    columns = {name: shaping.pooled(tables, name) for name in names}
    is_empty = ~np.any([column.filled for column in columns.values()], axis=0)
    return {
        name: [name]
        for name, column in columns.items()
        if not any(name in own for own in lists.values())
        and not all(map(numerals.is_number, column.counts))
        and (len(column.counts) == 1 or is_empty.mean() > 0.1)
    }


def _synonyms(table: Table) -> dict[str, int]:
    header = table.header
    known = {name.removeprefix("data."): position for position, name in enumerate(header)}
    known |= dict.fromkeys(("completed_by", "completed_by.email"), header.index(RATER))
    return known | dict.fromkeys(("task", "task_id"), header.index("id"))


def _rater(tables: Sequence[Table], item: list[str]) -> shaping.Preset:
    """On their own installs, all coders are annotator 1."""
    raters = [set(table[RATER].counts) for table in tables]
    if len(tables) < 2 or any(len(own) > 1 for own in raters):
        return {"rater": RATER}
    work = [[table[name] for name in (RATER, *item)] for table in tables]
    together = n_distinct(*map(Column.stacked, zip(*work, strict=True)))
    alike = len(set().union(*raters)) < 2 or together < sum(n_distinct(*own) for own in work)
    return shaping.files_as_raters(tables) if alike else {"rater": RATER}


def _without_task_data(
    tables: Sequence[Table],
    export: _Export,
    names: list[str],
    item: list[str],
    options: ReadOptions,
) -> list[str]:
    """What came with the task is the same for all annotators, but so is perfect agreement."""
    ids = [Column.stacked([table[name] for table in tables]) for name in item]
    n_items = n_distinct(*ids)
    columns = {name: shaping.pooled(tables, name) for name in names}
    varying = [n for n in names if n_distinct(*ids, columns[n]) > n_items]
    for name in varying:
        if any(text.startswith(_SEVERAL) for text in columns[name].counts):
            cause = f"{quoted(name)} has an answer for each of several images or regions, and this format does not say for which."
            raise tables[0].origin.error(cause, "Export the project as JSON.")
    first = names.index(varying[0]) if varying and export.data_come_first else len(names)
    alike = [name for name in names[:first] if name not in varying]

    def is_like_a_code(name: str) -> bool:
        tests = (vocabulary.describes_the_item, vocabulary.names_the_item, vocabulary.is_derived)
        fits = 1 < len(columns[name].counts) <= max(0.8 * n_items, 5)
        return (
            fits
            and shaping.is_rating(name, columns[name])
            and not any(test(name) for test in tests)
        )

    # An id in first place is the task's own, which has pushed Label Studio's out of its place.
    hides_the_border = export.data_come_first and export.table.header[0] == "id"
    doubtful = [] if hides_the_border and varying else list(filter(is_like_a_code, alike))
    kept = [name for name in names if name in doubtful or name not in alike]
    doubtful = [name for name in doubtful if name not in options.ignore]
    if (
        doubtful
        and varying
        and sum(map(len, tables)) - n_items >= FEWEST_TO_DOUBT
        and not chose_ratings(options)
    ):
        raise _data_or_answers(tables, doubtful, kept, options)
    return kept or names


def _data_or_answers(
    tables: Sequence[Table], doubtful: list[str], names: list[str], options: ReadOptions
) -> InputError:
    tables, made = codes.expanded(tables, names, options)
    positions = map(tables[0].header.index, codes.in_place_of_lists(names, made))
    everything = [tables[0].header[p] for p in rating_columns(tables, positions, options)]
    rest = [name for name in everything if name not in codes.in_place_of_lists(doubtful, made)]
    return InputError(
        Problem(
            f"{listed(list(map(quoted, doubtful)))} never differs between annotators, so it may have come with the tasks.",
            f"Export as JSON, which tells the two apart, or name the answers with {option('variables')}.",
            str(tables[0].origin),
            choices=tuple(
                Choice(label, {"variables": own}, preview=f"variables: {listed(own, 4)}")
                for label, own in {
                    "it came with the tasks": rest,
                    "it is an answer": everything,
                }.items()
                if own
            ),
        )
    )


def _of_rows(source: Source) -> _Export:
    if isinstance(source, Records):
        rows = [{name: _flat_answer(value) for name, value in r.items()} for r in source.records]
        table = Records(source.origin, rows, source.numbers).table()
    else:
        table = source
    fields = [name for name in table.header if name and name not in _BOOKKEEPING]
    cleaned: dict[int, Column] = {
        position: table.columns[position].mapped(_cell)
        for position in map(table.header.index, fields)
    }
    table = shaping.with_columns(table, cleaned)
    if table[RATER].filled.any():
        table = table.without(~table[RATER].filled, "a task with no annotation")
    # JSON-min lists the task's data, then its id unless the data have one, then the answers.
    place = table.header.index("id")
    in_order = isinstance(source, Records) and place < table.header.index(RATER)
    data = table.header[:place] if in_order else []
    # The CSV sets a field of the data apart only where a tag has the same name.
    data += [name for name in fields if name.startswith("_data_")]
    return _Export(table, fields, [name for name in fields if name not in data], in_order)


def _cell(text: str) -> str:
    value = parsed(text) if text.startswith(("{", "[")) else None
    return UPLOAD.sub("", text) if value is None else _flat_answer(value)


def _flat_answer(value: object) -> str:
    """The flat formats list a tag's results without saying what each is about."""
    answer = answer_of(value)
    is_several = isinstance(value, list) and len(value) > 1 and answer != REGIONS
    return _SEVERAL + answer if is_several else answer
