"""What several files or sheets are: coders, occasions, variables or batches."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import permutations

import numpy as np

from irrflow.model.errors import Choice, listed, quoted
from irrflow.model.ratings import Ints
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import candidates, common, profile_of, question, stacked
from irrflow.readers.roles.evidence import likeness, likeness_among
from irrflow.readers.roles.items import TOLERABLE_REPEATS, with_item
from irrflow.readers.roles.layout import BY_POSITION, unit
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

MOST_MODELS = 50


def with_files_as_raters(tables: list[Table], options: ReadOptions) -> ReadOptions:
    """Take each table for a coder, unless their names or their own columns cast doubt on that."""
    kind = unit(tables)
    _check_models(tables, options, kind)
    if not options.name_pattern:
        _check_workbooks(tables, options)
        _check_folders(tables)
        _check_names(tables, kind)
    as_raters = with_item(tables, options.updated(rater_from=kind))
    if not (names := _columns_like_raters(tables, as_raters)):
        return as_raters
    raise question(
        tables[0],
        f"The columns {listed(list(map(quoted, names)), 4)} look like raters, so the {kind}s may be "
        "variables or batches of items, not coders.",
        _meanings(kind),
    )


def _columns_like_raters(tables: list[Table], as_raters: ReadOptions) -> list[str]:
    """Return the columns, if they are more like one another than like the next table's."""
    first, second = tables[:2]
    found = candidates(first, as_raters)
    names = common(tables, found)
    if as_raters.variables or len(names) < 2 or not _all_have_ids(tables, as_raters):
        return []
    ours, theirs = _matched_rows(first, second, as_raters)
    within = likeness_among(list(found.values())[:6])
    across = likeness(
        (profile_of(first, name, ours), profile_of(second, name, theirs)) for name in names[:6]
    )
    is_alike = any(profile_of(first, n).same_scale(profile_of(second, n)) for n in names[:6])
    if is_alike and within.value < max(across.value, 0) + (0.2 if within.is_beyond_chance else 0.4):
        return []
    return names


def _meanings(kind: str) -> tuple[Choice, ...]:
    named = "sheet" if kind == "sheet" else "file"
    return (
        Choice("variables", {"variable_from": named}),
        Choice("batches of items", {"batches": True}),
        Choice("occasions", {"occasion_from": named}),
        Choice("coders", {"rater_from": kind}),
    )


def _check_models(tables: list[Table], options: ReadOptions, kind: str) -> None:
    """Columns that only some files have may say which model answered, to which prompt, in which run."""
    extras = {
        name: table
        for table in tables
        for name, column in zip(table.header, table.columns, strict=True)
        if name and 0 < len(column.counts) <= min(MOST_MODELS, len(table) / 2)
        if not all(name in one for one in tables)
    }
    models = [name for name in extras if vocabulary.names_a_model(name)]
    if not models:
        return
    table = extras[models[0]]
    ids = row_keys(
        table[name].codes
        for name in (options.item or filter(vocabulary.names_the_item, table.header))
    )
    parts = [
        name
        for name in extras
        if name in models
        or vocabulary.names_the_rater(name)
        or (len(ids) == len(table) and name in table and _repeats_items(ids, table[name]))
    ]
    runs = [name for name in parts if vocabulary.names_an_occasion(name)]
    named = dict.fromkeys(
        text for one in tables if models[0] in one for text in one[models[0]].counts
    )
    settings = {
        "rater": [name for name in parts if name not in runs],
        **({"occasion": runs[0]} if runs and not options.occasion else {}),
        **({} if options.models else {"models": [f"{text}*" for text in named]}),
    }
    choices = (
        Choice(f"{listed(list(map(quoted, parts)))} tell the models' answers apart", settings),
        Choice(f"each {kind} is one rater", {"rater_from": kind}),
    )
    raise question(table, f"Only some {kind}s have a column {quoted(models[0])}.", choices)


def _repeats_items(ids: Ints, column: Column) -> bool:
    """Test for a prompt or a run: each of its values goes with every item."""
    n_pairs = row_keys([ids, column.codes]).max() + 1
    return len(column.counts) > 1 and n_pairs >= 0.95 * (ids.max() + 1) * len(column.counts)


def _two_facets(rater: str, other: str) -> list[Choice]:
    """Return the readings in which one kind of place is the coder, for each meaning of the other."""
    meanings = {
        "an occasion": {"occasion_from": other},
        "a variable": {"variable_from": other},
        "a batch of items": {},
    }
    return [
        Choice(f"a {rater} is a coder, and a {other} {meaning}", {"rater_from": rater, **settings})
        for meaning, settings in meanings.items()
    ]


