"""Large delimited text through Arrow, which parses ten times as fast as the csv module.

Arrow forgives stray quotation marks and cannot say where a row is uneven. So it gets only text
that the two would read alike, and the csv module remains the judge of all else.
"""

import csv
import io
from collections.abc import Sequence

import numpy as np
import pyarrow
import pyarrow.csv

from irrflow.readers.table import Column

_BLOCK_BYTES = 1 << 21
# numpy can then reuse the memory that parsing took.
pyarrow.set_memory_pool(pyarrow.system_memory_pool())


def even_columns(top: Sequence[list[str]], rest: memoryview, separator: str) -> list[Column] | None:
    """Return the columns of the ``top`` rows and the ``rest``, if that is as wide throughout."""
    width = max(map(len, top))
    padded = io.StringIO()
    # The first, empty row gives the empty text the code 0.
    rows = (row + [""] * (width - len(row)) for row in ([], *top))
    csv.writer(padded, delimiter=separator).writerows(rows)
    parts = (memoryview(padded.getvalue().encode()), rest)
    if not all(_quotes_whole_cells(part, separator) for part in parts):
        return None
    try:
        tables = [_parsed(part, separator, width) for part in parts]
    except pyarrow.ArrowInvalid:
        return None
    coded = (column.combine_chunks() for column in pyarrow.concat_tables(tables).columns)
    return [Column(np.from_dlpack(one.indices)[1:], one.dictionary.to_pylist()) for one in coded]


def _parsed(data: memoryview, separator: str, width: int) -> pyarrow.Table:
    names = list(map(str, range(width)))
    coded_text = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    return pyarrow.csv.read_csv(
        pyarrow.py_buffer(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, coded_text)),
    )


def _quotes_whole_cells(data: memoryview, separator: str) -> bool:
    """Test that quotation marks open and close in turn, at the edges of cells or doubled."""
    text = np.frombuffer(data, np.uint8)
    may_adjoin = np.isin(np.arange(256), list(f'{separator}\r\n"'.encode()))
    seen = 0
    for start in range(0, len(text), _BLOCK_BYTES):
        if seen % 2 and text[start - 1] == ord("\r"):
            return False  # Arrow would lose the second half of this line break within a cell
        marks = start + np.flatnonzero(text[start : start + _BLOCK_BYTES] == ord('"'))
        opening, closing = marks[seen % 2 :: 2], marks[1 - seen % 2 :: 2]
        outside = text.take(np.concatenate([opening - 1, closing + 1]), mode="clip")
        if not may_adjoin[outside].all():
            return False
        seen += len(marks)
    return seen % 2 == 0
