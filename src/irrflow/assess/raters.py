"""Each rater's summary and bias tests, with names and labels attached."""

from itertools import pairwise

import numpy as np

from irrflow.assess.codes import present_or_absent
from irrflow.assess.estimator import MOST_PAIRED_RATERS, Estimator
from irrflow.model.diagnostics import BiasTest, RaterSummary
from irrflow.model.ratings import Ratings
from irrflow.stats import bias, raters
from irrflow.stats.panel import Panel

# Leaving a rater out of a pair of raters leaves nothing; out of a crowd, it changes nothing.
LEAVE_ONE_OUT_TEAMS = range(3, MOST_PAIRED_RATERS + 1)


def first_point(ratings: Ratings) -> float:
    """Return the score of an ordinal scale's first category: its label if they count up, else 1."""
    labels = ratings.categories
    if not labels:
        return 0
    if all(label.removeprefix("-").isdecimal() and len(label) < 19 for label in labels):
        numbers = list(map(int, labels))
        if all(after - before == 1 for before, after in pairwise(numbers)):
            return numbers[0]
    return 1


def summaries(estimator: Estimator, primary: str) -> tuple[RaterSummary, ...]:
    panel, labels = estimator.panel, estimator.ratings.categories
    small_team = panel.n_raters <= MOST_PAIRED_RATERS
    agreement = raters.agreement_with_rest(panel)
    use = raters.code_shares(panel) if labels else None
    membership = estimator.ratings.membership
    if use is not None and membership is not None:
        use = use @ membership
    may_swap = small_team and labels and not estimator.ordered and membership is None
    scoring = raters.scoring(panel) if estimator.ordered else None
    lowest, highest = raters.extremes(panel)
    origin = first_point(estimator.ratings)

    def summary(rater: int) -> RaterSummary:
        only_value = None
        if lowest[rater] == highest[rater]:
            only_value = estimator.ratings.label(lowest[rater])
        swap = raters.swapped_codes(panel, rater) if may_swap else None
        return RaterSummary(
            name=estimator.raters[rater],
            n_ratings=int(panel.workload[rater]),
            agreement=float(agreement[rater]),
            use=() if use is None else tuple(use[rater].tolist()),
            mean=float(scoring.mean[rater]) + origin if scoring else None,
            sd=float(scoring.sd[rater]) if scoring and panel.workload[rater] > 1 else None,
            difference=float(scoring.difference[rater]) if scoring else None,
            correlation=float(scoring.correlation[rater])
            if scoring and scoring.correlated[rater]
            else None,
            without=_without(estimator, rater, primary),
            only_value=only_value,
            swapped=swap and (labels[swap[0]], labels[swap[1]]),
        )

    return tuple(map(summary, range(panel.n_raters)))


def _without(estimator: Estimator, rater: int, primary: str) -> float | None:
    panel = estimator.panel
    if panel.n_raters not in LEAVE_ONE_OUT_TEAMS:
        return None
    rest = panel.only(panel.rater != rater)
    return (
        Estimator(estimator.ratings, estimator.analysis, rest).value(primary)
        if rest.n_items
        else None
    )


def bias_tests(estimator: Estimator) -> tuple[BiasTest, ...]:
    """Test every rater, with Holm's correction over the variable. A crowd lists only the flagged."""
    panel, labels = estimator.panel, estimator.ratings.categories
    if panel.has_slots:
        return ()
    tried: list[tuple[Panel, bias.Contrast, str | None]]
    if estimator.ratings.membership is not None:
        each = zip(
            present_or_absent(panel, estimator.ratings.membership),
            estimator.ratings.codes,
            strict=True,
        )
        tried = [
            (binary, found, code) for binary, code in each if (found := bias.use_of_present(binary))
        ]
    elif estimator.ordered:
        tried = [(panel, found, None) for found in bias.severity_and_spread(panel)]
    else:
        tried = [(panel, found, labels[found.code or 0]) for found in bias.code_use(panel)]
    contrasts = [contrast for _, contrast, _ in tried]
    if not contrasts:
        return ()
    tested = 1 if panel.n_raters == 2 else panel.n_raters  # the second of two mirrors the first
    p = np.array([contrast.p[:tested] for contrast in contrasts])
    adjusted = bias.holm(p)
    flagged = (adjusted < bias.ALPHA) & np.array(
        [contrast.large[:tested] for contrast in contrasts]
    )
    if panel.n_raters in LEAVE_ONE_OUT_TEAMS:
        for row, (source, contrast, _) in enumerate(tried):
            flagged[row] = bias.without_bystanders(source, contrast, flagged[row])
    listed = flagged | (panel.n_raters <= MOST_PAIRED_RATERS)
    tests = []
    for rater, row in np.argwhere(listed.T):
        _, contrast, category = tried[row]
        origin = first_point(estimator.ratings) if contrast.aspect == "severity" else 0
        tests.append(
            BiasTest(
                aspect=contrast.aspect,
                rater=estimator.raters[rater],
                category=category,
                own=float(contrast.own[rater]) + origin,
                others=float(contrast.others[rater]) + origin,
                z=float(contrast.z[rater]),
                p=float(p[row, rater]),
                p_holm=float(adjusted[row, rater]),
                flagged=bool(flagged[row, rater]),
            )
        )
    return tuple(tests)
