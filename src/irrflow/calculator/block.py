"""Finding, in pasted text, the block of counts and the labels of its rows and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from irrflow.calculator.counts import MOST_CATEGORIES, as_count, is_number, split_table
from irrflow.model.errors import InputError, Problem
from irrflow.readers.formats.labels import label_key

MOST_TITLE_ROWS = 10
MOST_STUB_COLUMNS = 3
TOTAL = re.compile(r"\b(totals?|sums?)\b", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.'’\s])[0-9]{3}(?:\1[0-9]{3})*")

Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Block:
    """Counts with the labels of their columns and rows, which are empty where there are none."""

    cells: Rows
    heads: list[str]
    stubs: list[str]

    def turned(self) -> "Block":
        columns = [[row[at] for row in self.cells] for at in range(len(self.heads))]
        return Block(columns, self.stubs, self.heads)

    def without_rows(self, *dropped: int) -> "Block":
        kept = [at for at in range(len(self.stubs)) if at not in dropped]
        return Block([self.cells[at] for at in kept], self.heads, [self.stubs[at] for at in kept])

    def without_columns(self, *dropped: int) -> "Block":
        return self.turned().without_rows(*dropped).turned()

    @property
    def shared(self) -> set[str]:
        return (set(keys_of(self.heads)) & set(keys_of(self.stubs))) - {""}


def rows_of(text: str) -> Rows:
    rows = [[cell.strip() for cell in row] for row in split_table(text)]
    if max([len(rows), *map(len, rows)]) > MOST_CATEGORIES + 2 * MOST_TITLE_ROWS:
        cause = f"The calculator takes 2 to {MOST_CATEGORIES} categories, and this table is larger."
        raise InputError(Problem(cause, "Give the table of counts, not the ratings themselves."))
    lacks_corner = len(rows) > 1 and {len(row) for row in rows[1:]} == {len(rows[0]) + 1}
    if lacks_corner and (_is_word(rows[1][0]) or rows[0][0] == rows[1][0]):
        rows[0].insert(0, "")
    return rows


def _is_word(text: str) -> bool:
    return bool(text) and not (is_number(text) or _GROUPED.fullmatch(text))


def ungrouped(cells: Rows) -> Rows:
    """Among whole numbers, 1.200 and 1 200 are twelve hundred. Among shares, 1.000 is one."""
    others = [cell for row in cells for cell in row if not _GROUPED.fullmatch(cell)]
    if None in map(as_count, others) or not any(others):
        return cells
    return [
        [re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell for cell in row]
        for row in cells
    ]


def keys_of(labels: Sequence[str]) -> list[str]:
    """Labels match whatever their case, and less a word that all have, as in "Ana yes"."""
    words = [label.split() for label in labels if label and not TOTAL.search(label)]
    has_prefix = len(words) > 1 and all(len(own) > 1 and own[0] == words[0][0] for own in words)
    prefix = f"{words[0][0]} " if has_prefix else ""
    return [label_key(label.removeprefix(prefix)) for label in labels]


def block_in(rows: Rows) -> Block | None:
    """Find the labels that rows and columns share, or else the least that leaves only numbers."""
    width = max(map(len, rows), default=0)
    full = [row + [""] * (width - len(row)) for row in rows]
    if matched := [block for corner, block in _cornered(full) if _match(corner, block)]:
        return max(matched, key=lambda block: len(block.shared))
    if len(set(map(len, rows))) != 1:
        return None
    readings = (
        Block(rows, [""] * width, [""] * len(rows)),
        Block(rows[1:], rows[0], [""] * (len(rows) - 1)),
        Block([row[1:] for row in rows], [""] * (width - 1), [row[0] for row in rows]),
        *(block for _, block in _cornered(full)),
    )
    for block in readings:
        labels = [label for label in (*block.heads, *block.stubs) if label]
        counts = [cell for row in block.cells for cell in row]
        if counts and all(map(_is_word, labels)) and not any(map(_is_word, counts)):
            return block
    return None


def _cornered(rows: Rows) -> Iterator[tuple[str, Block]]:
    """Yield each way to take one row for the heads and one column for the stubs."""
    tops = range(min(len(rows) - 1, MOST_TITLE_ROWS))
    lefts = range(min(len(rows[0]) - 1, MOST_STUB_COLUMNS) if rows else 0)
    for top, left in product(tops, lefts):
        body = [row for row in rows[top + 1 :] if any(row)]
        stubs = [row[left] for row in body]
        block = Block([row[left + 1 :] for row in body], rows[top][left + 1 :], stubs)
        empty = (
            at
            for at, head in enumerate(block.heads)
            if not head and not any(row[at] for row in block.cells)
        )
        block = block.without_columns(*empty)
        # Only a margin may lack its label.
        if all(block.heads[:-1]) and all(block.stubs[:-1]):
            yield rows[top][left], block


def _match(corner: str, block: Block) -> bool:
    """Numbers under an empty corner could be counts, unless they run alike along both sides."""
    if is_number(corner) or not block.shared:
        return False
    if any(_is_word(key) and not TOTAL.search(key) for key in block.shared):
        return True
    heads, stubs = (
        [one for one in keys_of(own) if is_number(one)] for own in (block.heads, block.stubs)
    )
    common = [one for one in heads if one in stubs]
    is_distinct = len(set(heads)) == len(heads) and len(set(stubs)) == len(stubs)
    is_alike = common == [one for one in stubs if one in heads] or set(heads) == set(stubs)
    return is_distinct and len(common) > (0 if corner else 1) and (bool(corner) or is_alike)
