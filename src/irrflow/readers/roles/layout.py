"""Where a table keeps the item, the rater and the variable of each rating.

Each can come from a column, from a header, or from the name of the file or sheet.
Every layout is one combination of those, so there is no reader per layout.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from irrflow.model.errors import Problem, Problems, closest, listed, quoted
from irrflow.model.ratings import Bools
from irrflow.readers.formats.labels import fold, wildcard
from irrflow.readers.formats.table import Column, Origin, Table
from irrflow.readers.roles.patterns import split_headers, split_name
from irrflow.readers.roles.rater_names import current_name
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions

UNNAMED_VARIABLE = "rating"
BY_POSITION = ["row"]
# The columns into which a table of counts is written out.
COUNTED = "(rating *)"
LEFT_OUT = "a rater or variable left out"


@dataclass(frozen=True, slots=True)
class Slot:
    """A column of ratings. What is None here is read from the row."""

    column: int
    variable: str | None = None
    rater: str | None = None
    item: str | None = None
    occasion: str | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """``problems`` are the columns of ratings that the table lacks; the others can still be read."""

    table: Table
    slots: list[Slot]
    item: list[int]
    rater: int | None
    variable: int | None
    cluster: int | None
    group: int | None
    problems: list[Problem] = field(default_factory=list)
    occasion: int | None = None
    by_position: bool = False

    def used_columns(self) -> set[int]:
        keys = (*self.item, self.rater, self.variable, self.cluster, self.group, self.occasion)
        return {slot.column for slot in self.slots} | {key for key in keys if key is not None}


def item_selectors(table: Table, options: ReadOptions) -> list[str]:
    return [] if options.item == BY_POSITION and "row" not in table else options.item


def has_column_layout(options: ReadOptions) -> bool:
    """Whether the options already say that raters or items run across the columns."""
    named = any(coding.rater_columns or coding.item_columns for coding in options.codings)
    return named or bool(options.header_pattern or options.count_columns) or options.column_pairs


def has_items_across(options: ReadOptions) -> bool:
    named = any(coding.item_columns for coding in options.codings)
    return named or "{item}" in (options.header_pattern or "")


def unit(tables: Sequence[Table]) -> str:
    """Return what tells the tables apart: their file, sheet or folder."""
    paths = {table.origin.path for table in tables}
    if len(paths) < len(tables):
        return "sheet"
    return "file" if len({path.stem for path in paths}) == len(paths) else "folder"


def names_by_place(origin: Origin) -> dict[str, str]:
    return {
        "file": origin.path.stem,
        "sheet": origin.title,
        "folder": origin.path.resolve().parent.name,
    }


def name_parts(table: Table, options: ReadOptions) -> dict[str, str] | None:
    """Return what the file, sheet or folder name says; None if it does not fit the pattern."""
    names = names_by_place(table.origin)
    sources = {
        "rater": options.rater_from,
        "variable": options.variable_from,
        "occasion": options.occasion_from,
    }
    parts = {field: names[source].strip() for field, source in sources.items() if source in names}
    if options.name_pattern is None:
        return parts
    name = next(iter(parts.values()), names["file"])
    if options.rater_from == "folder" and "{rater}" not in options.name_pattern:
        name = names["file"]
    found = split_name(options.name_pattern, name, options.raters)
    return found and parts | found


def lay_out(table: Table, options: ReadOptions) -> Layout:
    problems = Problems()

    def position(selector: str | None) -> int | None:
        with problems.collecting():
            return None if selector is None else table.position(selector)
        return None

    item = [position(selector) for selector in item_selectors(table, options)]
    rater, variable, cluster, group = map(
        position, (options.rater, options.variable_column, options.cluster, options.group_by)
    )
    # People may have rated once, beside a model that was run several times.
    occasion = position(options.occasion) if (options.occasion or "") in table else None
    lacks_a_key = bool(problems)
    slots: list[Slot] = []
    with problems.collecting():
        for slot in _slots(table, options, name_parts(table, options) or {}):
            slots.append(slot)  # one by one, to keep those that were found before a problem
    if lacks_a_key or not slots:
        problems.raise_any()
    keys = [key for key in item if key is not None]
    if clash := {slot.column for slot in slots} & {*keys, rater}:
        name = quoted(table.name(min(column for column in clash if column is not None)))
        raise table.origin.error(
            f"Column {name} is given both as ratings and as an id.", "Give it one role."
        )
    for key in (rater, variable):
        if key is not None and options.ignore:
            table = table.without(_rows_left_out(table.columns[key], options), LEFT_OUT)
    by_position = (
        not keys
        and not has_items_across(options)
        and (options.item == BY_POSITION or not all(slot.item for slot in slots))
    )
    slots = [slot for slot in slots if not _is_left_out(slot, table, options)]
    return Layout(
        table, slots, keys, rater, variable, cluster, group, problems, occasion, by_position
    )


def _rows_left_out(names: Column, options: ReadOptions) -> Bools:
    return names.test(lambda text: is_ignored(names.value_labels.get(text, text), options))


def _is_left_out(slot: Slot, table: Table, options: ReadOptions) -> bool:
    """Beside ``tone_R1`` and ``tone_R2``, the name ``tone`` means a column of that name, if any."""
    variable = None if (slot.variable or "") in table else slot.variable
    return any(
        is_ignored(name, options) for name in (slot.rater, variable, table.name(slot.column))
    )


def is_ignored(name: str | None, options: ReadOptions) -> bool:
    if not (name and options.ignore):
        return False
    names = {name, current_name(name, options)}
    return any(wildcard(pattern)(one) for one in names for pattern in options.ignore)


def _slots(table: Table, options: ReadOptions, named: dict[str, str]) -> Iterator[Slot]:
    declared = {fold(name): name for name in options.variables}
    for slot in _column_slots(table, options, named.get("variable")):
        if slot.variable is not None and declared:
            if fold(slot.variable) not in declared:
                continue
            slot = replace(slot, variable=declared[fold(slot.variable)])
        yield replace(
            slot,
            rater=slot.rater or named.get("rater"),
            item=slot.item or named.get("item"),
            occasion=slot.occasion or named.get("occasion"),
        )


def _column_slots(table: Table, options: ReadOptions, named_variable: str | None) -> Iterator[Slot]:
    if options.column_pairs:
        yield from _pairs(table, options)
        return
    variables: list[str | None] = list(options.variables) or [UNNAMED_VARIABLE]
    if options.variable_column or named_variable:
        variables = [named_variable]
    if options.count_columns:
        table.positions(options.count_columns)
        yield from _rater_slots(table, table.positions([COUNTED]), variables[0])
        return
    if options.header_pattern:
        yield from _by_pattern(table, options, options.header_pattern, variables[0])
        return
    problems = Problems()
    for variable in variables:
        coding = options.coding(variable or "")
        with problems.collecting():
            if coding.rater_columns:
                columns = _share(table, coding.rater_columns, variable, options)
                yield from _rater_slots(table, columns, variable)
            elif coding.item_columns:
                columns = _share(table, coding.item_columns, variable, options)
                yield from _item_slots(table, columns, variable, len(variables))
            else:
                name = coding.column or options.value or variable or "value"
                yield Slot(table.position(name), variable)
    problems.raise_any()


def _share(
    table: Table, selectors: list[str], variable: str | None, options: ReadOptions
) -> list[int]:
    """Columns that were named for several variables at once go to the one in their header."""
    columns = table.positions(selectors)
    sharing = [
        name for name, own in options.variables.items() if not own.rater_columns + own.item_columns
    ]
    if (
        len(sharing) < 2
        or variable not in sharing
        or options.variable_from
        or options.variable_column
    ):
        return columns

    def owner(column: int) -> str | None:
        fitting = (name for name in sharing if fold(name) in fold(table.name(column)))
        return max(fitting, key=len, default=None)

    if set(map(owner, columns)) != set(sharing):
        pattern = option("header_pattern", typed("{variable}_{rater}"))
        raise table.origin.error(
            f"The same columns cannot hold several variables ({listed(sharing)}).",
            f"Describe the headers with {pattern}, or give each variable its own "
            f"{option('rater_columns')}.",
        )
    return [column for column in columns if owner(column) == variable]


def _rater_slots(table: Table, columns: list[int], variable: str | None) -> Iterator[Slot]:
    repeats = Counter(fold(table.name(column)) for column in columns)
    for column in columns:
        name = table.name(column)
        suffix = f" (column {column + 1})" if repeats[fold(name)] > 1 else ""
        yield Slot(column, variable, name + suffix)


def _item_slots(
    table: Table, columns: list[int], variable: str | None, n_variables: int
) -> Iterator[Slot]:
    """Headers name the items, unless they repeat or each variable has its own; then the order does."""
    names = [table.name(column) for column in columns]
    by_order = len(set(names)) < len(names) or n_variables > 1
    for order, (column, name) in enumerate(zip(columns, names, strict=True), 1):
        yield Slot(column, variable, item=f"item {order}" if by_order else name)


def _by_pattern(
    table: Table, options: ReadOptions, pattern: str, variable: str | None
) -> Iterator[Slot]:
    keys = set(table.positions(filter(None, (*item_selectors(table, options), options.rater))))
    slots = [
        Slot(
            column,
            parts.get("variable", variable),
            parts.get("rater"),
            parts.get("item"),
            parts.get("occasion"),
        )
        for column, parts in split_headers(table, pattern, keys, options).items()
    ]
    found = {fold(slot.variable): slot.variable for slot in slots if slot.variable}
    absent = [
        name for name in options.variables if "{variable}" in pattern and fold(name) not in found
    ]
    yield from slots
    if absent or not slots:
        which = f" for {listed(list(map(quoted, absent)))}" if absent else ""
        near = closest(absent[0], found.values()) if absent else None
        mend = f"Check the headers and {option('header_pattern')}."
        raise table.origin.error(
            f"No header fits {quoted(pattern)}{which}.",
            f"Did you mean {quoted(near)}?" if near else mend,
        )


def _pairs(table: Table, options: ReadOptions) -> Iterator[Slot]:
    keys = set(table.positions(item_selectors(table, options)))
    columns = [i for i, column in enumerate(table.columns) if i not in keys and column.filled.any()]
    if len(columns) % 2:
        raise table.origin.error(
            f"Column pairs need an even number of columns, but there are {len(columns)}.",
            f"Remove the odd column, or name it with {option('item')} if it holds ids.",
        )
    names = [table.header[column] for column in columns[::2]]
    if not all(names) or len(set(map(fold, names))) < len(names):
        names = [f"variable {number}" for number in range(1, len(names) + 1)]
    if len(options.variables) == len(names) and not set(options.variables) & set(names):
        names = list(options.variables)
    for index, column in enumerate(columns):
        yield Slot(column, names[index // 2], f"Coder {index % 2 + 1}")
