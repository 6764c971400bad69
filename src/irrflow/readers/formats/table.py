"""A table of text, held column by column as codes, so that work follows distinct values."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.errors import InputError, Problem, closest, listed, quoted
from irrflow.model.ratings import Bools, Ints
from irrflow.readers.formats import limits
from irrflow.readers.formats.labels import MISSING, fold, label_key, natural_key, wildcard
from irrflow.settings.options import option

# Two batches stay under the garbage collector's threshold of 700 objects. Above it, each full
# collection walks every distinct text so far, and time grows with the square of the rows.
BATCH_ROWS = 200


@dataclass(frozen=True, eq=False)
class Column:
    """Row ``i`` holds ``texts[codes[i]]``. ``value_labels`` name codes, as in SPSS.

    ``missing`` are the texts that the file itself declares missing.
    """

    codes: NDArray[Any]
    texts: list[str]
    value_labels: dict[str, str] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    is_hidden: bool = False

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        index: defaultdict[str, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(index.__getitem__, cells), np.int32), list(index))

    @classmethod
    def constant(cls, text: str, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), [text])

    @classmethod
    def stacked(cls, columns: Sequence["Column"]) -> "Column":
        texts = cls.of(text for column in columns for text in column.texts)
        ends = np.cumsum([len(column.texts) for column in columns])
        recodings = np.split(texts.codes, ends[:-1])
        parts = [
            recoding[column.codes] for recoding, column in zip(recodings, columns, strict=True)
        ]
        return cls(np.concatenate(parts), texts.texts)

    @classmethod
    def stacked_with_labels(cls, columns: Sequence["Column"]) -> "Column":
        labels = {code: label for one in columns for code, label in one.value_labels.items()}
        missing = frozenset(text for one in columns for text in one.missing)
        return replace(cls.stacked(columns), value_labels=labels, missing=missing)

    def cells(self, most: int | None = None) -> list[str]:
        """Return the trimmed text of each row."""
        return [self.texts[code].strip() for code in self.codes[:most].tolist()]

    def test(self, predicate: Callable[[str], object]) -> Bools:
        """Apply a test to each distinct text, and return its result for each row."""
        passed = np.fromiter(map(bool, map(predicate, self.texts)), bool, len(self.texts))
        return passed[self.codes]

    def mapped(self, change: Callable[[str], str]) -> "Column":
        changed = Column.of(map(change, self.texts))
        return Column(changed.codes[self.codes], changed.texts)

    def numbered(self, number: Callable[[str, int], int]) -> Ints:
        """Return each row's number, which is asked once for a label and how often it occurs."""
        labels = (self.value_labels.get(text, text) for text in self.texts)
        pairs = zip(labels, self.times.tolist(), strict=True)
        return np.array([number(label, n) if n else -1 for label, n in pairs], np.intp)[self.codes]

    def take(self, rows: Bools | Ints | slice) -> "Column":
        taken = replace(self, codes=self.codes[rows])
        for name in vars(self).keys() & {"trimmed", "_is_text"}:  # of texts, which may be a million
            vars(taken)[name] = vars(self)[name]
        return taken

    @cached_property
    def trimmed(self) -> NDArray[np.object_]:
        """The texts without surrounding space."""
        return np.fromiter(map(str.strip, self.texts), object, len(self.texts))

    @cached_property
    def filled(self) -> Bools:
        return self._is_text[self.codes]

    @cached_property
    def _is_text(self) -> Bools:
        return self.trimmed.astype(bool)

    @cached_property
    def times(self) -> Ints:
        """How many rows hold each of the texts."""
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each trimmed, non-empty text occurs."""
        is_used = self.times > 0
        trimmed = Column.of(self.trimmed[is_used].tolist())
        totals = np.bincount(trimmed.codes, self.times[is_used]).astype(np.intp)
        found = Counter(dict(zip(trimmed.texts, totals.tolist(), strict=True)))
        del found[""]
        return found


def columns_of(rows: Iterable[Sequence[str]], file: str) -> tuple[list[Column], Ints]:
    """Turn rows of any lengths into columns, and return the length of each row too."""
    indexes: list[defaultdict[str, int]] = []
    codes: list[array[int]] = []
    lengths, source = array("i"), iter(rows)
    while batch := list(islice(source, BATCH_ROWS)):
        widths = list(map(len, batch))
        limits.check_grid(file, max(len(indexes), *widths), len(lengths) + len(batch))
        for _ in range(len(indexes), max(widths)):
            indexes.append(defaultdict(count(1).__next__, {"": 0}))
            codes.append(array("i", [0]) * len(lengths))
        transposed = zip_longest(*batch, fillvalue="")
        for index, own in zip(indexes, codes, strict=True):
            own.fromlist(list(map(index.__getitem__, next(transposed, [""] * len(batch)))))
        lengths.fromlist(widths)
    columns = [
        Column(np.asarray(own), list(index)) for own, index in zip(codes, indexes, strict=True)
    ]
    return columns, np.asarray(lengths, np.intp)


def in_natural_order(names: list[str]) -> tuple[list[str], Ints]:
    """Return the names in natural order, and the place that each has there."""
    order = sorted(range(len(names)), key=lambda number: natural_key(names[number]))
    return [names[number] for number in order], np.argsort(order)


@dataclass(frozen=True, slots=True)
class Origin:
    """``file`` is the name that the user gave, which messages repeat."""

    path: Path
    file: str
    sha256: str = ""
    sheet: str | None = None
    is_hidden: bool = False
    assumed_encoding: str | None = None

    def __str__(self) -> str:
        return f"{self.file}, sheet {quoted(self.sheet)}" if self.sheet else self.file

    @property
    def title(self) -> str:
        return self.sheet or self.path.stem

    def error(self, cause: str, mend: str, rows: tuple[int, ...] = ()) -> InputError:
        return InputError(Problem(cause, mend, str(self), rows))


def chosen_sheets(origin: Origin, names: list[str], wanted: Sequence[str]) -> list[str]:
    """Choose among a workbook's sheets, or a JSON file's lists, by name."""
    for pattern in wanted:
        found = list(filter(wildcard(pattern), names))
        if len(found) > 1 and "*" not in pattern:
            cause = f"{len(found)} sheets are called {quoted(pattern)}, apart from case and spaces."
            raise origin.error(cause, "Rename or remove all but one.")
        if not found:
            raise origin.error(
                f"There is no sheet {quoted(pattern)} (found: {listed(list(map(quoted, names)))}).",
                f"Correct {option('sheets')}.",
            )
    return [name for name in names if any(wildcard(one)(name) for one in wanted or ["*"])]


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of a file or sheet, with the number of cells that each had.

    ``merged`` are the cells merged across: their row, first column and last column, from 0.
    """

    origin: Origin
    columns: list[Column]
    lengths: Ints
    ends_abruptly: bool = False
    merged: Sequence[tuple[int, int, int]] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """``rows`` are the row numbers that a spreadsheet would show.

    ``left_out`` counts the rows already removed, by reason. ``preset`` holds the reading
    options that a recognised tool implies; the user's own options go before them.
    ``above`` are the filled rows above the header, and ``wordings`` is a row of question
    texts under it. ``missing`` are the codes that the user calls missing: for all variables
    under "", and for single ones under their folded names.
    """

    origin: Origin
    header: list[str]
    columns: list[Column]
    rows: Ints
    left_out: Counter[str] = field(default_factory=Counter)
    has_header: bool = True
    first_row: int = 1
    tool: str | None = None
    preset: dict[str, Any] = field(default_factory=dict)
    above: list[list[str]] = field(default_factory=list)
    wordings: list[str] = field(default_factory=list)
    missing: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        origin: Origin,
        header: Sequence[str],
        rows: Iterable[Sequence[str]],
        numbers: Sequence[int] | None = None,
    ) -> "Table":
        columns, lengths = columns_of(rows, origin.file)
        columns += [Column.constant("", len(lengths))] * (len(header) - len(columns))
        row_numbers = (
            np.arange(1, len(lengths) + 1) if numbers is None else np.array(numbers, np.intp)
        )
        return cls(origin, list(header), columns, row_numbers)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def __contains__(self, name: str) -> bool:
        return bool(self.matches(name))

    def name(self, position: int) -> str:
        return self.header[position] or f"Column {position + 1}"

    def selector(self, position: int) -> str:
        """Return the text that selects this column and no other."""
        name = self.header[position]
        return name if name and self.matches(name) == [position] else f"#{position + 1}"

    def row(self, index: int) -> list[str]:
        return [column.texts[column.codes[index]].strip() for column in self.columns]

    def gaps(self, column: Column, variable: str | None = None) -> frozenset[str]:
        """Return the keys of the texts that are no rating, and so no evidence of a role.

        Until a column's ``variable`` is known, the missing codes of any may be its own.
        """
        names = self.missing if variable is None else ("", fold(variable))
        stated = (code for name in names for code in self.missing.get(name, ()))
        return MISSING.union(map(label_key, (*stated, *column.missing)))

    def cells_filled(self, positions: Iterable[int] | None = None) -> Ints:
        """Count each row's non-empty cells, in all columns or in some."""
        counts = np.zeros(len(self), np.intp)
        for position in range(len(self.columns)) if positions is None else positions:
            counts += self.columns[position].filled
        return counts

    def take(self, rows: Bools | Ints | slice) -> "Table":
        return replace(
            self, columns=[column.take(rows) for column in self.columns], rows=self.rows[rows]
        )

    def without(self, drop: Bools, reason: str) -> "Table":
        if not drop.any():
            return self
        n = int(np.count_nonzero(drop))
        kept = self.take(slice(n, None) if drop[:n].all() else np.flatnonzero(~drop))
        return replace(kept, left_out=self.left_out + Counter({reason: n}))

    def with_column(self, name: str, column: Column) -> "Table":
        """Replace the column of this name, or add one."""
        found = self.matches(name)
        if not found:
            return replace(self, header=[*self.header, name], columns=[*self.columns, column])
        return replace(
            self, columns=[column if i == found[0] else old for i, old in enumerate(self.columns)]
        )

    @cached_property
    def _by_name(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        exact, folded = defaultdict(list), defaultdict(list)
        for position in range(len(self.header)):
            exact[self.name(position)].append(position)
            folded[fold(self.name(position))].append(position)
        return dict(exact), dict(folded)

    def matches(self, selector: str) -> list[int]:
        """Select by name in any letter case, by ``#3`` or ``#3-9``, by ``first..last`` or with ``*``."""
        exact, folded = self._by_name
        if found := exact.get(selector) or folded.get(fold(selector)):
            return found
        if span := re.fullmatch(r"#(\d{1,6})(?:-#?(\d{1,6}))?", selector):
            first, last = int(span[1]), int(span[2] or span[1])
            return list(range(first - 1, last)) if first > 0 and last <= len(self.header) else []
        start, dots, end = selector.partition("..")
        if dots and fold(start) in folded and fold(end) in folded:
            return list(range(folded[fold(start)][0], folded[fold(end)][-1] + 1))
        if "*" in selector:
            fits = wildcard(selector)
            return [position for position, name in enumerate(self.header) if fits(name)]
        return []

    def positions(self, selectors: Iterable[str]) -> list[int]:
        found = {selector: self.matches(selector) for selector in selectors}
        if absent := [selector for selector, columns in found.items() if not columns]:
            raise InputError(*map(self._no_column, absent))
        return list(dict.fromkeys(position for columns in found.values() for position in columns))

    def position(self, selector: str) -> int:
        found = self.positions([selector])
        filled = [position for position in found if self.columns[position].filled.any()]
        if len(filled) > 1:
            raise self.origin.error(
                f"{len(filled)} columns are called {quoted(selector)}.",
                f"Rename one, or choose by position: {listed([f'#{p + 1}' for p in filled])}.",
            )
        return (filled or found)[0]

    def _no_column(self, selector: str) -> Problem:
        names = [name for name in self.header if name]
        near = closest(selector, names[:2000])
        return Problem(
            f"There is no column {quoted(selector)} (found: {listed([quoted(name, 30) for name in names], 12)}).",
            f"Did you mean {quoted(near)}? Correct the name in the settings or in the file."
            if near
            else "Add the column to the file, or correct its name in the settings.",
            str(self.origin),
            (self.first_row - 1,) if self.first_row > 1 else (),
        )
