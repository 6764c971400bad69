"""Raters who are none: a copy, a hidden leftover, a standard, or what the others settled on."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import Protocol

import numpy as np

from irrflow.model.errors import Choice, listed, quoted
from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.evidence import last_place
from irrflow.readers.roles.layout import Layout
from irrflow.readers.roles.profile import HUGE, spread
from irrflow.settings.options import config_key, option
from irrflow.stats.arrays import row_keys

MOST_RATERS = 40
LARGEST_TEAM = 7
FEWEST_ALL_ALIKE = 30
MOST_ROWS, MOST_VARIABLES = 3000, 50
FEWEST_SETTLED = 4
# How seldom a real rater would look derived before irrflow asks. A settled column mostly
# stands last, and files and rows have no order.
CHANCE_IF_LAST, CHANCE_IF_UNORDERED, CHANCE_OTHERWISE = 0.05, 0.008, 0.001
# Marks, among readings × raters, the ratings that go against the others.
Dissent = Callable[[Floats], Bools]


class Rated(Protocol):
    """One variable's cells, with the item, rater and occasion of each."""

    @property
    def name(self) -> str: ...
    @property
    def item(self) -> Ints: ...
    @property
    def rater(self) -> Ints: ...
    @property
    def occasion(self) -> Ints | None: ...
    @property
    def cells(self) -> Column: ...


@dataclass(frozen=True, slots=True)
class Suspect:
    """With ``is_settled``, its name and its ratings both show that it is no rater.

    Without ``choices``, the doubt is too slight for a question.
    """

    raters: tuple[str, ...]
    cause: str
    choices: tuple[Choice, ...]
    is_settled: bool = False


def suspects(
    variables: Sequence[Rated],
    raters: Sequence[str],
    coders: Collection[str],
    layouts: list[Layout],
) -> Iterator[Suspect]:
    """Test the ``coders`` among the ``raters``, whichever layout they came by."""
    workload = np.sum([np.bincount(one.rater, minlength=len(raters)) for one in variables], axis=0)
    busiest = set(np.argsort(-workload, kind="stable")[:MOST_RATERS].tolist())
    tested = [
        number
        for number, name in enumerate(raters)
        if name in coders and workload[number]
        if number in busiest or vocabulary.is_verdict_on_raters(name)
    ]
    if len(tested) < 2:
        return
    names = [raters[number] for number in tested]
    variables, table = variables[:MOST_VARIABLES], layouts[0].table
    most = MOST_ROWS // len(variables)
    samples = [_shared([one], most) for one in variables]
    parts = [
        _side_by_side(one, own, tested, table) for one, own in zip(variables, samples, strict=True)
    ]
    ratings = np.concatenate([rows for rows, _ in parts])
    yield from _hidden(names, layouts)
    yield from _named_as_verdicts(names, ratings, in_rows=layouts[0].rater is not None)
    yield from _runs(names)
    copies = list(_copies(names, ratings))
    yield from copies
    # Whoever has a copy never stands alone.
    rest = [at for at, name in enumerate(names) if all(name != one.raters[0] for one in copies)]
    settles = np.array(_rates_only_disputes(ratings[:, rest], FEWEST_SETTLED))
    if len(variables) > 1 and len(rest) > 2:  # one who settles may fill in the item's whole row
        items = _shared(variables, most)
        if not all(np.array_equal(own, items) for own in samples):
            parts = [_side_by_side(one, items, tested, table) for one in variables]
        rows, item = map(np.concatenate, zip(*parts, strict=True))
        settles |= _rates_only_disputes(rows[:, rest], FEWEST_SETTLED, item)
    yield from _followers([names[at] for at in rest], ratings[:, rest], settles, layouts)


