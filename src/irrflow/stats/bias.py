"""Each rater against the others on the same items (see docs/flags.md).

D_i is a rater's value minus the others' mean on item i, and z = (|ΣD_i| − c) / √V, with a continuity
correction c for codes and steps. V is the largest of ΣD_i², that sum averaged over each item's
raters, and the sum of squared cluster totals. Up to 50 disputed items, p for codes and steps is exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

import numpy as np
import scipy
from numpy.typing import NDArray

from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.stats.arrays import members, ratio, spans, sums
from irrflow.stats.panel import Panel

ALPHA = 0.05
SMALLEST_RATE_GAP = 0.1  # in SDs of the indicator
SMALLEST_SHIFT = 0.2  # in SDs of all ratings
SMALLEST_SD_RATIO = 1.25
# Noise alone widens a rater's scores a little, so a spread flag asks for more evidence.
SPREAD_ALPHA = 0.01
NOISE_SD_RATIO = 1.2
MOST_EXACT = 50  # items disagreed on
LARGEST_TEAM = 40


@dataclass(frozen=True, eq=False)
class Contrast:
    """One feature of the ratings, with one entry per rater."""

    aspect: Literal["code_use", "severity", "spread"]
    code: int | None
    own: Floats
    others: Floats
    z: Floats
    large: Bools
    p: Floats


def _compare(
    panel: Panel, feature: Floats, correction: float, where: Ints | slice = slice(None)
) -> tuple[Floats, Floats, Floats]:
    """Return each rater's mean, the others' mean and z; ``feature`` is 0 outside ``where``."""
    item, rater, raters = panel.item[where], panel.rater[where], panel.n_raters
    starts = np.flatnonzero(np.diff(item, prepend=-1))
    size = panel.size[item[starts]]
    each_size = np.repeat(size, size)
    gap = feature - (np.repeat(np.add.reduceat(feature, starts), size) - feature) / (each_size - 1)
    gap[np.abs(gap) < 1e-11 * np.abs(feature).max(initial=0)] = 0
    typical = np.repeat(np.add.reduceat(gap**2, starts) / size, size)
    if panel.mass is not None:  # a run counts by its length, but as one observation
        mass = panel.mass[where]
        gap, feature, typical = gap * mass, feature * mass, typical * mass**2
    total = sums(rater, gap, raters)
    variance = np.maximum(sums(rater, gap**2, raters), sums(rater, typical, raters))
    variance = np.maximum(variance, panel.cluster_squares(gap, where))
    z = np.sign(total) * ratio(np.maximum(np.abs(total) - correction, 0), np.sqrt(variance))
    own = sums(rater, feature, raters) / panel.workload
    return own, own - total / panel.workload, z + 0.0


def _normal_p(z: Floats) -> Floats:
    return 2 * scipy.special.ndtr(-np.abs(z))


def _p(panel: Panel, z: Floats, feature: NDArray[Any], where: Ints | slice = slice(None)) -> Floats:
    """For a rater with few disagreements, count the ways to deal each item's ratings to its raters.

    Beyond two raters, or with clusters, that allows for neither unequal noise nor dependence as z
    does, so there the larger p counts.
    """
    p, item, rater = _normal_p(z), panel.item[where], panel.rater[where]
    if panel.weight is not None or not panel.n_categories:
        return p
    starts = np.flatnonzero(np.diff(item, prepend=-1))
    size = panel.size[item[starts]]
    start, above = (
        np.repeat(starts, size),
        feature - np.repeat(np.minimum.reduceat(feature, starts), size),
    )
    disputed = np.repeat(np.maximum.reduceat(above, starts) > 0, size)
    counts = np.bincount(rater[disputed], minlength=panel.n_raters)
    is_few = (counts > 0) & (counts <= MOST_EXACT)
    for one in np.flatnonzero(is_few & ((p < ALPHA) | (panel.n_raters <= LARGEST_TEAM))):
        own = np.flatnonzero(disputed & (rater == one))
        dealt = [above[start[at] : start[at] + panel.size[item[at]]] for at in own]
        chances = reduce(np.convolve, (np.bincount(hand) / len(hand) for hand in dealt))
        total = above[own].sum()
        exact = min(2 * min(chances[: total + 1].sum(), chances[total:].sum()), 1)
        p[one] = exact if panel.n_raters == 2 and panel.cluster is None else max(exact, p[one])
    return p


def code_use(panel: Panel) -> Iterator[Contrast]:
    """Yield a contrast for each category in use; of two, only the rarer, as they mirror."""
    tally = panel.item_tally
    cells_of = members(tally.code, tally.n_codes)
    totals = tally.per_code(tally.weight)
    used = np.flatnonzero(totals)
    if len(used) <= 2:
        used = used[np.argsort(-totals[used], kind="stable")][1:]
    for code in used:
        yield _use_of(panel, int(code), tally.row[cells_of[code]])


def use_of_present(panel: Panel) -> Contrast | None:
    """Return the contrast for the second of two categories, if anyone used it."""
    return _repeated(panel, 1, "code_use")


def _use_of(panel: Panel, code: int, items: Ints) -> Contrast:
    """``items`` are those that anyone gave this code."""
    where = spans(panel.starts[items], panel.size[items])
    used = (panel.value[where] == code).astype(np.intp)
    own, others, z = _compare(panel, used.astype(float), 0.5, where)
    others = np.clip(others, 0, 1)
    rate = (own + others) / 2
    large = np.abs(own - others) >= SMALLEST_RATE_GAP * np.sqrt(rate * (1 - rate))
    return Contrast("code_use", code, own, others, z, large, _p(panel, z, used, where))


def severity_and_spread(panel: Panel) -> Iterator[Contrast]:
    mean = float(panel.score.mean())
    score = panel.score - mean
    if not np.ptp(score):
        return
    own, others, z = _compare(panel, score, 0.5 if panel.n_categories else 0)
    shift = own - others
    large = np.abs(shift) >= SMALLEST_SHIFT * score.std(ddof=1)
    yield Contrast("severity", None, own + mean, others + mean, z, large, _p(panel, z, panel.value))

    level = shift * (panel.n_raters - 1) / panel.n_raters
    centred = score - level[panel.rater]
    own, others, z = _compare(panel, centred**2, 0)
    others = np.maximum(others, 0)
    wide, narrow = np.maximum(own, others), np.minimum(own, others)
    margin = scipy.special.ndtri(1 - ALPHA) * ratio(wide - narrow, np.abs(z))
    rest = panel.others_mean(centred)
    # Raters who differ only in noise have a covariance below both of their variances.
    stretched = panel.per_rater(centred * rest) / panel.workload >= narrow
    beyond_noise = stretched | (wide - margin >= NOISE_SD_RATIO**2 * narrow)
    sure = np.abs(z) > scipy.special.ndtri(1 - SPREAD_ALPHA / 2)
    large = sure & beyond_noise & (wide >= SMALLEST_SD_RATIO**2 * narrow)
    yield Contrast("spread", None, np.sqrt(own), np.sqrt(others), z, large, _normal_p(z))


def without_bystanders(panel: Panel, contrast: Contrast, flagged: Bools) -> Bools:
    """Clear raters who stand out only because a more extreme one is among their "others"."""
    flagged, confirmed = flagged.copy(), np.zeros_like(flagged)
    gap = np.abs(contrast.own - contrast.others)
    while (flagged & ~confirmed).sum() > 1:
        waiting = flagged & ~confirmed
        confirmed |= waiting & (gap >= gap[waiting].max() * (1 - 1e-9))
        rest = panel.only(~confirmed[panel.rater])
        if not rest.n_items:
            break
        raters = np.searchsorted(panel.rater_ids, rest.rater_ids)
        again = _repeated(rest, contrast.code, contrast.aspect)
        if again is None:
            flagged[raters] = False
            continue
        same_way = np.sign(again.z) == np.sign(contrast.z[raters])
        flagged[raters] &= again.large & same_way & (again.p < ALPHA)
        gap[raters] = np.abs(again.own - again.others)
    return flagged


def _repeated(panel: Panel, code: int | None, aspect: str) -> Contrast | None:
    if code is None:
        return next((c for c in severity_and_spread(panel) if c.aspect == aspect), None)
    items = np.unique(panel.item[panel.value == code])
    return _use_of(panel, code, items) if len(items) else None


def holm(p: Floats) -> Floats:
    """Adjust a family of p values (Holm, 1979)."""
    order = np.argsort(p, axis=None)
    adjusted = np.empty(p.size)
    adjusted[order] = np.maximum.accumulate(p.ravel()[order] * np.arange(p.size, 0, -1))
    return np.minimum(adjusted, 1).reshape(p.shape)