def _check_workbooks(tables: list[Table], options: ReadOptions) -> None:
    """Where several files hold the same sheets, a coder may be a file or a sheet."""
    if unit(tables) != "sheet":
        return
    alike: defaultdict[str, list[Table]] = defaultdict(list)
    for table in tables:
        alike[fold(table.origin.title)].append(table)
    shared = [own for own in alike.values() if own[0].origin.path != own[-1].origin.path]
    if not shared:
        return
    as_sheets = with_item(tables, options.updated(rater_from="sheet"))
    has_ids = as_sheets.item not in ([], BY_POSITION) and _all_have_ids(tables, as_sheets)
    are_batches = has_ids and all(
        len(_matched_rows(own[0], other, as_sheets)[0]) <= TOLERABLE_REPEATS * len(other)
        for own in shared
        for other in own[1:]
    )
    if are_batches and not all(map(vocabulary.names_an_occasion, alike)):
        return
    titles = listed([quoted(own[0].origin.title) for own in shared], 4)
    cause = f"Several files hold sheets called {titles}, so a coder may be a file or a sheet."
    choices = [*_two_facets("file", "sheet"), *_two_facets("sheet", "file")]
    if len({table.origin.path.resolve().parent for table in tables}) > 1:
        choices += [*_two_facets("folder", "sheet"), *_two_facets("sheet", "folder")[:-1]]
    if _columns_like_raters(tables, as_sheets):
        choices += [
            Choice(
                f"a column is a coder, a {one} a variable, and a {other} an occasion",
                {"variable_from": one, "occasion_from": other},
            )
            for one, other in permutations(("sheet", "file"))
        ]
        choices += [
            replace(one, label=f"a column is a coder, and the sheets are {one.label}")
            for one in _meanings("sheet")[:-1]
        ]
    raise question(tables[0], cause, choices)


def _check_folders(tables: list[Table]) -> None:
    """Where each folder has several files, a coder may be a folder or a file."""
    paths = {table.origin.path.resolve() for table in tables}
    sizes = Counter(path.parent for path in paths)
    if len(sizes) < 2 or min(sizes.values()) < 2:
        return
    folder = {"rater_from": "folder"}
    each = "a folder is a coder, and a file"
    occasion, variable, batch = _two_facets("folder", "file")
    if len({fold(path.stem) for path in paths}) < len(paths):
        by_name = [occasion, *_two_facets("file", "folder")[:-1]]
    else:
        ending = folder | {"name_pattern": "*_{occasion}"}
        by_name = [Choice(f"{each}'s name ends with an occasion", ending)]
    choices = (
        batch,
        Choice(f"{each} a recording or document", folder | {"name_pattern": "{item}"}),
        Choice(f"{each}'s name starts with a recording", folder | {"name_pattern": "{item}_*"}),
        variable,
        *by_name,
        Choice("a file is a coder", {"rater_from": "file"}),
    )
    raise question(tables[0], f"The {len(paths)} files are in {len(sizes)} folders.", choices)


def _check_names(tables: list[Table], kind: str) -> None:
    """``ana_1``, ``ana_2``, ``ben_1`` and ``ben_2`` are hardly four people."""
    titles = [table.origin.title if kind == "sheet" else table.origin.path.stem for table in tables]
    words = [re.split(r"[ _.-]+", fold(title)) for title in titles]
    varying = [part for part in zip(*words, strict=False) if len(set(part)) > 1]
    is_grid = len(varying) > 1 and all(len(set(part)) < len(part) for part in varying)
    are_occasions = any(all(map(vocabulary.names_an_occasion, part)) for part in varying)
    if all(map(vocabulary.names_an_occasion, titles)) and kind != "folder":
        cause = f"The {kind}s {listed(list(map(quoted, titles)), 4)} are named like occasions, not coders."
        _, batches, occasions, coders = _meanings(kind)
        raise question(tables[0], cause, (occasions, batches, coders))
    if kind == "folder" or not (is_grid or are_occasions):
        return
    shared = "*_" * (len({own[0] for own in words}) == 1 < len(varying))
    meanings = {
        "{rater}_{occasion}": "the coder, then the occasion",
        "{rater}_{variable}": "the coder, then the variable",
        "{variable}_{rater}": "the variable, then the coder",
        "{rater}_*": "the coder, then a batch",
        "*_{rater}": "a batch, then the coder",
        "{rater}_{item}": "the coder, then a recording",
        "{item}_{rater}": "a recording, then the coder",
    }
    choices = [
        Choice(meaning, {"rater_from": kind, "name_pattern": shared + pattern})
        for pattern, meaning in meanings.items()
    ]
    cause = f"The names {listed(list(map(quoted, titles)), 4)} seem to say more than who rated."
    raise question(tables[0], cause, [*choices, Choice("each is a coder", {"rater_from": kind})])


def _all_have_ids(tables: list[Table], options: ReadOptions) -> bool:
    return options.item == BY_POSITION or all(
        name in table for table in tables for name in options.item
    )


def _matched_rows(first: Table, second: Table, options: ReadOptions) -> tuple[Ints, Ints]:
    if options.item in ([], BY_POSITION):
        rows = np.arange(min(len(first), len(second)))
        return rows, rows
    keys = row_keys(stacked([first, second], name).codes for name in options.item)
    _, ours, theirs = np.intersect1d(keys[: len(first)], keys[len(first) :], return_indices=True)
    return ours, theirs


def with_batches_settled(tables: list[Table], options: ReadOptions) -> ReadOptions:
    """Tables with the same raters are batches only if their ids show that the items differ."""
    stated = (
        options.batches,
        options.variable_from,
        options.name_pattern,
        options.variable_column,
        options.rater_from,
        options.rater,
        options.occasion,
        options.occasion_from,
        "{variable}" in (options.header_pattern or ""),
    )
    if len(tables) < 2 or any(stated) or not _all_have_ids(tables, options):
        return options
    has_ids = options.item not in ([], BY_POSITION)
    if has_ids and not any(len(_matched_rows(tables[0], t, options)[0]) for t in tables[1:]):
        return options
    kind = "sheet" if unit(tables) == "sheet" else "file"
    raise question(
        tables[0],
        f"The {len(tables)} {kind}s have the same raters. Each could be a variable, a batch of one "
        "variable's items, or another reading of them.",
        _meanings(kind)[:-1],
    )