def renamed_verdicts(coders: Collection[str], names: Mapping[str, str]) -> Iterator[Suspect]:
    """A standard is no coder for having a new name, though a master coder may be."""
    for old, new in names.items():
        was_verdict, is_verdict = map(vocabulary.is_verdict_on_raters, (old, new))
        if (
            was_verdict
            and not is_verdict
            and new in coders
            and vocabulary.words(old) != ("master",)
        ):
            cause = (
                f"{quoted(new)} is {quoted(old)} in the files, like a standard or a settled rating."
            )
            yield Suspect((new,), cause, _choices(new))


def _shared(variables: Sequence[Rated], most: int) -> Ints:
    """Return a sample of the items that have two ratings of some variable."""
    each = [np.flatnonzero(np.bincount(one.item) > 1) for one in variables]
    return spread(reduce(np.union1d, each), most)


def _side_by_side(one: Rated, items: Ints, raters: list[int], table: Table) -> tuple[Floats, Ints]:
    """Return readings × raters, and each row's item. A word gets a number that is no others' mean."""
    cells = np.flatnonzero(np.isin(one.item, items) & np.isin(one.rater, raters))
    keys = [one.item[cells]] + ([] if one.occasion is None else [one.occasion[cells]])
    rows, labels = row_keys(keys), Column.of(one.cells.take(cells).cells()).mapped(label_key)
    numbers, gaps = numerals.parse(labels.texts)[0], table.gaps(one.cells, one.name)
    values = [
        np.nan if text in gaps or not text else _word(at) if number is None else number
        for at, (text, number) in enumerate(zip(labels.texts, numbers, strict=True))
    ]
    ratings = np.full((rows.max(initial=-1) + 1, len(raters)), np.nan)
    ratings[rows, np.searchsorted(raters, one.rater[cells])] = np.array(values)[labels.codes]
    item = np.zeros(len(ratings), np.intp)
    item[rows] = keys[0]
    return ratings.clip(-HUGE, HUGE), item


def _word(place: int) -> float:
    return float(1e9 * (place + 2) ** 0.5)


def _choices(name: str) -> tuple[Choice, ...]:
    return (
        Choice(f"leave out {quoted(name)}", {"ignore": [name]}),
        Choice(f"{quoted(name)} is the reference standard", {"reference": name}),
        Choice(f"{quoted(name)} is an independent rater", {"keep_raters": [name]}),
    )


def _hidden(names: list[str], layouts: list[Layout]) -> Iterator[Suspect]:
    columns = [
        (slot.rater, one.table.columns[slot.column]) for one in layouts for slot in one.slots
    ]
    for name in names:
        own = [column.is_hidden for rater, column in columns if rater == name]
        if own and all(own):
            cause = f"The ratings of {quoted(name)} are in a hidden column."
            yield Suspect((name,), cause, _choices(name)[::2])


def _named_as_verdicts(names: list[str], ratings: Floats, *, in_rows: bool) -> Iterator[Suspect]:
    named = list(map(vocabulary.is_verdict_on_raters, names))
    others = ratings[:, ~np.array(named)]
    for at in np.flatnonzero(named).tolist():
        name, together = names[at], np.column_stack([others, ratings[:, at]])
        compared = together[~np.isnan(ratings[:, at]) & ((~np.isnan(others)).sum(axis=1) > 1)]
        alone = (compared[:, :-1] != compared[:, -1:]).all(axis=1)
        # Those who settle a dispute now and then choose what neither had.
        mostly_follows = alone.sum() < (
            min(len(alone), 1) if vocabulary.names_a_standard(name) else len(alone) / 10
        )
        if (
            mostly_follows
            or chance_of_following(together)[-1] < 1
            or _rates_only_disputes(together, fewest=1)[-1]
        ):
            cause = f"{quoted(name)} follows from the other raters."
            yield Suspect((name,), cause, _choices(name), is_settled=True)
        elif in_rows and vocabulary.words(name) == ("master",):  # often the most practised coder
            cause = f"{quoted(name)} counts as a coder. If it is the standard, name it with {option('reference')}."
            yield Suspect((name,), cause, ())
        else:
            cause = f"{quoted(name)} is named like a standard or a settled rating, not a rater."
            yield Suspect((name,), cause, _choices(name))


