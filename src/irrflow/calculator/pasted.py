"""A table as it is copied from a spreadsheet or a paper: with labels, margins and titles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from irrflow.calculator.block import TOTAL, Block, Rows, block_in, keys_of, rows_of, ungrouped
from irrflow.calculator.counts import as_count, is_number
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings.scales import in_scale_order

# What a pivot table calls an empty cell, in Excel's commoner languages.
_BLANK = re.compile(r"\((blank|empty|leer|vide|en blanco|vazio|vuoto|leeg|tom|пусто|空白)\)", re.I)


@dataclass(slots=True)
class Pasted:
    """``notes`` say what was done to the table, and ``had_margins`` that sums were left out."""

    cells: Rows
    categories: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    had_margins: bool = False

    def arranged(self, names: Sequence[str]) -> "Pasted":
        """The table's own labels put it in their order, and other names rename its categories."""
        own, wanted = (list(map(label_key, labels)) for labels in (self.categories, names))
        if (
            not own
            or sorted(own) != sorted(wanted)
            or {len(self.cells), *map(len, self.cells)} != {len(own)}
        ):
            return replace(self, categories=list(names) or self.categories)
        order = list(map(own.index, wanted))
        cells = [[self.cells[row][column] for column in order] for row in order]
        return replace(self, cells=cells, categories=list(names))


def read_table(text: str, *, keep_margins: bool = False) -> Pasted:
    """Pair rows with columns by their labels. What cannot be made out is returned as it came."""
    rows = rows_of(text)
    block = block_in(rows)
    if block is None:
        return Pasted(rows)
    found = Pasted([])
    block = replace(block, cells=ungrouped(block.cells))
    if not keep_margins:
        _check_counts(block)
        block = _without_margins(block, found)
    block = _without_blanks(_without_blanks(block, found).turned(), found).turned()
    if block.shared:
        found.categories = _in_one_order(block, found)
        found.cells = _paired(block, found.categories)
        return found
    found.cells = block.cells
    found.categories = next((own for own in (block.heads, block.stubs) if any(own)), [])
    if any(block.heads) and any(block.stubs):
        pairs = [
            f"{quoted(stub)} with {quoted(head)}"
            for stub, head in zip(block.stubs, block.heads, strict=False)
        ]
        found.notes.append(f"Rows and columns share no label, so they pair up as {listed(pairs)}.")
    return found


def read_totals(text: str) -> Pasted:
    """Three lines: each rater's totals, and the agreed counts."""
    rows = rows_of(text)
    if (block := block_in(rows)) is None:
        return Pasted(rows)
    if len(block.stubs) == 4 and not any(block.heads):  # the categories are numbers
        block = Block(block.cells[1:], block.cells[0], block.stubs[1:])
    block, notes = replace(block, cells=ungrouped(block.cells)), []
    # One category may well hold half of each line, so sums alone are no evidence here.
    if TOTAL.search(block.heads[-1]) and _is_sum(block.turned(), -1):
        block = block.without_columns(len(block.heads) - 1)
        notes.append("The column of totals was left out.")
    return Pasted(block.cells, block.heads if any(block.heads) else [], notes)


def _check_counts(block: Block) -> None:
    """Margins are found by their sums, so one unreadable cell would leave them in as a category."""
    unread = [cell for row in block.cells for cell in row if as_count(cell) is None]
    if unread and block.shared and max(len(block.heads), len(block.stubs)) > 2:
        cause = f"{quoted(unread[0], 20)} is not a count of items."
        raise InputError(Problem(cause, "Give a table of counts, not of shares or means."))


def _is_sum(block: Block, at: int) -> bool:
    """Whether this row holds the sums of the others."""
    counts = [[as_count(cell) or 0 for cell in row] for row in block.cells]
    line = counts.pop(at)
    return any(line) and line == [sum(column) for column in zip(*counts, strict=True)]


