"""Finding the rater who agrees clearly less than the rest, and what the figures are without them."""

from collections.abc import Iterator

import numpy as np

from irrflow.assess.codes import present_or_absent
from irrflow.assess.estimator import Estimator
from irrflow.model.diagnostics import CarelessRater
from irrflow.model.ratings import Floats, Ints
from irrflow.stats import carelessness, sets
from irrflow.stats.categories import category_estimates
from irrflow.stats.metrics import Nominal
from irrflow.stats.panel import Panel

# The bias tests take the rest of the 5% that an equally able team may be flagged.
ALPHA = 0.015
SMALLEST_RATIO = 1.25
SMALLEST_GAP = 0.1  # of the disagreement that chance would give
MOST_ROUNDS = 10


def careless_raters(estimator: Estimator) -> tuple[CarelessRater, ...]:
    """A careless rater makes their partners look worse, so each is set aside before the next."""
    panel, found = estimator.panel, list[CarelessRater]()
    while (
        not panel.has_slots
        and panel.n_raters > 2
        and panel.n_items > 2
        and len(found) < MOST_ROUNDS
    ):
        test = carelessness.disagreement(panel, _apart(estimator, panel))
        p = np.nan_to_num(test.p * np.isfinite(test.p).sum(), nan=1)
        is_large = (test.own >= SMALLEST_RATIO * test.others) & (
            test.own - test.others >= SMALLEST_GAP * _by_chance(estimator, panel)
        )
        if not (flagged := is_large & (p < ALPHA)).any():
            break
        # Two who only ever rated together cannot be told apart.
        worst: Ints = np.flatnonzero(flagged & np.isclose(p, p[flagged].min(), 1e-6, 0))
        found.append(
            CarelessRater(
                raters=tuple(estimator.ratings.raters[one] for one in panel.rater_ids[worst]),
                own=float(test.own[worst[0]]),
                others=float(test.others[worst[0]]),
                p=float(p[worst[0]]),
            )
        )
        panel = panel.only(~np.isin(panel.rater, worst))
    return tuple(found)


def kappas_without(estimator: Estimator, careless: tuple[CarelessRater, ...]) -> dict[str, float]:
    """Return each category's kappa without the most careless rater."""
    names = {name for one in careless[:1] for name in one.raters}
    panel, ratings = estimator.panel, estimator.ratings
    if not names or estimator.ordered:
        return {}
    rest = panel.only(np.array([name not in names for name in estimator.raters])[panel.rater])
    labels = ratings.codes or ratings.categories
    values = _category_kappas(rest, estimator) if rest.n_items > 1 else ()
    return {label: one for label, one in zip(labels, values, strict=False) if one is not None}


def _category_kappas(panel: Panel, estimator: Estimator) -> Iterator[float | None]:
    membership, confidence = estimator.ratings.membership, estimator.analysis.confidence
    if membership is None:
        yield from (kappa.estimate for kappa, _ in category_estimates(panel, confidence))
        return
    for binary in present_or_absent(panel, membership):
        *_, (kappa, _) = category_estimates(binary, confidence)
        yield kappa.estimate


def _apart(estimator: Estimator, panel: Panel) -> Floats:
    """A rater's own level is taken out of their scores, since that is bias and not noise."""
    if not estimator.ordered:
        membership = estimator.ratings.membership
        distance = Nominal() if membership is None else sets.Jaccard(membership)
        return carelessness.apart_in_codes(panel, distance)
    shift = panel.per_rater(panel.score - panel.others_mean(panel.score)) / panel.workload
    level = shift * (panel.n_raters - 1) / panel.n_raters
    as_given, levelled = (
        carelessness.apart_in_scores(panel, score)
        for score in (panel.score, panel.score - level[panel.rater])
    )
    return min(as_given, levelled, key=np.sum)


def _by_chance(estimator: Estimator, panel: Panel) -> float:
    if estimator.ordered:
        return 2 / np.pi**0.5 * float(panel.score.std())  # the mean distance of two normal scores
    shares = panel.tally.per_code(panel.tally.weight) / panel.tally.n_ratings
    return 1 - float(shares @ shares)
