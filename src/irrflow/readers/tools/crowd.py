"""Crowd workers' ids identify people, so they are replaced before anything can show them."""

import re
from collections.abc import Sequence

from irrflow.model.errors import quoted
from irrflow.readers.formats.labels import fold, natural_key, wildcard
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.filters import FILTERED_OUT
from irrflow.readers.tools.shaping import bare, with_columns
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

_ID_COLUMN = re.compile(r"(answer|input)?((amt|mturk)?worker|m?turk(er)?|prolific)(p?id)?")
_MTURK_ID = re.compile(r"A(?=[A-Z]*\d)(?=\d*[A-Z])[0-9A-Z]{9,20}")
_PROLIFIC_ID = re.compile(r"[0-9a-f]{24}")
_ALIAS = re.compile(r"Worker \d+")


def names_a_worker(name: str) -> bool:
    return bool(_ID_COLUMN.fullmatch(bare(name)))


def aliased(tables: Sequence[Table], options: ReadOptions) -> list[Table]:
    """Number the workers of all files together, in an order that their rows do not affect."""
    names = {name for table in tables for name in _id_columns(table, options)}
    found = [[p for p, name in enumerate(table.header) if name in names] for table in tables]
    ids = {
        fold(text)
        for table, own in zip(tables, found, strict=True)
        for position in own
        for text in table.columns[position].counts
    }
    if not ids:
        return list(tables)
    aliases = {one: f"Worker {n}" for n, one in enumerate(sorted(ids, key=natural_key), 1)}
    _check_options(tables[0], aliases, options)
    return [
        _renamed(table, own, aliases, options) for table, own in zip(tables, found, strict=True)
    ]


def _id_columns(table: Table, options: ReadOptions) -> list[str]:
    is_batch = bool({"hitid", "assignmentid"} & set(map(bare, table.header)))
    rater = options.rater or table.preset.get("rater")
    raters = table.matches(rater) if rater else []
    found = []
    for position, (name, column) in enumerate(zip(table.header, table.columns, strict=True)):
        if names_a_worker(name):
            is_id = _holds_ids(column, _MTURK_ID, _PROLIFIC_ID) or (
                is_batch and not all(map(_ALIAS.fullmatch, column.counts))
            )
        elif position in raters or vocabulary.names_the_rater(name):
            # Databases' keys look like Prolific's ids, but no one types those into a survey.
            typed = table.tool in (
                "Qualtrics",
                "Google Forms",
                "Microsoft Forms",
                "KoboToolbox",
                "REDCap",
            )
            is_id = _holds_ids(column, _MTURK_ID, *[_PROLIFIC_ID] * typed)
        else:
            continue
        found += [name] * is_id
    return found


def _holds_ids(column: Column, *forms: re.Pattern[str]) -> bool:
    alike = sum(any(form.fullmatch(text) for form in forms) for text in column.counts)
    return 3 * alike > len(column.counts)


def _renamed(
    table: Table, positions: list[int], aliases: dict[str, str], options: ReadOptions
) -> Table:
    # A lab lists the workers to leave out by their real ids, which later steps never see.
    for name, values in options.exclude.items():
        for position in set(table.matches(name)) & set(positions):
            for value in values:
                table = table.without(table.columns[position].test(wildcard(value)), FILTERED_OUT)
    columns = {
        position: table.columns[position].mapped(lambda text: aliases.get(fold(text), ""))
        for position in positions
    }
    return with_columns(table, columns)


def _check_options(table: Table, aliases: dict[str, str], options: ReadOptions) -> None:
    conditions = [options.where]
    conditions += [each for own in options.variables.values() for each in (own.where, own.exclude)]
    values = [
        v
        for each in conditions
        for name, own in each.items()
        if names_a_worker(name) or name == options.rater
        for v in own
    ]
    for value in (*options.raters, *options.rater_names, *values):
        if alias := aliases.get(fold(value)):
            raise table.origin.error(
                f"The options give the real id of the worker whom irrflow calls {quoted(alias)}.",
                f"Use that name. Only {option('exclude')} for all variables takes real ids.",
            )
