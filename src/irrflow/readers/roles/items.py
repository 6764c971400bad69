"""Which columns identify an item."""

from irrflow.model.errors import Choice, InputError, quoted
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import (
    MOST_COMPARED,
    candidates,
    common,
    free_columns,
    key_columns,
    profile,
    question,
    stacked,
    stated_variables,
)
from irrflow.readers.roles.evidence import is_fixed_by, mostly_shared
from irrflow.readers.roles.id_trials import IdTrials, id_sets, opened
from irrflow.readers.roles.layout import BY_POSITION, has_items_across, lay_out
from irrflow.readers.roles.profile import Profile
from irrflow.readers.roles.rater_columns import rater_column_choices
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

# A few repeats are slips, which get their own message; more mean that this is not the id.
TOLERABLE_REPEATS = 0.2
FEW_OCCASIONS = 3


def with_item(tables: list[Table], options: ReadOptions) -> ReadOptions:
    keys = filter(None, (options.rater, options.variable_column))
    lacks_a_key = any(name not in table for name in keys for table in tables)
    if options.item or has_items_across(options) or lacks_a_key:
        return options
    item = _item(tables, options)
    _check_occasions(IdTrials(tables, options), item)
    for table in tables if options.rater and not options.occasion else ():
        _check_own_runs(table, tables, item, options)
    return options.updated(item=item)


def _item(tables: list[Table], options: ReadOptions) -> list[str]:
    free, rows = _free(tables[0], options), IdTrials(tables, options)
    in_rows = bool(options.rater or options.rater_from)
    named = common(tables, (p for p, one in free.items() if vocabulary.names_the_item(one.name)))
    varied = [name for name in named if len(stacked(tables, name).counts) > 1]
    if varied and (not in_rows or any(rows.trial(own).links for own in id_sets(varied))):
        return _among_named(rows, varied, free)
    could_be = common(tables, (p for p in free if _could_be_id(tables, p, options)))[:MOST_COMPARED]
    for trial in map(rows.trial, ([name] for name in could_be)):
        if trial.repeats <= TOLERABLE_REPEATS and (
            trial.links or not (options.rater or options.occasion or varied)
        ):
            is_short = trial.repeats and rows.completions(trial.names, free)
            return _among_named(rows, trial.names, free) if is_short else trial.names
    if varied:
        return _among_named(rows, varied, free)
    if name := _unique_text(rows, free):
        return [name]
    keys = common(tables, (p for p in key_columns(tables[0], opened(options)) if p in free))
    for name in sorted(keys, key=lambda name: -len(stacked(tables, name).counts))[:2]:
        if rows.completions([name], free):
            return _among_named(rows, [name], free)
    if options.name_columns or not (options.rater or options.variable_column):
        # If only some coders' files have an id, the others are reported, not matched by position.
        partial = [
            found.name
            for table in (tables if options.rater_from and not named else ())
            for found in _free(table, options).values()
            if vocabulary.names_the_item(found.name)
        ]
        return partial[:1] or BY_POSITION
    cause = "No column is plainly the item's id."
    if named:
        only = next(iter(stacked(tables, named[0]).counts), "")
        cause = f"The id column {quoted(named[0])} has a single value, {quoted(only)}, so it cannot tell the items apart."
    raise question(
        tables[0],
        cause,
        (Choice(name, {"item": [name]}) for name in could_be if name not in named),
        f"Give each item an id. Name its column with {option('item')}, or several that make it up.",
    )


def _unique_text(rows: IdTrials, free: dict[int, Profile]) -> str | None:
    """The rated text itself can serve as the id. Where coders have edited it, position is safer."""
    tables = rows.tables
    texts = (
        position
        for position, found in free.items()
        if found.is_unique
        and not found.is_numeric
        and found.column.filled.all()
        and len(tables[0]) > 5
    )
    for name in common(tables, texts):
        trial, n_texts = rows.trial([name]), len(stacked(tables, name).counts)
        is_shared = n_texts == max(map(len, tables)) or len(set(map(len, tables))) > 1
        is_rated = any(len(one.header) < 2 for one in tables)
        if not (trial.repeats or is_rated) and is_shared and (trial.links or len(tables) == 1):
            return name
    return None


