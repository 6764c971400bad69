"""KoboToolbox: a row per submission, whose own columns begin with an underscore."""

from collections.abc import Sequence

from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Table
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import shaping, survey
from irrflow.readers.tools.survey_roles import Form
from irrflow.settings.reading import ReadOptions

NAME = "KoboToolbox"
_METADATA = {
    "start",
    "end",
    "today",
    "deviceid",
    "username",
    "phonenumber",
    "simserial",
    "subscriberid",
    "audit",
}
_REJECTED = ("validation_status_not_approved", "not approved")


def recognises(source: Source) -> bool:
    names = shaping.field_names(source)
    return {"_uuid", "_submission_time"} <= set(map(fold, names))


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = [_approved(shaping.as_table(source), options) for source in sources]
    header = tables[0].header
    # A question with several answers comes once as a list, and again as a 0 or 1 for each box.
    lists = {name[:cut] for name in header for cut, mark in enumerate(name) if mark == "/"}
    questions = {
        position: name
        for position, name in enumerate(header)
        if name
        and not name.startswith(("_", "meta/"))
        and name not in lists
        and fold(name) not in _METADATA
    }
    accounts = [
        tables[0].position(name)
        for name in ("_submitted_by", "username")
        if name in tables[0] and len(shaping.as_one(tables)[name].counts) > 1
    ]
    return survey.laid_out(tables, Form(questions, accounts=accounts), options)


def _approved(table: Table, options: ReadOptions) -> Table:
    # A form with HXL tags has a row of them, such as #adm1, under the header.
    tags = list(filter(None, table.row(0))) if len(table) else []
    if tags and all(text.startswith("#") for text in tags):
        table = table.without(table.rows == table.rows[0], "a second header row")
    for name in ("_validation_status", "_validation_status.uid"):
        if name not in options.where:
            table = table.without(shaping.holds(table, name, _REJECTED), "marked as not approved")
    return table
