"""Tables that are rearranged before they are laid out."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from irrflow.readers.formats import limits
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import (
    MOST_COMPARED,
    candidates,
    compact,
    free_columns,
    named,
    profile,
)
from irrflow.readers.roles.evidence import (
    FEWEST_ROWS,
    avoid_each_other,
    mostly_shared,
    share_with_one_sum,
)
from irrflow.readers.roles.layout import COUNTED
from irrflow.readers.roles.profile import ROWS_COMPARED, Profile
from irrflow.readers.roles.rater_names import has_role
from irrflow.settings.reading import AND, ReadOptions
from irrflow.stats.arrays import row_keys

NAMED_RATER = "rated by"


def with_joined_rater(table: Table, options: ReadOptions) -> Table:
    """Add the column that several columns make up, with names such as ``gpt / short``."""
    if not options.rater or AND not in options.rater or options.rater in table:
        return table
    # People's files lack the columns that tell a model's prompts apart.
    if not (parts := [table[name] for name in options.rater.split(AND) if name in table]):
        return table
    keys = row_keys(part.codes for part in parts)
    examples = np.unique(keys, return_index=True)[1]
    cells = (
        [part.value_labels.get(text, text) for text in part.take(examples).cells()]
        for part in parts
    )
    names = [" / ".join(filter(None, own)) for own in zip(*cells, strict=True)]
    return table.with_column(options.rater, Column(keys, names).mapped(str))


def with_rearrangement(table: Table, options: ReadOptions) -> ReadOptions:
    """Recognise columns of names beside the ratings, and counts per category."""
    if table.tool or options.name_columns:
        return options
    sample = table.take(slice(ROWS_COMPARED))
    if names := name_columns(sample, options):
        return options.updated(name_columns=[table.selector(position) for position in names])
    found = candidates(sample, options)
    numeric = [
        position
        for position, one in found.items()
        if one.is_numeric and (len(one.labels) > 1 or "0" in one.labels)
    ]
    if any(vocabulary.is_one_rater(table.header[position]) for position in numeric):
        return options
    # A total or a fact about the item may stand on either side.
    spans = ((start, len(numeric) - end) for start in range(3) for end in range(3))
    for own in sorted(
        (numeric[start:end] for start, end in spans if end > 0), key=len, reverse=True
    ):
        if len(own) > 1 and share_with_one_sum([found[position] for position in own]) == 1:
            is_sure = len(table) >= FEWEST_ROWS or len(own) == len(numeric) > 2
            if is_sure and not any(map(vocabulary.names_the_rater, table.header)):
                return options.updated(count_columns=compact(table, own))
    return options


def name_columns(table: Table, options: ReadOptions) -> list[int]:
    """Find columns such as ``rater_1`` and ``rater_2`` that say who gave ``score_1`` and ``score_2``."""
    free = free_columns(table, options)
    families: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, found in list(free.items())[:200]:
        words = _words(found.name)
        for at in range(len(words) if len(words) > 1 and found.column.counts else 0):
            families[(*map(fold, words[:at]), "", *map(fold, words[at + 1 :]))].append(position)
    for stem, own in families.items():
        if len(own) < 2 or not all(_beside(table, own)):
            continue
        first, second = free[own[0]], free[own[1]]
        is_called_so = vocabulary.names_the_rater(" ".join(stem)) and not first.matches(second)
        if is_called_so or avoid_each_other(first, second):
            return own
    return []


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", header)


def _beside(table: Table, names: list[int]) -> list[dict[str, int]]:
    """Return for each column of names its ratings' columns, by the header less their common mark."""
    words = [set(map(fold, _words(table.header[position]))) for position in names]
    found: list[dict[str, int]] = []
    for own in words:
        found.append({})
        for mark in own - set.intersection(*words):
            edge = r"\d" if mark.isdecimal() else r"[^\W\d_]"
            marked = re.compile(rf"(?i)[ _.(-]*(?<!{edge}){re.escape(mark)}(?!{edge})\)?")
            for position, header in enumerate(table.header):
                if position not in names and (matches := list(marked.finditer(header))):
                    rest = header[: matches[-1].start()] + header[matches[-1].end() :]
                    found[-1][rest.strip(" _.-")] = position
    shared = set.intersection(*map(set, found))
    return [{name: p for name, p in own.items() if name in shared} for own in found]


def rearranged(table: Table, options: ReadOptions) -> Table:
    """A table that lacks the columns is left as it is, and refused when it is laid out."""
    table = with_joined_rater(table, options)
    if options.name_columns and all(name in table for name in options.name_columns):
        return _by_names(table, table.positions(options.name_columns))
    has_counts = options.count_columns and all(name in table for name in options.count_columns)
    if has_counts and COUNTED not in table:
        return _from_counts(table, table.positions(options.count_columns))
    return table


