"""Tables of timed events or spans of text, whose starts and ends must not pass for ratings."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.model.ratings import Floats
from irrflow.notation.numbers import counted
from irrflow.readers.formats import numerals
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import MOST_COMPARED, table_of_each_row
from irrflow.readers.roles.layout import has_column_layout
from irrflow.readers.roles.profile import HUGE
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

ROWS_TRIED = 500
FEWEST_ROWS = 8
BINS_OFFERED = (0.1, 1.0)
Pair = tuple[int, int]


def without_events(tables: list[Table], options: ReadOptions) -> ReadOptions:
    table = tables[0]
    if has_column_layout(options) or table.tool or options.tool or not len(table):
        return options
    if options.variables and (options.duplicates or options.variable_column or not options.item):
        return options
    tables = [one.take(slice(ROWS_TRIED)) for one in tables if one.header == table.header]
    for pair in ordered_pairs(tables[0]):
        if _are_stretches(tables, pair, options):
            raise _question(tables, pair)
    return options


def _numbers(column: Column) -> Floats:
    """Read numbers and clock times alike, as NaN where a cell is neither."""
    used, places = np.unique(column.codes, return_inverse=True)
    texts = [column.texts[code].strip()[:40] for code in used.tolist()]
    numbers = np.array(numerals.parse(texts)[0], float)
    for index in (index for index, text in enumerate(texts) if ":" in text):
        parts = np.array(
            numerals.parse(texts[index].replace(",", ".").split(":"), "point")[0], float
        )
        numbers[index] = np.polyval(parts, 60)
    return np.clip(numbers, -HUGE, HUGE)[places]


def ordered_pairs(table: Table) -> list[Pair]:
    """Find columns of varied numbers of which the second, where it is filled, is never the less."""
    table = table.take(slice(ROWS_TRIED))
    first_cells = (
        _numbers(column.take(np.flatnonzero(column.filled)[:3])) for column in table.columns
    )
    numeric = (p for p, values in enumerate(first_cells) if np.isfinite(values).any())
    columns = {p: _numbers(table.columns[p]) for p in islice(numeric, MOST_COMPARED)}
    pairs = [
        (start, end)
        for start, end in permutations(columns, 2)
        if np.isfinite(columns[start]).mean() > 0.8
        and np.isfinite(columns[end]).mean() > 0.2
        and not (columns[end] < columns[start]).any()
        and (start < end or _are_named(table, (start, end)))
    ]
    return sorted(pairs, key=lambda pair: (not _are_named(table, pair), pair[1] - pair[0]))


def _are_named(table: Table, pair: Pair) -> bool:
    start, end = (set(vocabulary.words(table.header[position])) for position in pair)
    return bool(
        start & vocabulary.STARTS
        and end & vocabulary.ENDS
        and not (start | end) & vocabulary.RATERS
    )


def _are_stretches(tables: Sequence[Table], pair: Pair, options: ReadOptions) -> bool:
    """Coders' events follow one another along a line, and no column says which belong together."""
    table = tables[0]
    start, end = (_numbers(table.columns[position]) for position in pair)
    if not table.has_header:  # ELAN writes begin, end and duration
        lengths = (_numbers(column) for column in table.columns[pair[1] + 1 :][:4])
        is_varied = len(np.unique(start)) > len(table) / 3 > 2
        return is_varied and any(np.allclose(end - start, one, atol=0.002) for one in lengths)
    if not _are_named(table, pair):
        both = np.isfinite(start + end)
        is_varied = len(np.unique(start[both])) >= FEWEST_ROWS
        if pair[1] != pair[0] + 1 or not is_varied or (end > start).mean() < 0.3:
            return False
        # Unlike two scores, a start and its end lie close together on a long line.
        if 4 * np.median((end - start)[both]) > np.ptp(start[both]):
            return False
    rater = _rater_column(table, options)
    if len(tables) > 1 or rater is not None:
        return not _are_items(tables, pair, rater, options)
    has_coders = any(map(vocabulary.is_one_rater, table.header))
    names_items = options.item or any(
        vocabulary.names_the_item(name) and len(column.counts) == len(table)
        for name, column in zip(table.header, table.columns, strict=True)
    )
    has_codes = any(
        1 < len(column.counts) <= len(table) / 2 and np.isnan(_numbers(column)).all()
        for column in table.columns
    )
    return not (has_coders or names_items) and (
        _are_named(table, pair) or (has_codes and len(table.header) > 3)
    )


def _rater_column(table: Table, options: ReadOptions) -> int | None:
    named = (p for p, name in enumerate(table.header) if vocabulary.names_the_rater(name))
    return next(iter(table.matches(options.rater) if options.rater else named), None)


