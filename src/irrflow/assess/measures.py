"""Measures: totals over variables, and scores over each participant's items."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from math import isnan

import numpy as np

from irrflow.model.estimate import Finding, Note
from irrflow.model.facets import INCOMPLETE, Derivation, MeasurePart
from irrflow.model.ratings import Bools, Floats, Ints, Ratings
from irrflow.notation.numbers import coefficient
from irrflow.stats.arrays import occurrences, ratio, row_keys, sums

UNSHARED = "items left out, as not all of the participant’s raters rated them"
PARTIAL = (
    "scores left out, as a later reading, reference or model lacks some of the participant’s items"
)
# Sums of decimals differ in their last bits by the order of adding, which is no disagreement.
DIGITS = 12
FEWEST_CORRELATED, OPPOSED = 10, -0.2


def scores(ratings: Ratings, part: MeasurePart) -> Floats:
    """Return what each rating adds to the measure, or NaN where it has no score."""
    score = ratings.value.astype(float)
    if ratings.categories:
        points = [part.points.get(label, np.nan) for label in ratings.categories]
        score = np.where(ratings.outside, np.nan, np.array(points)[ratings.value])
    elif part.counted:
        score = np.where(np.isnan(score), np.nan, np.isin(score, np.array(part.counted, float)))
    return sum(part.reversed_on) - score if part.reversed_on else score


def over_variables(name: str, derivation: Derivation, variables: Sequence[Ratings]) -> Ratings:
    """Join the parts that a rater gave an item on one occasion. The variables share their ids.

    A model's answer outside the codebook puts its total outside too.
    """
    first = variables[0]
    n_occasions = max(len(first.design.occasions), 1)
    keys, values, rows = [], [], []
    for ratings, part in zip(variables, derivation.parts, strict=True):
        score = scores(ratings, part)
        key = (ratings.item * len(first.raters) + ratings.rater) * n_occasions + _occasion(ratings)
        scored = np.flatnonzero(~np.isnan(score) | ratings.outside)
        order = scored[np.argsort(key[scored], kind="stable")]
        keys.append(key[order])
        values.append(score[order])
        rows.append(order)
    whole = reduce(lambda ours, theirs: ours[np.isin(ours, theirs, assume_unique=True)], keys)
    places = [np.searchsorted(key, whole) for key in keys]
    parts = np.column_stack([value[place] for value, place in zip(values, places, strict=True)])
    kept = first.take(rows[0][places[0]])
    n_incomplete = len(np.unique(np.concatenate(keys))) - len(whole)
    return Ratings(
        name=name,
        level="interval",
        categories=(),
        items=first.items,
        id_keys=first.id_keys,
        raters=first.raters,
        item=kept.item,
        rater=kept.rater,
        value=_combined(parts, derivation),
        design=first.design,
        occasion=kept.occasion,
        cluster=first.cluster,
        participants=first.participants,
        group=kept.group,
        groups=first.groups,
        weight=first.weight,
        notes=(Note(INCOMPLETE, n_incomplete),) if n_incomplete else (),
        measure=derivation,
        parts=parts,
    )


def per_participant(ratings: Ratings, names: Sequence[str], of_item: Ints) -> Ratings:
    """Score each participant on the items that all of their coders rated.

    A later reading, a reference or a model has a score where it covers those same items.
    """
    derivation, participant = ratings.measure, of_item[ratings.item]
    if derivation is None or ratings.parts is None:
        raise TypeError("only a measure can be scored per participant")
    reading = ratings.reading()
    shared, n_unshared = _shared_items(ratings, participant, len(names), reading == 0)
    rows = np.flatnonzero(shared[ratings.item])
    n_shared = np.bincount(of_item[shared], minlength=len(names))
    key = row_keys(column[rows] for column in (participant, ratings.rater, reading))
    is_whole = occurrences(key, len(key)) == n_shared[participant[rows]]
    notes = (Note(UNSHARED, n_unshared), Note(PARTIAL, len(np.unique(key[~is_whole]))))
    rows = rows[is_whole]
    # Each score takes its occasion from its earliest rating.
    rows = rows[np.argsort(_occasion(ratings)[rows], kind="stable")]
    key = row_keys(column[rows] for column in (participant, ratings.rater, reading))
    earliest = rows[np.unique(key, return_index=True)[1]]
    weight = np.ones(len(rows)) if ratings.weight is None else ratings.weight[ratings.item[rows]]
    parts = np.column_stack(
        [sums(key, weight * part, len(earliest)) for part in ratings.parts[rows].T]
    )
    if derivation.is_average:
        parts /= sums(key, weight, len(earliest))[:, None]
    kept, group = ratings.take(earliest), ratings.group
    is_grouped = group is not None and bool((group[rows] == group[earliest][key]).all())
    sizes = n_shared[np.bincount(participant[earliest], minlength=len(names)) > 1]
    return replace(
        kept,
        items=names,
        item=participant[earliest],
        value=_combined(parts, derivation),
        parts=parts,
        weight=None,
        cluster=None,
        participants=(),
        design=replace(ratings.design, participant=None),
        group=kept.group if is_grouped else None,
        groups=ratings.groups if is_grouped else (),
        notes=(*ratings.notes, *(note for note in notes if note.count)),
        measure=replace(
            derivation,
            items_per_participant=(int(sizes.min()), int(sizes.max()))
            if len(sizes) and ratings.weight is None
            else None,
        ),
    )


def opposed_parts(ratings: Ratings) -> Iterator[Finding]:
    """Find the part that most clearly falls as the others rise, as one wrongly reversed would."""
    if ratings.parts is None or ratings.measure is None or ratings.measure.parts[0].counted:
        return
    by_coders = ratings.given_by("coder")
    parts, n_items = ratings.parts[by_coders], len(np.unique(ratings.item[by_coders]))
    if n_items < FEWEST_CORRELATED:
        return
    own = parts - parts.mean(axis=0)
    rest = own.sum(axis=1, keepdims=True) - own
    r = ratio((own * rest).sum(axis=0), np.sqrt((own**2).sum(axis=0) * (rest**2).sum(axis=0)))
    if r.min() < min(OPPOSED, -3 / n_items**0.5):
        part = ratings.measure.parts[int(r.argmin())]
        advice = "should really be reversed" if part.reversed_on else "should be reversed"
        message = (
            f"“{part.variable}” falls as the other parts rise (r = {coefficient(float(r.min()))}), "
            f"so they cancel. Check whether it {advice}."
        )
        yield Finding("assumption", "suggestive", message, topic="opposed_part")


def of_settled(
    derivation: Derivation,
    values: Mapping[str, Mapping[str, str | None]],
    participant_of: Mapping[str, str],
    weights: Mapping[str, float] | None = None,
) -> dict[str, float]:
    """Return the measure of each item or participant, from each variable's label for each item.

    A label of None is unsettled, and leaves the item and its participant without a score.
    An item that is a run of bins or characters counts by its length, in ``weights``.
    """
    total: defaultdict[str, float] = defaultdict(float)
    count: defaultdict[str, float] = defaultdict(float)
    unsettled = set()

    @cache
    def added(labels: tuple[str, ...]) -> float:
        return sum(map(_score, labels, derivation.parts))

    columns = [values[part.variable] for part in derivation.parts]
    whole = set(columns[0]).intersection(*columns[1:])
    for item in filter(whole.__contains__, columns[0]):
        holder = participant_of[item] if derivation.per else item
        labels = tuple(column[item] for column in columns)
        if None in labels:
            unsettled.add(holder)
        elif not isnan(own := added(labels)):
            weight = weights[item] if weights else 1.0
            total[holder] += weight * own
            count[holder] += weight * len(labels)
    return {
        holder: float(f"{own / count[holder] if derivation.is_average else own:.{DIGITS}g}")
        for holder, own in total.items()
        if holder not in unsettled
    }


def _score(label: str, part: MeasurePart) -> float:
    score = part.points.get(label, _between_steps(label, part)) if part.points else float(label)
    if part.counted and not part.points:
        return float(score in map(float, part.counted))
    return sum(part.reversed_on) - score if part.reversed_on else score


def _between_steps(label: str, part: MeasurePart) -> float:
    """Raters' mean can fall between a scale's numbers; a code such as 99 lies beyond them."""
    if part.by_position or part.counted or not re.fullmatch(r"-?\d+(\.\d+)?", label):
        return np.nan
    steps = part.points.values()
    return float(label) if min(steps) < float(label) < max(steps) else np.nan


def _combined(parts: Floats, derivation: Derivation) -> Floats:
    total = parts.mean(axis=1) if derivation.is_average else parts.sum(axis=1)
    scale = float(np.nanmax(np.abs(total), initial=0)) or 1.0
    return np.round(total, DIGITS - int(np.log10(scale)))


def _occasion(ratings: Ratings) -> Ints:
    return np.zeros_like(ratings.item) if ratings.occasion is None else ratings.occasion


def _shared_items(
    ratings: Ratings, participant: Ints, n_participants: int, is_first: Bools
) -> tuple[Bools, int]:
    """Return which items count, and how many do not. Without a coder, the others decide."""
    by_coder = ratings.given_by("coder")
    has_coder = np.bincount(participant[by_coder], minlength=n_participants) > 0
    decides = is_first & (by_coder | ~has_coder[participant])
    n_raters = len(ratings.raters)
    teams = np.unique(participant[decides] * n_raters + ratings.rater[decides])
    team_size = np.bincount(teams // n_raters, minlength=n_participants)
    item = ratings.item[decides]
    size = np.bincount(item, minlength=len(ratings.items))
    shared = np.zeros(len(ratings.items), bool)
    shared[item] = size[item] == team_size[participant[decides]]
    return shared, int(((size > 0) & ~shared).sum())