def _by_names(table: Table, names: list[int]) -> Table:
    """Give each named rater a row, with the ratings that stood beside the name."""
    beside = _beside(table, names)
    if not beside[0]:
        raise table.origin.error(
            f"No columns of ratings belong to {named(table, names)}.",
            "Mark each rater's columns alike, as in rater_1, score_1, rater_2 and score_2.",
        )
    moved = {*names, *(position for own in beside for position in own.values())}
    kept = [position for position in range(len(table.header)) if position not in moved]
    variables = {name: [own[name] for own in beside] for name in beside[0]}
    sets = [[position] * len(names) for position in kept] + [names, *variables.values()]
    columns = []
    for own in sets:
        joined = Column.stacked([table.columns[position] for position in own])
        columns.append(replace(table.columns[own[0]], codes=joined.codes, texts=joined.texts))
    header = [*(table.header[position] for position in kept), NAMED_RATER, *variables]
    long = replace(table, header=header, columns=columns, rows=np.tile(table.rows, len(names)))
    order = np.argsort(long.rows, kind="stable")
    is_used = long.cells_filled(range(len(kept), len(header))) > 0
    is_used[: len(table)] = True  # so that each row is accounted for
    return long.take(order[is_used[order]])


def _from_counts(table: Table, positions: list[int]) -> Table:
    """Write out each item's ratings, in columns that are places and not people."""
    scores = np.column_stack([profile(table, position).scores for position in positions])
    filled = np.column_stack([table.columns[position].filled for position in positions])
    counts = np.where(filled, scores, 0)
    if (wrong := ~((counts >= 0) & (counts % 1 == 0)).all(axis=1)).any():
        cause = f"The columns {named(table, positions)} should hold counts of raters."
        raise table.origin.error(cause, "Correct them.", tuple(table.rows[wrong].tolist()))
    ends = counts.cumsum(axis=1)
    most = int(ends.max(initial=1))
    limits.check_grid(table.origin.file, most, len(table))
    labels = [*map(table.name, positions), ""]
    places = [Column((ends <= place).sum(axis=1), labels) for place in range(most)]
    names = [COUNTED.replace("*", str(place + 1)) for place in range(most)]
    return replace(table, header=table.header + names, columns=table.columns + places)


def with_ids_named_alike(tables: list[Table], options: ReadOptions) -> list[Table]:
    """Where coders gave the same ids different headers, the first or the stated header counts."""
    first = next((one for one in tables if all(name in one for name in options.item)), tables[0])
    return [one if one is first or one.tool else _renamed(one, first, options) for one in tables]


def with_raters_named_alike(tables: list[Table], options: ReadOptions) -> list[Table]:
    """Among people, models and a reference, a file without the raters' column is one rater."""
    names = (name for one in tables for name in one.header if vocabulary.names_the_rater(name))
    rater = options.rater or next(names, None)
    if not rater or options.rater_from or not any(rater in one for one in tables):
        return tables

    paths = Counter(one.origin.path for one in tables)

    def completed(table: Table) -> Table:
        own = [name for name in table.header if _says_who(name, table, options)]
        if len(own) == 1:
            return replace(table, header=[rater if name in own else name for name in table.header])
        name = table.origin.title if paths[table.origin.path] > 1 else table.origin.path.stem
        if options.models or options.reference or AND in rater:
            return table.with_column(rater, Column.constant(name, len(table)))
        return table

    return [one if rater in one or one.tool else completed(one) for one in tables]


def _says_who(name: str, table: Table, options: ReadOptions) -> bool:
    if vocabulary.names_the_rater(name):
        return True
    is_role = vocabulary.names_a_role(name) and len(table.matches(name)) == 1
    return is_role and any(has_role(text, options) for text in table[name].counts)


def _renamed(table: Table, first: Table, options: ReadOptions) -> Table:
    def ids(own: Table) -> dict[int, Profile]:
        columns = {p: profile(own, p) for p in range(min(len(own.header), MOST_COMPARED))}
        return {p: one for p, one in columns.items() if one.is_unique and one.name}

    is_rated = min(len(table.header), len(first.header)) < 2
    if is_rated or not table.has_header or all(name in table for name in first.header if name):
        return table
    ours, theirs = ids(table), ids(first)
    if not options.item and any(one.name in first for one in ours.values()):
        return table
    for (position, own), other in product(ours.items(), theirs.values()):
        is_alike = mostly_shared(own.column.counts.keys(), other.column.counts.keys())
        if is_alike and own.name not in first and other.name not in table:
            header = [other.name if p == position else name for p, name in enumerate(table.header)]
            return replace(table, header=header)
    return table
