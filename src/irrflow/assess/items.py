"""The item-level view that the lab's report shows: disagreements and score differences."""

from itertools import combinations

import numpy as np

from irrflow.assess.estimator import panel_of
from irrflow.assess.overall import agreeing_share, lowest_first
from irrflow.model.items import Differences, Disagreements, ItemView, Timeline
from irrflow.model.ratings import Floats, Ints, Ratings
from irrflow.notation.numbers import plain
from irrflow.stats.arrays import spans, sums
from irrflow.stats.panel import Panel

MOST_POINTS = 600
MOST_TIMELINES = 4
MOST_PAIRED = 4
Z = 1.96


def item_view(ratings: Ratings, tolerance: float | None) -> ItemView:
    """List the items disagreed on, widest gap first. Scores disagree beyond ``tolerance``."""
    panel = panel_of(ratings)
    if not panel.n_items:
        return ItemView(Disagreements((), None, panel.size, panel.rater, panel.rater, ()))
    starts = panel.starts
    gap: Floats
    is_unordered = ratings.level == "nominal" or bool(ratings.off_scale)
    if is_unordered:
        gap = np.bincount(panel.item_tally.row).astype(float) - 1
    else:
        gap = np.maximum.reduceat(panel.score, starts) - np.minimum.reduceat(panel.score, starts)
    if panel.weight is not None:  # the longest stretches first
        gap = np.sign(gap) * panel.weight
    allowed = 0 if ratings.categories else (tolerance or 0) * (1 + 1e-9)
    items = np.flatnonzero(gap > allowed)
    items = items[np.argsort(-np.round(gap[items], 10), kind="stable")]
    where = spans(starts[items], panel.size[items])
    points, code = panel.coded
    has_shares = ratings.unit is None and (ratings.categories or tolerance is not None)
    share = agreeing_share(panel, tolerance) if has_shares else None
    disagreements = Disagreements(
        items=list(map(ratings.items.__getitem__, panel.item_ids[items].tolist())),
        gap=None if is_unordered and panel.weight is None else gap[items],
        size=panel.size[items],
        rater=panel.rater[where],
        code=code[where],
        labels=ratings.categories or tuple(map(plain, points.tolist())),
        holding=_holding(ratings),
        share=None if share is None else share[items],
    )
    shares = None if share is None else lowest_first(ratings, panel, share)
    if ratings.categories:
        return ItemView(disagreements, shares, timelines=_timelines(ratings, panel, gap))
    return ItemView(disagreements, shares, _differences(ratings, panel))


def _holding(ratings: Ratings) -> dict[str, list[int]]:
    if ratings.membership is None:
        return {label: [position] for position, label in enumerate(ratings.categories)}
    columns = zip(ratings.codes, ratings.membership.T, strict=True)
    return {code: np.flatnonzero(column).tolist() for code, column in columns}


def _differences(ratings: Ratings, panel: Panel) -> list[Differences]:
    """Return a team's pairs together, and then each pair where the team is small."""
    found = [_between_any_two(panel)] if panel.n_raters > 2 else []
    if panel.n_raters > MOST_PAIRED:
        return found
    table = np.full((panel.n_raters, panel.n_items), np.nan)
    table[panel.rater, panel.item] = panel.score
    names = [ratings.raters[rater] for rater in panel.rater_ids.tolist()]
    for (one, first), (other, second) in combinations(zip(names, table, strict=True), 2):
        is_shared = ~np.isnan(first + second)
        mean, difference = ((first + second) / 2)[is_shared], (first - second)[is_shared]
        if len(mean) > 1:
            centre, reach = float(difference.mean()), Z * float(difference.std(ddof=1))
            points = np.column_stack([mean, difference])[_selection(len(mean))]
            limits = (centre - reach, centre, centre + reach)
            found.append(Differences((one, other), points, len(mean), limits))
    return found


def _selection(n_points: int) -> Ints:
    """At random, as an even step could fall on the same pair of raters every time."""
    chosen = np.random.default_rng(0).choice(n_points, min(n_points, MOST_POINTS), replace=False)
    return np.sort(chosen)


def _between_any_two(panel: Panel) -> Differences:
    """Neither of two raters comes first, so the limits lie 1.96 root mean squares from zero."""
    size = panel.size
    deviation = panel.within_items(panel.score)
    ends = np.cumsum(size * (size - 1) // 2)
    # The squared differences of an item's pairs sum to its size times its sum of squares.
    reach = Z * float(np.sqrt(size @ panel.per_item(deviation**2) / ends[-1]))
    chosen = _selection(int(ends[-1]))
    item = np.searchsorted(ends, chosen, side="right")
    back = ends[item] - 1 - chosen
    later = ((1 + np.sqrt(1 + 8 * back)) // 2).astype(np.intp)
    earlier = back - later * (later - 1) // 2
    first, second = (panel.score[panel.starts[item] + place] for place in (earlier, later))
    sign = np.random.default_rng(0).choice([-1, 1], len(item))
    points = np.column_stack([(first + second) / 2, sign * (first - second)])
    return Differences(None, points, int(ends[-1]), (-reach, 0, reach))


def _timelines(ratings: Ratings, panel: Panel, gap: Floats) -> list[Timeline]:
    """Return the recordings with the most time disagreed on."""
    if ratings.events is None or ratings.cluster is None:
        return []
    of_item = ratings.cluster[panel.item_ids]
    shared = np.unique(of_item)
    disagreed = sums(of_item, gap, len(ratings.sources))[shared]
    timelines = []
    for source in shared[np.argsort(-disagreed, kind="stable")][:MOST_TIMELINES].tolist():
        team = np.unique(ratings.rater[ratings.cluster[ratings.item] == source]).tolist()
        own = ratings.events[ratings.events[:, 0] == source, 1:].tolist()
        events = [
            (ratings.raters[int(rater)], ratings.event_codes[int(code)], onset, offset)
            for rater, code, onset, offset in own
        ]
        timelines.append(
            Timeline(ratings.sources[source], [ratings.raters[rater] for rater in team], events)
        )
    return timelines
