"""What timed events add to time-unit kappa: a tolerance, matched events, counts and durations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations

import numpy as np

from irrflow.assess.estimator import Estimator
from irrflow.assess.spans import span_estimates
from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Ratings
from irrflow.stats import events
from irrflow.stats.agreement import agreement
from irrflow.stats.arrays import row_keys
from irrflow.stats.events import Event
from irrflow.stats.icc import Icc
from irrflow.stats.kappa import cohen_kappa
from irrflow.stats.metrics import Nominal
from irrflow.stats.panel import Panel
from irrflow.stats.sets import Hamming
from irrflow.stats.tally import Crosstab

DEFAULT_ONSET_TOLERANCE = 1.0
MOST_PAIRED = 10
# More bins than any recording has, and few enough for the integers of an array.
FARTHEST_REACH = 1e18
CROWDED = "too many events lie within the tolerance of one another to be matched"
Streams = dict[tuple[int, int], list[Event]]


def event_estimates(estimator: Estimator) -> Iterator[Estimate]:
    """Yield the statistics of whole events or spans, if the ratings were cut from such."""
    ratings, analysis = estimator.ratings, estimator.analysis
    raters = estimator.panel.rater_ids[:MOST_PAIRED].tolist()
    yield from span_estimates(ratings, raters, analysis.confidence)
    if (
        ratings.events is None
        or ratings.watched is None
        or ratings.cluster is None
        or ratings.unit is None
    ):
        return
    streams: defaultdict[tuple[int, int], list[Event]] = defaultdict(list)
    for source, rater, code, onset, offset in ratings.events.tolist():
        streams[int(source), int(rater)].append(Event(int(code), onset, offset))
    windows: defaultdict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    for source, rater, start, end in ratings.watched.tolist():
        windows[int(source), int(rater)].append((start, end))
    teams: defaultdict[int, list[int]] = defaultdict(list)
    for source, rater in sorted(
        {*zip(ratings.cluster[ratings.item].tolist(), ratings.rater.tolist(), strict=True)}
    ):
        teams[source].append(rater)

    @cache
    def in_shared_time(source: int, *team: int) -> Streams:
        shared = reduce(events.intersection, (windows[source, rater] for rater in team))
        return {
            (source, rater): events.within(streams[source, rater], shared)
            for rater in team
            if shared
        }

    for pair in combinations(raters, 2):
        both = (
            in_shared_time(source, *pair) for source, team in teams.items() if {*pair} <= {*team}
        )
        recordings = [list(own.values()) for own in both if own]
        found = _matching(
            recordings, len(ratings.event_codes), analysis.tolerance, analysis.confidence
        )
        if recordings and analysis.tolerance:
            bins = analysis.tolerance / (ratings.unit.bin or 1)
            found += _tolerant(estimator, pair, int(min(bins + 1e-9, FARTHEST_REACH)))
        names = ratings.raters[pair[0]], ratings.raters[pair[1]]
        yield from (replace(one, pair=names) for one in found)
    comparable = {
        key: own
        for source, team in teams.items()
        for key, own in in_shared_time(source, *team).items()
    }
    yield from _totals(ratings, comparable, analysis.confidence)


def _matching(
    recordings: list[list[list[Event]]], n_codes: int, tolerance: float | None, confidence: float
) -> list[Estimate]:
    tolerance = DEFAULT_ONSET_TOLERANCE if tolerance is None else tolerance
    links = []
    for number, (own, other) in enumerate(recordings):
        pairs = events.matched(own, other, tolerance)
        if pairs is None:
            return [Estimate(name, None, CROWDED) for name in ("event_agreement", "event_kappa")]
        links += [(number, ours, theirs) for ours, theirs in pairs]
    if not links:
        return []
    cluster, first, second = np.array(
        [(number, *(event.code if event else n_codes for event in both)) for number, *both in links]
    ).T
    crosstab = Crosstab.of(first, second, n_codes + 1, np.unique(cluster, return_inverse=True)[1])
    gaps = np.array(
        [
            ours.onset - theirs.onset
            for _, ours, theirs in links
            if ours and theirs and ours.code == theirs.code
        ]
    )
    kappa = events.event_kappa(crosstab.table)
    found = [
        agreement("event_agreement", crosstab.tally, Nominal(), confidence),
        Estimate(
            "event_kappa",
            kappa,
            None if kappa is not None else "it needs several kinds of event",
            n_items=len(links),
        ),
    ]
    if len(gaps):
        found.append(Estimate("onset_difference", float(gaps.mean()), n_items=len(gaps)))
        found.append(Estimate("onset_distance", float(np.abs(gaps).mean()), n_items=len(gaps)))
    return found


def _tolerant(estimator: Estimator, pair: tuple[int, int], reach: int) -> list[Estimate]:
    """Average over the two directions, in which each coder in turn is given the allowance."""
    ratings, panel = (
        estimator.ratings,
        estimator.panel.pair(*np.searchsorted(estimator.panel.rater_ids, pair).tolist()),
    )
    assert ratings.start is not None and ratings.weight is not None and ratings.cluster is not None
    if not panel.n_items:
        return []
    states = (
        np.eye(len(ratings.categories), dtype=bool)
        if ratings.membership is None
        else ratings.membership
    )
    starts, both = ratings.start[panel.item_ids], panel.value.reshape(-1, 2)
    lengths, sources = (
        ratings.weight[panel.item_ids].astype(np.intp),
        ratings.cluster[panel.item_ids],
    )
    # The allowance reaches neither into another recording nor across time that went unobserved.
    breaks = (starts[1:] != (starts + lengths)[:-1]) | (np.diff(sources) != 0)
    stretches = np.split(np.arange(len(starts)), np.flatnonzero(breaks) + 1)
    kappas = []
    for own, other in (both.T, both.T[::-1]):
        parts = []
        for runs in stretches:
            end = int(starts[runs[-1]] + lengths[runs[-1]])
            length, mine, allowed = events.with_tolerance(
                starts[runs], end, states[own[runs]], states[other[runs]], reach
            )
            if (
                ratings.membership is None
            ):  # one code at a time: the own if it is near, or else the other's
                cuts = starts[runs[0]] + np.cumsum(length) - length
                original = states[other[runs]][np.searchsorted(starts[runs], cuts, "right") - 1]
                allowed = np.where((mine & allowed).any(axis=1, keepdims=True), mine, original)
            parts.append((length, mine, allowed))
        kappas.append(_kappa_of_states(*map(np.concatenate, zip(*parts, strict=True))))
    defined = [kappa for kappa in kappas if kappa is not None]
    value = float(np.mean(defined)) if len(defined) == 2 else None
    undefined = None if value is not None else "only one category was used"
    return [Estimate("kappa_with_tolerance", value, undefined, n_items=panel.tally.n_items)]


def _kappa_of_states(lengths: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> float | None:
    """Pooled over present/absent states, which for one code at a time is Cohen's kappa."""
    states = np.vstack([ours, theirs])
    codes = row_keys(np.packbits(states, axis=1).T)  # np.unique sorts whole rows many times slower
    sets = np.zeros((codes.max() + 1, states.shape[1]), bool)
    sets[codes] = states
    first, second = codes.reshape(2, -1)
    crosstab = Crosstab.of(first, second, len(sets), None, lengths)
    return cohen_kappa(crosstab.tally, Hamming(sets)).value()


def _totals(ratings: Ratings, streams: Streams, confidence: float) -> Iterator[Estimate]:
    """Yield the ICC(2,1), over recordings, of how often and how long each code occurred."""
    counts, durations = np.zeros((2, len(ratings.event_codes), len(streams)))
    for column, stream in enumerate(streams.values()):
        codes = np.array([event.code for event in stream], np.intp)
        lengths = [event.offset - event.onset for event in stream]
        counts[:, column] = np.bincount(codes, minlength=len(counts))
        durations[:, column] = np.bincount(codes, lengths, len(counts))
    source, rater = np.array(list(streams), np.intp).reshape(-1, 2).T
    for statistic, totals in (("count_icc", counts), ("duration_icc", durations)):
        for code, scores in zip(ratings.event_codes, totals, strict=True):
            panel = Panel.of(source, rater, scores)
            if panel.n_items > 1:
                yield replace(
                    Icc(panel, confidence).estimate("2,1"), statistic=statistic, category=code
                )
