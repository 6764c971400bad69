"""Covidence's data extraction and quality assessment exports: a row per study and reviewer."""

from collections.abc import Sequence

from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key, lookalikes
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import codes
from irrflow.readers.tools.shaping import (
    as_one,
    as_table,
    as_variables,
    bare,
    holds,
    with_preset,
)
from irrflow.settings.reading import ReadOptions

NAME = "Covidence"
ITEM, RATER = "Covidence #", "Reviewer Name"
_ABOUT_THE_STUDY = {"covidence", "studyid", "title", "reviewername"}


def recognises(source: Source) -> bool:
    if not isinstance(source, Table) or ITEM not in source:
        return False
    return RATER in source or {"Authors", "Published Year", "Accession Number"} <= {*source.header}


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = [_reviewers_rows(as_table(source)) for source in sources]
    fields = [name for name in tables[0].header if bare(name) not in _ABOUT_THE_STUDY]
    tables = codes.with_lists_marked(tables, fields, [";"], options)
    tables, made = codes.expanded(tables, fields, options)
    table = as_one(tables)
    wanted = set(codes.in_place_of_lists(fields, made))
    positions = [
        position
        for position, name in enumerate(table.header)
        if name in wanted and _is_closed_question(name, table.columns[position])
    ]
    variables = as_variables(tables, positions, options)
    return with_preset(tables, {"item": [ITEM], "rater": RATER, "variables": variables})


def _reviewers_rows(table: Table) -> Table:
    if RATER not in table:
        raise table.origin.error(
            "This is Covidence's list of references, which holds no reviewer's votes.",
            "Export the data extraction or the quality assessment, with each reviewer's own rows.",
        )
    consensus = holds(table, RATER, ["consensus"])
    if len(table) and consensus.all():
        raise table.origin.error(
            "This Covidence export holds only the consensus, so there are no reviewers to compare.",
            "Export again, with each reviewer's own data as well.",
        )
    return table.without(consensus, "a consensus, not a rater")


def _is_closed_question(name: str, column: Column) -> bool:
    """Most of an extraction form is typed freely, and is read only if the user names it."""
    answers = {label_key(text) for text in column.counts if not text.startswith("Other:")}
    if len(answers) < 2:
        return False
    if all(map(numerals.is_number, answers)):
        return True
    return (
        2 * len(answers) <= column.counts.total()
        and not {"supporting", "description", "details"} & set(vocabulary.words(name))
        and not any(answer.startswith("#") for answer in answers)
        and not any(lookalikes(answers))
    )
