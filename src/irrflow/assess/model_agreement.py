"""A model's agreement with people, beside theirs with one another and another model's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np

from irrflow.assess.estimator import CROSSED_SHARE
from irrflow.assess.findings import FEWEST_ITEMS
from irrflow.assess.reference import as_wrong, category_members, pair_kappa
from irrflow.model.estimate import Estimate
from irrflow.model.facets import Difference
from irrflow.model.ratings import Bools, Floats, Ints, Ratings
from irrflow.settings.analysis import Analysis
from irrflow.stats import sets
from irrflow.stats.arrays import members, ratio, renumbered, sums
from irrflow.stats.bias import holm
from irrflow.stats.difference import difference, jackknife_blocks
from irrflow.stats.item_sample import ItemSample
from irrflow.stats.mean_agreement import PairCoefficient, Side
from irrflow.stats.metrics import Metric, Nominal, Squared, Weights

# A larger or rotating team is pooled, as its pairs are many and share few items.
MOST_PEOPLE_PAIRED = 10


def pair_statistic(ratings: Ratings, analysis: Analysis) -> str:
    if analysis.weights and not ratings.codes:
        return "weighted_kappa_custom"
    return pair_kappa(ratings) or "icc_2_1"


@dataclass(frozen=True, eq=False)
class Contest:
    """Some people's first readings and some models' runs, on items that all the models answered.

    Where two or more of the people rated enough items, only those count, so that the
    models and the people are compared on the same ones.
    """

    people: Ratings
    runs: Sequence[Ratings]
    analysis: Analysis

    @cached_property
    def items(self) -> Ints:
        n_items = len(self.people.items)
        size = np.bincount(self.people.item, minlength=n_items)
        for model in self.runs:
            size[np.bincount(model.item, minlength=n_items) == 0] = 0
        rated, twice = np.flatnonzero(size), np.flatnonzero(size > 1)
        return twice if len(twice) >= min(FEWEST_ITEMS, len(rated) / 2) else rated

    def overall(self) -> Iterator[Estimate]:
        """Yield the first model's agreement with the people, theirs, and the gap."""
        return self._beside(self._coefficient, None)

    def by_code(self) -> Iterator[Estimate]:
        if self.people.level != "nominal":
            return
        binary = replace(self._coefficient, metric=Nominal(), n_codes=2)
        labels = self.people.codes or self.people.categories
        for label, has in zip(labels, category_members(self.people).T, strict=True):
            for found in self._beside(binary, has):
                yield replace(found, category=label)

    @property
    def is_pooled(self) -> bool:
        return len(self._sides(0)) == 1 and bool(np.ptp(self._parts[0].rater))

    def between_models(self, statistic: str, first: int, second: int) -> tuple[Estimate, Estimate]:
        """Return the difference in agreement with the people, and the two models' own agreement."""
        mutual = self._coefficient.mean([(self._runs[first][0], self._runs[second][0])])
        return (
            self._gap(statistic, self._with_people[first], self._with_people[second]),
            self._coefficient.estimate(statistic, mutual, self.analysis.confidence),
        )

    @cached_property
    def _runs(self) -> list[list[Side]]:
        return [self._sides(part) for part in range(1, len(self._parts))]

    @cached_property
    def _with_people(self) -> list[Floats | None]:
        people = self._sides(0)
        return [self._coefficient.mean(product(runs, people)) for runs in self._runs]

    def _beside(self, coefficient: PairCoefficient, has: Bools | None) -> Iterator[Estimate]:
        confidence, people = self.analysis.confidence, self._sides(0, has)
        own = coefficient.mean(product(self._sides(1, has), people))
        yield coefficient.estimate("agreement_with_people", own, confidence)
        if np.bincount(self._parts[0].item).min() < 2:
            return
        pairs = combinations(people, 2) if len(people) > 1 else [(people[0], people[0])]
        theirs = coefficient.mean(pairs)
        yield coefficient.estimate("agreement_among_people", theirs, confidence)
        yield self._gap("agreement_gap", own, theirs)

    def _gap(self, statistic: str, first: Floats | None, second: Floats | None) -> Estimate:
        ours, theirs = (
            self._coefficient.jackknife(one, self.analysis.confidence) for one in (first, second)
        )
        found = difference(statistic, ours, theirs, self.analysis.confidence)
        return replace(found, n_items=self._coefficient.sample.n)

    @cached_property
    def _parts(self) -> list[Ratings]:
        """The people's ratings and each model's, with the items numbered from 0."""
        number = np.full(len(self.people.items), -1)
        number[self.items] = np.arange(len(self.items))
        kept = [one.take(number[one.item] >= 0) for one in (self.people, *self.runs)]
        people, *models = (replace(one, item=number[one.item]) for one in kept)
        n = len(self.items)
        wanted = ratio(sums(people.item, people.value, n), sums(people.item, None, n))
        return [people, *(as_wrong(one, wanted[one.item], self.analysis)[0] for one in models)]

    @cached_property
    def _points(self) -> Floats:
        if self.people.categories:
            return np.arange(len(self.people.categories), dtype=float)
        return np.unique(np.concatenate([one.value for one in self._parts]))

    @cached_property
    def _metric(self) -> Metric:
        """Among unordered codes, the code after the last is an answer outside the codebook."""
        people, weights = self.people, self.analysis.weights
        if people.codes:
            return sets.Hamming(category_members(people))
        if weights:
            return Weights(1 - np.pad(np.array(weights, dtype=float), (0, 1)))
        if people.off_scale:
            return Weights.of_steps(np.append(people.steps, np.nan), 2)
        return Nominal() if people.level == "nominal" else Squared.spanning(self._points)

    @cached_property
    def _coefficient(self) -> PairCoefficient:
        people, items = self.people, self.items
        weight = np.ones(len(items)) if people.weight is None else people.weight[items]
        cluster = None if people.cluster is None else people.cluster[items]
        unit = (
            np.arange(len(items)) if cluster is None else np.unique(cluster, return_inverse=True)[1]
        )
        block = jackknife_blocks(unit, len(self._parts[0].item))
        n_codes = len(self._points) + (not isinstance(self._metric, Squared))
        sample = ItemSample(weight, None if cluster is None else unit)
        return PairCoefficient(self._metric, n_codes, sample, block, not people.categories)

    def _sides(self, part: int, has: Bools | None = None) -> list[Side]:
        """Split the people by rater, and a model by run."""
        own = self._parts[part]
        code = own.value if own.categories else np.searchsorted(self._points, own.value)
        code = code if has is None else has[code].astype(np.intp)
        by = own.rater if own.occasion is None else own.occasion
        present, by = renumbered(by, int(by.max(initial=0)) + 1)
        is_sparse = len(by) < CROSSED_SHARE * len(present) * len(self.items)
        if is_sparse or (part == 0 and len(present) > MOST_PEOPLE_PAIRED):
            return [Side.of(own.item, code)]
        return [Side.of(own.item[rows], code[rows]) for rows in members(by, len(present))]


def model_differences(
    judges: Ratings, runs: dict[str, Ratings], analysis: Analysis
) -> tuple[Difference, ...]:
    """Test each model against each later one, on the items that both answered, with Holm's p too."""
    statistic = pair_statistic(judges, analysis)
    everyone = Contest(judges, list(runs.values()), analysis)
    is_alike = all(
        len(Contest(judges, [own], analysis).items) == len(everyone.items) for own in runs.values()
    )
    found: list[Difference] = []
    for (left, first), (right, second) in combinations(enumerate(runs), 2):
        contest = everyone if is_alike else Contest(judges, [runs[first], runs[second]], analysis)
        if len(contest.items):
            gap, across = contest.between_models(statistic, *(left, right) if is_alike else (0, 1))
            n = gap.n_items
            found.append(Difference((first, second), "models", n, n, (gap,), across))
    if not found:
        return ()
    gaps = [one.estimates[0] for one in found]
    adjusted = holm(np.array([1 if gap.p is None else gap.p for gap in gaps])).tolist()
    return tuple(
        one if gap.p is None else replace(one, estimates=(replace(gap, p_corrected=p),))
        for one, gap, p in zip(found, gaps, adjusted, strict=True)
    )
