"""The layout of a form's responses: who rated, and whether items are rows or columns."""

from collections.abc import Sequence
from dataclasses import replace

from irrflow.model.errors import quoted
from irrflow.readers.formats.labels import JOINER, fold
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import compact
from irrflow.readers.roles.layout import has_column_layout
from irrflow.readers.tools import codes, item_columns, shaping
from irrflow.readers.tools.shaping import Preset, as_variables
from irrflow.readers.tools.survey_roles import (
    Form,
    answers_again,
    crossed,
    each_response,
    item_question,
    rater_question,
    unnamed_item,
    which,
)
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

PATTERN = "{variable} :: {item}"


def laid_out(tables: Sequence[Table], form: Form, options: ReadOptions) -> list[Table]:
    table = shaping.as_one(tables)
    if not len(table) or options.rater_columns or "{rater}" in (options.header_pattern or ""):
        return list(tables)
    rater = rater_question(table, form, options)
    who: Preset = {} if rater is None else {"rater": table.selector(rater)}
    anyone = (
        {"rater_from": "row"}
        if form.respondent is None
        else {"rater": table.selector(form.respondent)}
    )
    taken = {rater, *(p for name in shaping.asked_columns(options) for p in table.matches(name))}
    by_wording = set(map(fold, shaping.asked_columns(options)))
    free = {p: w for p, w in form.questions.items() if p not in taken and fold(w) not in by_wording}
    if has_column_layout(options) and options.header_pattern != PATTERN:
        tables, *_ = _expanded(tables, free, form, options)
        return shaping.with_preset(tables, who or anyone)
    is_across = options.header_pattern == PATTERN
    item = [] if is_across else options.item or item_question(table, free, rater)
    in_rows = any(name in table for name in shaping.asked_variables(options)) and not is_across
    if not item and (in_rows or answers_again(table, rater, free)):
        item = unnamed_item(table, free, rater)
    if not item:
        return _with_items_across(tables, form, free, who or anyone, options, rater is None)
    if not who and len(tables) > 1:
        who = shaping.files_as_raters(tables)
    elif not who and not options.rater_from:
        cause = f"No question plainly says who rated. If each response is another rater, add {option('rater_from', 'row')}."
        raise which(
            table,
            {p: w for p, w in free.items() if table.name(p) not in item},
            "rater",
            cause,
            each_response(table),
        )
    return with_items_in_rows(tables, form, free, who | {"item": item}, options)


def with_items_in_rows(
    tables: Sequence[Table], form: Form, free: dict[int, str], preset: Preset, options: ReadOptions
) -> list[Table]:
    keys = set(tables[0].positions(preset["item"]))
    free = {
        position: wording
        for position, wording in free.items()
        if position not in keys
        and not any(
            vocabulary.is_remark(text)
            or vocabulary.names_the_rater(text)
            or vocabulary.is_bookkeeping(text)
            for text in (tables[0].header[position], wording)
        )
    }
    tables, positions, made = _expanded(tables, free, form, options)
    variables = as_variables(tables, positions, options)
    codes.check_blanks(tables, made, variables, options)
    return shaping.with_preset(tables, preset | {"variables": variables})


def _expanded(
    tables: Sequence[Table], free: dict[int, str], form: Form, options: ReadOptions
) -> tuple[list[Table], list[int], dict[str, list[str]]]:
    header = tables[0].header
    names = [header[position] for position in free]
    marked = codes.with_lists_marked(tables, names, form.separators, options)
    result, made = codes.expanded(marked, names, options)
    kept = [position for position in free if header[position] not in made]
    return result, [*kept, *range(len(header), len(result[0].header))], made


def _with_items_across(
    tables: Sequence[Table],
    form: Form,
    free: dict[int, str],
    who: Preset,
    options: ReadOptions,
    anonymous: bool,
) -> list[Table]:
    table = shaping.as_one(tables)
    for position in form.boxes.keys() & free.keys():  # each box may be an item
        free = dict(
            sorted(
                ({p: w for p, w in free.items() if p != position} | form.boxes[position]).items()
            )
        )
    found = item_columns.find(table, free)
    for position, boxes in form.boxes.items():
        if any(boxes.keys() & own for own in found.values()):
            check_boxes(tables, table.header[position], list(boxes), options)
    others = sorted(set(free).difference(*found.values()))
    if anonymous and not options.rater_from and (pair := crossed(table, others)):
        cause = (
            f"{' and '.join(quoted(table.name(p)) for p in pair)} may say who rated which item. "
            f"If instead each response is another rater, add {option('rater_from', 'row')}."
        )
        raise which(table, {p: free[p] for p in pair}, "rater", cause, each_response(table))
    for name, own in found.items():
        if not codes.is_one_value(name, options):
            _check_one_answer_each(table, own, form, options)
    if len(found) == 1:
        (own,) = found.values()
        return shaping.with_preset(tables, who | {"item_columns": compact(table, own)})
    if different := [each for each in tables if each.header != table.header]:
        raise different[0].origin.error(
            f"Its questions are not those of {table.origin}.",
            f"Give each variable its own {option('item_columns')}.",
        )
    # Headers that name variable and item let the user choose among the variables by name alone.
    header = list(table.header)
    for name, own in found.items():
        for number, position in enumerate(own, 1):
            header[position] = PATTERN.format(variable=name, item=f"item {number}")
    preset = who | {"header_pattern": PATTERN, "variables": {name: {} for name in found}}
    return shaping.with_preset([replace(each, header=header) for each in tables], preset)


def check_boxes(tables: Sequence[Table], name: str, boxes: list[int], options: ReadOptions) -> None:
    names = [tables[0].header[position] for position in boxes]
    if not any(coding.blank for coding in options.codings):
        codes.check_blanks(tables, {name: names}, names, options.updated(variables={}))


def _check_one_answer_each(table: Table, own: list[int], form: Form, options: ReadOptions) -> None:
    answers = item_columns.pooled(table, own)
    if codes.separator_of("", answers, form.separators, options) or any(
        JOINER in t for t in answers.counts
    ):
        raise table.origin.error(
            f"The answers from {quoted(table.name(own[0]))} on hold several ticked boxes each.",
            "With a column per item, irrflow reads one choice per answer. If the punctuation is "
            f"part of the labels, add {option('as_typed')}.",
        )
