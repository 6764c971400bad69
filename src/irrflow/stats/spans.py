"""F1 on whole spans: twice the spans that two coders share, over the spans of both."""

from bisect import bisect_right, insort
from collections.abc import Iterable

import numpy as np
import scipy

from irrflow.model.estimate import Estimate, Interval
from irrflow.model.ratings import Floats
from irrflow.stats.accuracy import f1_of
from irrflow.stats.intervals import covering, t_quantile, z_quantile

Span = tuple[float, float]


def overlapping(ours: Iterable[Span], theirs: Iterable[Span]) -> int:
    """Return the most pairs that spans can form with one that they overlap, each used once.

    Taken in order of their ends, each pairs with the overlapping span that ends first.
    """
    waiting = sorted(theirs, reverse=True)
    begun: list[float] = []
    pairs = 0
    for start, end in sorted(ours, key=lambda span: span[1]):
        while waiting and waiting[-1][0] < end:
            insort(begun, waiting.pop()[1])
        if (place := bisect_right(begun, start)) < len(begun):
            del begun[place]
            pairs += 1
    return pairs


def f1(statistic: str, matches: Floats, spans: Floats, confidence: float) -> Estimate:
    """``matches`` and ``spans`` count, in each document, the pairs and both coders' spans."""
    if not spans.sum():
        return Estimate(statistic, None, "neither coder marked a span")
    value = float(2 * matches.sum() / spans.sum())
    limits = _limits(matches[spans > 0], (spans - matches)[spans > 0], confidence)
    return Estimate(
        statistic,
        value,
        n_items=int(spans.sum()),
        ci=limits and covering(limits, value),
        ci_method=limits and "beta_clustered",
        confidence=confidence,
    )


def _limits(matches: Floats, distinct: Floats, confidence: float) -> Interval | None:
    """F1 is 2J / (1 + J), where J is the share of distinct spans that both coders marked.

    J gets Korn and Graubard's (1998) limits for a proportion, with documents as the clusters. A
    sample may lack the rare document on which coders fall out, so each limit adds most of a
    typical document that goes wholly its way.
    """
    if len(distinct) < 2:
        return None
    weight, tail = distinct / distinct.sum(), (1 - confidence) / 2
    df = max(1 / float(weight @ weight) - 1, 1)
    added_size = 0.75 * float(distinct.mean())

    def limit(added: float, quantile: float) -> float:
        agreed, spans = np.append(matches, added), np.append(distinct, added_size)
        total, share = spans.sum(), agreed.sum() / spans.sum()
        if not 0 < share < 1:
            return float(share)
        variance = ((agreed - share * spans) ** 2 / (1 - spans / total)).sum() / total**2
        size = min(share * (1 - share) / variance, total)
        size *= (z_quantile(confidence) / t_quantile(confidence, df)) ** 2
        jaccard = scipy.special.betaincinv(share * size, (1 - share) * size, quantile)
        return f1_of(float(jaccard))

    return limit(0, tail), limit(added_size, 1 - tail)