def _free(table: Table, options: ReadOptions) -> dict[int, Profile]:
    """Return the columns that hold no ratings."""
    ratings = stated_variables(table, options)
    if not (options.rater or options.rater_from):
        ratings |= {slot.column for slot in lay_out(table, options).slots}
    free = free_columns(table, opened(options))
    return {position: found for position, found in free.items() if position not in ratings}


def _among_named(rows: IdTrials, named: list[str], free: dict[int, Profile]) -> list[str]:
    """Take the fewest columns called ids that tell the items apart."""
    options = rows.options
    in_rows = bool(options.rater or options.rater_from)
    tried = list(map(rows.trial, id_sets(named)))
    linking = [trial for trial in tried if trial.links or not in_rows]
    for trial in linking:
        if not trial.repeats:
            *rest, last = trial.names
            return _completed(rows, rest, [last]) if rest else trial.names
    if not linking and options.rater and len(stacked(rows.tables, options.rater).counts) == 1:
        linking = tried  # one coder may have rated twice
    if not linking or options.duplicates:
        return min(linking or tried, key=lambda trial: trial.repeats).names
    best = min(linking, key=lambda trial: trial.repeats).names
    extras = rows.completions(best, free)
    is_slip = rows.trial(best).repeats <= TOLERABLE_REPEATS
    if is_slip:
        extras = [name for name in extras if vocabulary.names_an_occasion(name)]
        best = next(trial for trial in linking if trial.repeats <= TOLERABLE_REPEATS).names
    if not (extras or is_slip or in_rows):
        _check_is_wide(rows.tables[0], best, free, options)
    return _completed(rows, best, extras) if extras else best


def _check_is_wide(
    table: Table, names: list[str], free: dict[int, Profile], options: ReadOptions
) -> None:
    """Where the raters seem to be columns but the ids repeat, they may be rows after all."""
    ids = row_keys(table[name].codes for name in names)
    if all(is_fixed_by(ids, one) for p, one in enumerate(table.columns) if p not in free):
        return
    keys = (p for p in key_columns(table, options) if p in free and table.selector(p) not in names)
    choices = (
        *rater_column_choices(table, keys),
        Choice(
            "each row is one rating, by whoever",
            {"item": names, "rater_from": "row", "slots": True},
        ),
        Choice("each row is an item of its own", {"item": BY_POSITION}),
        Choice("they are repeats: keep the first", {"duplicates": "first"}),
        Choice("they are repeats: keep the last", {"duplicates": "last"}),
    )
    raise question(table, f"Many values of {quoted(names[0])} have several rows.", choices)


def _completed(rows: IdTrials, names: list[str], extras: list[str]) -> list[str]:
    """Many numbered parts make up an id. A few, or words, may be occasions or variables."""
    extra, options = extras[0], rows.options
    if _holds_the_ratings(rows, names, extra):
        return names
    found = Profile(extra, stacked(rows.tables, extra))
    n_parts, n_ids = len(found.column.counts), len(stacked(rows.tables, names[0]).counts)
    is_occasion = vocabulary.names_an_occasion(extra) or all(
        map(vocabulary.names_an_occasion, found.column.counts)
    )
    if vocabulary.names_the_item(extra):
        is_part = not is_occasion or n_parts > FEW_OCCASIONS or n_ids < 5
    elif is_occasion or found.is_numeric:
        is_part = not is_occasion and n_parts > FEW_OCCASIONS
    else:  # variables would be in every item's rows, and not in the headers too
        has_gaps = len(found.column.codes) < 0.8 * n_ids * n_parts * (rows.scope.max() + 1)
        is_wide = not (options.rater or options.rater_from)
        is_part = is_wide and (has_gaps or "{variable}" in (options.header_pattern or ""))
    if is_part or extra in (options.group_by, options.cluster):
        return [*names, extra]
    raise _rated_again(rows, names, extras[:2])