def _copies(names: list[str], ratings: Floats) -> Iterator[Suspect]:
    present = ~np.isnan(ratings)
    shared = present.T.astype(float) @ present
    agreed = np.array([(ratings == own[:, None]).sum(axis=0) for own in ratings.T])
    varieties = [len(np.unique(own[~np.isnan(own)])) for own in ratings.T]
    for pair in combinations(range(len(names)), 2):
        first, second = sorted(pair, key=lambda at: len(names[at]))
        n, name, original = int(shared[pair]), names[second], names[first]
        rest = [at for at in range(len(names)) if at not in pair]
        usual = (agreed[first, rest].sum() + 1) / (shared[first, rest].sum() + 1)
        is_same = agreed[pair] == n == min(shared[first, first], shared[second, second])
        n_values = varieties[first]
        # Two raters may well agree on every code, but hardly on every measurement.
        is_unlikely = usual**n * len(names) < 0.003 or min(n_values, n) > max(n / 2, 15)
        addition, again = _addition(name, original), []
        if n and (vocabulary.marks_a_copy(addition) or re.fullmatch(r"\(\d+\)", addition)):
            cause = f"{quoted(name)} is named like a copy of {quoted(original)}"
        elif n and (vocabulary.names_an_occasion(addition) or addition.isdecimal()):
            cause = f"{quoted(name)} is named like a second reading by {quoted(original)}"
            again = [Choice("it is a second reading", {"header_pattern": "{rater}_{occasion}"})]
        elif is_same and is_unlikely and n_values > 1:
            cause = f"{quoted(name)} looks like a copy of {quoted(original)}"
        elif is_same and len(names) == 2 and n >= FEWEST_ALL_ALIKE and n_values > 1:
            cause = f"All {n:,} ratings of {quoted(original)} and {quoted(name)} are the same. Check that neither is a copy."
            yield Suspect((name, original), cause, ())
            continue
        else:
            continue
        leave_out, _, keep = _choices(name)
        choices = (*again, leave_out, *_choices(original)[: int(agreed[pair] < n)], keep)
        cause += f": {agreed[pair]:,} of their {n:,} ratings are the same."
        yield Suspect((name, original), cause, choices)


def _addition(name: str, original: str) -> str:
    """Return what ``Ana (2)``, ``ana_old`` or ``Copy of Ana`` adds to ``Ana``."""
    before, found, after = fold(name).partition(fold(original))
    is_apart = not (before[-1:].isalnum() or after[:1].isalnum() or original.isdecimal())
    return (before + after).strip(" _.-") if found and is_apart else ""


def _runs(names: list[str]) -> Iterator[Suspect]:
    """Several runs of one model are not that many coders."""
    stems = [re.fullmatch(r"(?i)(.+?[ _.-]run)[ _.-]*\d+", name) for name in names]
    for stem in dict.fromkeys(found[1] for found in stems if found):
        own = [found[0] for found in stems if found and found[1] == stem]
        if len(own) > 1:
            model = stem[:-4]
            repeated = {"header_pattern": "{rater}_run{occasion}", "models": [model]}
            choices = (
                Choice(f"{quoted(model)} is a model, run {len(own)} times", repeated),
                Choice("each is a model", {"models": [f"{stem}*"]}),
                Choice("each is an independent rater", {"keep_raters": own}),
            )
            cause = f"{listed(list(map(quoted, own)), 3)} are named like runs of one rater."
            yield Suspect(tuple(own), cause, choices)