def _are_items(
    tables: Sequence[Table], pair: Pair, rater: int | None, options: ReadOptions
) -> bool:
    """Test for ids that every coder uses once, and that stand for about the same stretch."""
    columns = [Column.stacked(own) for own in zip(*(one.columns for one in tables), strict=True)]
    coders = (table_of_each_row(tables) if rater is None else columns[rater].codes).tolist()
    start, end = (_numbers(columns[position]) for position in pair)
    others = [p for p in range(len(columns)) if p not in (*pair, rater)][:MOST_COMPARED]
    stated = tuple(p for name in options.item for p in tables[0].matches(name))
    for key in [stated] if stated else [*combinations(others, 1), *combinations(others, 2)]:
        ids = list(zip(*(columns[position].codes.tolist() for position in key), strict=True))
        first = dict(reversed(list(zip(ids, range(len(ids)), strict=True))))
        is_unique = len(set(zip(ids, coders, strict=True))) >= (0.5 if stated else 0.95) * len(ids)
        if is_unique and stated:
            return True
        if is_unique and len(first) <= 0.75 * len(ids):
            own = np.array([first[one] for one in ids])
            repeats = own != np.arange(len(ids))
            meet = (start <= np.fmax(end, start)[own]) & (start[own] <= np.fmax(end, start))
            is_counter = len(key) == 1 and np.ptp(_numbers(columns[key[0]])) < len(first)
            has_strays = 2 * len(first) > len(ids)
            if meet[repeats].mean() > 0.8 and not (
                is_counter and has_strays and (start != start[own]).any()
            ):
                return True
    return False


def _question(tables: Sequence[Table], pair: Pair) -> InputError:
    table = tables[0]
    start, end = (table.name(position) for position in pair)
    times = np.concatenate([_numbers(table.columns[position]) for position in pair])
    is_plain = not table.has_header or {
        start.casefold(),
        end.casefold(),
    } <= vocabulary.STARTS | vocabulary.ENDS - {"beginning"}
    named = (
        {} if is_plain else {"onset": table.selector(pair[0]), "offset": table.selector(pair[1])}
    )
    last = np.nanmax(times)
    choices = [
        Choice(
            f"timed events, in bins of {width:g} s",
            named | {"bin": width},
            preview=f"{last / width:,.0f} bins up to the last end",
        )
        for width in BINS_OFFERED
    ]
    are_whole = all(text.isdecimal() for p in pair for text in table.columns[p].counts)
    if are_whole and table.has_header and np.isfinite(times).all():
        preview = f"{last:,.0f} characters up to the last end"
        choices.append(
            Choice("spans of text, by character", named | {"unit": "character"}, preview=preview)
        )
    choices += islice(_one_answer_each(tables, pair), 3)
    choices.append(
        Choice(
            "each row is a rating of an item",
            {"tool": "none"},
            preview="the numbers are not read as positions",
        )
    )
    return InputError(
        Problem(
            f"This looks like a list of timed events or spans of text, from {quoted(start)} to {quoted(end)}, not of ratings.",
            f"For events, state the width of a time bin, as in {option('bin', '0.1')}; for spans of "
            f"text, {option('unit', 'character')}. If the rows are items after all, set {option('tool', 'none')}.",
            str(table.origin),
            choices=tuple(choices),
        )
    )


def _one_answer_each(tables: Sequence[Table], pair: Pair) -> Iterator[Choice]:
    """Offer a kind of event that every file has once for each subject, with a value to compare."""
    table = tables[0]
    others = [p for p in range(len(table.header)) if p not in pair][:MOST_COMPARED]
    for kind in others if len(tables) > 1 else ():
        for text in (
            list(table.columns[kind].counts)
            if len(table.columns[kind].counts) <= FEWEST_ROWS
            else ()
        ):
            parts = [
                one.take(one.columns[kind].trimmed[one.columns[kind].codes] == text)
                for one in tables
            ]
            held = {p: [set(part.columns[p].counts) for part in parts] for p in others}
            shared = {p: len(set.intersection(*own)) for p, own in held.items()}
            items = [
                p
                for p in others
                if all(len(o) == len(part) for o, part in zip(held[p], parts, strict=True))
                and 2 * shared[p] > len(parts[0]) >= FEWEST_ROWS
            ]
            values = [p for p in others if 1 < shared[p] <= len(held[p][0]) <= len(parts[0]) / 2]
            if len(items) == 1 and values:
                item, name, names = (
                    table.selector(items[0]),
                    table.selector(kind),
                    list(map(table.selector, values)),
                )
                yield Choice(
                    f"compare {listed(names)} of each {item}, where {name} is {quoted(text)}",
                    {"item": [item], "variables": names, "where": {name: [text]}},
                    preview=f"{len(tables)} raters, {counted(shared[items[0]], 'item')}",
                )
