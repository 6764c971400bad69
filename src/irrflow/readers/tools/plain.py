"""Files of no known tool. Tables pass unchanged; a JSON list is never read as one category."""

from collections.abc import Sequence

from irrflow.model.errors import quoted
from irrflow.readers.formats.labels import JOINER
from irrflow.readers.formats.records import Records, field_text
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import without_columns
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import codes, tokens
from irrflow.readers.tools.shaping import asked_columns, is_rating, pooled
from irrflow.settings.reading import ReadOptions

MOST_CODES = 50


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    files = [_unnested(source) for source in sources if isinstance(source, Records)]
    tables = iter(tokens.tables(files, options) or _flattened(files, options))
    return [source if isinstance(source, Table) else next(tables) for source in sources]


def _flattened(files: list[Records], options: ReadOptions) -> list[Table]:
    flat = [file.table(_marked) for file in files]
    lists = dict.fromkeys(
        name
        for table in flat
        for name, column in zip(table.header, table.columns, strict=True)
        if any(JOINER in text for text in column.texts)
    )
    flat, made = codes.expanded(flat, [name for name in lists if _are_codes(flat, name)], options)
    for table in flat:
        for name in lists.keys() - made.keys():
            if name in table.header and codes.is_asked_for(table, name, options):
                raise table.origin.error(
                    f"{quoted(name)} holds lists of values, which cannot be read as one rating.",
                    "Give each rating a field or a record of its own.",
                )
    unwanted = set(lists) - set(asked_columns(options))
    return [
        without_columns(table, [p for p, name in enumerate(table.header) if name in unwanted])
        for table in flat
    ]


def _unnested(file: Records) -> Records:
    """Give a row to each entry of a list such as ``"ratings": [{"rater": ...}, ...]``."""
    lists = {
        name
        for record in file.records
        for name, value in record.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
        if any(map(vocabulary.names_the_rater, value[0]))
        and not any(map(vocabulary.names_the_rater, record))
    }
    if len(lists) != 1:
        return file
    (name,) = lists
    rows, numbers = [], []
    for record, number in zip(file.records, file.numbers, strict=True):
        outer = {key: value for key, value in record.items() if key != name}
        for entry in file.objects_in(record, name, number) or [{}]:
            rows.append(outer | {f"{name}.{k}" if k in outer else k: v for k, v in entry.items()})
            numbers.append(number)
    return Records(file.origin, rows, numbers)


def _marked(values: list[object]) -> str:
    return JOINER.join(map(field_text, values))


def _are_codes(tables: Sequence[Table], name: str) -> bool:
    """Scores, tokens and raters' votes also come as lists, but repeat or are numbers."""
    if not all(name in table.header for table in tables):
        return False
    cells = [text.split(JOINER) for text in pooled(tables, name).counts]
    parts = Column.of(part for cell in cells for part in cell)
    return (
        all(len(set(cell)) == len(cell) for cell in cells)
        and len(parts.counts) <= MOST_CODES
        and any(text[0].isalpha() for text in parts.counts)
        and is_rating(name, parts)
    )