def _margin(block: Block) -> int | None:
    """Return the row of sums. A label only helps, since a category may be called Total or All."""
    last, keys = len(block.stubs) - 1, keys_of(block.stubs)
    for at in (last, 0):
        is_named = bool(TOTAL.search(block.stubs[at]))
        if is_named and not any(map(TOTAL.search, block.heads)) and last > 1:
            return at
        if not _is_sum(block, at) or (at != last and not is_named):
            continue
        if is_named or (any(block.stubs) and not block.stubs[at]):
            return at
        # Sums that come about by chance do so along one side only.
        has_column = keys[at] in block.shared or (
            not block.shared and len(block.heads) >= len(block.stubs)
        )
        if last > 1 and (not has_column or _is_sum(block.turned(), -1)):
            return at
    return None


def _without_margins(block: Block, found: Pasted) -> Block:
    margins = {"row": _margin(block), "column": _margin(block.turned())}
    if sides := [side for side, at in margins.items() if at is not None]:
        found.had_margins = True
        verb = "were" if sides[1:] else "was"
        found.notes.append(f"The {' and '.join(sides)} of totals {verb} left out.")
    if (row := margins["row"]) is not None:
        block = block.without_rows(row)
    if (column := margins["column"]) is not None:
        block = block.without_columns(column)
    if named := [label for label in (*block.stubs, *block.heads) if TOTAL.search(label)]:
        found.notes.append(
            f"{quoted(named[0])} was kept as a category. If it holds totals, they do not add up."
        )
    return block


def _without_blanks(block: Block, found: Pasted) -> Block:
    """Leave out the items that a rater did not rate, and a line that only names the rater."""
    blank = [at for at, stub in enumerate(block.stubs) if _BLANK.fullmatch(stub)]
    if n_items := sum(as_count(cell) or 0 for at in blank for cell in block.cells[at]):
        label = quoted(block.stubs[blank[0]])
        found.notes.append(f"Left out, as they lack a rating: {n_items:,} under {label}.")
    is_title = (
        bool(block.shared)
        and not any(block.cells[0])
        and keys_of(block.stubs)[0] not in block.shared
    )
    return block.without_rows(*blank, *([0] if is_title else []))


def _in_one_order(block: Block, found: Pasted) -> list[str]:
    """Put a step that one rater never used where the other has it."""
    first, second = sorted((block.heads, block.stubs), key=len, reverse=True)
    names = dict(zip(keys_of(second), second, strict=True)) | dict(
        zip(keys_of(first), first, strict=True)
    )
    order, at = list(dict.fromkeys(keys_of(first))), 0
    for key in keys_of(second):
        if key not in order:
            order.insert(at, key)
        at = order.index(key) + 1
    if alone := [quoted(names[key]) for key in order if key not in block.shared]:
        found.notes.append(f"Only one rater used {listed(alone)}.")
    labels = [names[key] for key in order]
    if all(map(is_number, order)):
        scale = sorted(labels, key=lambda one: float(one.replace(",", ".").replace("−", "-")))
        return labels if labels == scale[::-1] else scale
    # A pivot table sorts words by the alphabet, and two lists may leave their order open.
    is_open = all(own == sorted(own) for own in map(keys_of, (first, second))) or (
        len(order) > len(first)
    )
    steps = list(in_scale_order(labels) or labels) if is_open and len(labels) > 2 else labels
    if labels not in (steps, steps[::-1]):
        found.notes.append(f"The categories were put in the order of their scale: {listed(steps)}.")
        return steps
    return labels


def _paired(block: Block, categories: list[str]) -> Rows:
    keys = dict(
        zip([*block.stubs, *block.heads], keys_of(block.stubs) + keys_of(block.heads), strict=True)
    )
    place = {keys[label]: at for at, label in enumerate(categories)}
    cells = [[""] * len(categories) for _ in categories]
    for stub, row in zip(keys_of(block.stubs), block.cells, strict=True):
        for head, text in zip(keys_of(block.heads), row, strict=True):
            own = cells[place[stub]]
            earlier, count = as_count(own[place[head]]), as_count(text)
            if earlier is not None:
                own[place[head]] = str(earlier + count) if earlier and count is not None else text
    return cells