def _followers(
    names: list[str], ratings: Floats, settles: Bools, layouts: list[Layout]
) -> Iterator[Suspect]:
    columns = [slot.rater for slot in layouts[0].slots if slot.rater]
    chances = chance_of_following(ratings)
    for at in np.lexsort((chances, ~settles)).tolist():
        name, bar = names[at], CHANCE_IF_UNORDERED
        if len(set(columns)) > 1:
            bar = CHANCE_IF_LAST if name == columns[-1] else CHANCE_OTHERWISE
        if len(names) > LARGEST_TEAM and bar != CHANCE_IF_LAST:
            continue  # in a crowd, some always side with the majority
        if settles[at]:
            cause = (
                f"{quoted(name)} joins the other raters only on items where they disagree, "
                f"as one would who is named under {config_key('consensus.adjudicator')}."
            )
        elif chances[at] < bar:
            cause = f"{quoted(name)} never dissents from the other raters, as if derived from them."
        else:
            continue
        leave_out, _, keep = _choices(name)
        yield Suspect((name,), cause, (leave_out, keep))


def _alike(ratings: Floats) -> Ints:
    """Count for each rating those in its row that equal it, with itself. A gap has none."""
    alike: Ints = (ratings[:, :, None] == ratings[:, None, :]).sum(axis=2)
    return alike


def _stands_alone(ratings: Floats) -> Bools:
    return np.equal(_alike(ratings), 1)


def _is_outvoted(ratings: Floats) -> Bools:
    alike, differ = _alike(ratings), ratings[:, :, None] != ratings[:, None, :]
    return (alike > 0) & ((differ * alike[:, None, :]).max(axis=2, initial=0) >= alike)


def _misses_the_mean(ratings: Floats) -> Bools:
    others = (~np.isnan(ratings)).sum(axis=1, keepdims=True) - 1
    mean = (np.nansum(ratings, axis=1, keepdims=True) - ratings) / others
    places = np.array([last_place(own) for own in ratings.T])
    return np.greater(abs(ratings - mean), places / 2 + 1e-6)


def opposes_all(ratings: Floats) -> Bools:
    """Mark the ratings that differ from the others' where those all agree."""
    alike = _alike(ratings)
    return (alike == 1) & (alike.max(axis=1) == (alike > 0).sum(axis=1) - 1)[:, None]


def chance_of_following(
    ratings: Floats, ways: Sequence[Dissent] = (_stands_alone, _is_outvoted, _misses_the_mean)
) -> Floats:
    """Return for each rater who never dissents how likely that is for an equal among the others.

    It is 1 for a rater who has dissented in each of the ``ways``.
    """
    ratings = ratings[(~np.isnan(ratings)).sum(axis=1) > 2]
    present = ~np.isnan(ratings)
    size = present.sum(axis=1, keepdims=True)
    chances = np.ones(ratings.shape[1])
    for dissents in (way(ratings) for way in ways):
        escapes = np.maximum(size - dissents.sum(axis=1, keepdims=True), 1) / size
        chance = np.where(present, escapes, 1).prod(axis=0)
        chances = np.minimum(chances, np.where(dissents.any(axis=0), 1, chance))
    return chances


def _rates_only_disputes(ratings: Floats, fewest: int, item: Ints | None = None) -> list[bool]:
    """Test each rater, as a third coder who is called in to settle would be.

    Rows of the same ``item`` count as one, which is disputed if any of them is.
    """
    found, unit = [], np.arange(len(ratings)) if item is None else item
    for at in range(ratings.shape[1]):
        others = np.delete(ratings, at, axis=1)
        compared = (~np.isnan(others)).sum(axis=1) > 1
        if not compared.any():
            found.append(False)
            continue
        disputed = np.nanmax(others[compared], axis=1) > np.nanmin(others[compared], axis=1)
        rated, place = ~np.isnan(ratings[compared, at]), row_keys([unit[compared]])
        disputed, rated = (np.bincount(place, one) > 0 for one in (disputed, rated))
        is_telling = fewest == 1 or disputed.mean() ** rated.sum() < CHANCE_OTHERWISE
        found.append(bool(rated.sum() >= fewest and disputed[rated].all() and is_telling))
    return found