def _holds_the_ratings(rows: IdTrials, names: list[str], extra: str) -> bool:
    """If no other column could, the rows that it tells apart are several ratings of one item."""
    table, options = rows.tables[0], rows.options
    if options.variables or not (options.rater or options.rater_from):
        return False
    left = {table.selector(position) for position in candidates(table, options)} - set(names)
    return left == {extra} and not vocabulary.names_an_occasion(extra)


def _check_occasions(rows: IdTrials, item: list[str]) -> None:
    """A running number hides that the same things were rated again in a second session."""
    tables, options = rows.tables, rows.options
    if (
        options.occasion
        or len(item) > 1
        or not (item == BY_POSITION or profile(tables[0], tables[0].position(item[0])).is_unique)
    ):
        return
    free = _free(tables[0], options)
    keys = common(tables, (p for p in key_columns(tables[0], options) if p in free))
    for name in filter(vocabulary.names_the_item, keys):
        for extra in filter(vocabulary.names_an_occasion, rows.completions([name], free)):
            _completed(rows, [name], [extra])


def _check_own_runs(
    table: Table, tables: list[Table], item: list[str], options: ReadOptions
) -> None:
    """A model's file may have a column of runs that the people's file lacks."""
    runs = [p for p, name in enumerate(table.header) if vocabulary.names_an_occasion(name)]
    if len(common([table, *tables], runs)) == len(runs) or not all(name in table for name in item):
        return
    rows = IdTrials([table], options)
    extras = rows.completions(item, _free(table, options))
    if extras and rows.trial(item).repeats > TOLERABLE_REPEATS:
        raise _rated_again(rows, item, extras[:2])


def _rated_again(rows: IdTrials, names: list[str], extras: list[str]) -> InputError:
    """A second row may be a second reading, new material, or another variable."""
    table, choices = rows.tables[0], []
    for extra in extras:
        shown, value = quoted(extra), next(iter(table[extra].counts), "")
        occasion = Choice(f"{shown} is the occasion of a repeated reading", {"occasion": extra})
        item = Choice(f"each {shown} is an item of its own", {"item": [*names, extra]})
        variable = Choice(f"{shown} names the variable", {"variable_column": extra})
        only = Choice(f"read only {shown} {quoted(value)}", {"where": {extra: [value]}})
        is_occasion = (
            vocabulary.names_an_occasion(extra) or profile(table, table.position(extra)).is_numeric
        )
        several = {"item": names, "variables": [extra], "level": "multi"}
        codes = Choice(f"{shown} holds several codes for an item", several)
        if is_occasion:
            choices += [occasion, item, variable, only]
        else:
            choices += [variable, item, occasion, only, codes]
    which = " or ".join(map(quoted, extras))
    cause = f"Raters have several rows for one {quoted(names[0])}, which differ in {which}."
    return question(table, cause, choices)


def _could_be_id(tables: list[Table], position: int, options: ReadOptions) -> bool:
    """Without a telling name, an id must not be mistakable for a column of ratings."""
    table = tables[0]
    found = profile(table, position)
    other_roles = (vocabulary.names_an_occasion, vocabulary.is_derived, vocabulary.is_remark)
    if found.has_fractions or any(is_named_so(found.name) for is_named_so in other_roles):
        return False
    if found.is_counter:
        return True
    if options.rater or options.occasion:  # the last column left must hold the ratings
        others = (one for p, one in free_columns(table, options).items() if p != position)
        return any(not (one.is_unique and vocabulary.names_the_item(one.name)) for one in others)
    is_varied = len(found.column.counts) > max(0.8 * len(table), 3)
    if not found.is_numeric:
        return is_varied
    # Whole numbers are ids if they lead the table and the coders' files have the same ones.
    leads = position == 0 and len(table.header) > 1 and bool(options.rater_from)
    leads |= position == 0 and not options.rater_from and found.is_unique and len(table) > 9
    firsts = (profile(other, 0).labels for other in tables[1:])
    return leads and is_varied and all(mostly_shared(found.labels, own) for own in firsts)
