"""The statistics that a variable's level and design allow, by id."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from irrflow.assess import codes
from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Bools, Floats, Ratings
from irrflow.model.results import Crossing
from irrflow.notation.statistics import ICC_FORMS, icc_form, icc_id
from irrflow.settings.analysis import Analysis
from irrflow.stats import chance, concordance, sets, symmetry
from irrflow.stats.agreement import agreement
from irrflow.stats.alpha import alpha, ordinal_bootstrap
from irrflow.stats.categories import category_estimates, cut_point_estimates
from irrflow.stats.icc import Icc
from irrflow.stats.kappa import Coefficient, cohen_kappa
from irrflow.stats.metrics import Beyond, Distance, Metric, Nominal, Ranks, Ratio, Squared, Weights
from irrflow.stats.panel import Panel
from irrflow.stats.tally import Crosstab

CROSSED_SHARE = 0.9
# Pairs grow with the square of the team, so in a crowd only the busiest raters are paired.
MOST_PAIRED_RATERS = 40
# Ratio alpha is an extra for a variable that is not declared ratio, and slow on large ones.
MOST_RATINGS_FOR_EXTRAS = 50_000
MOST_SETS_FOR_MASI = 3000
MOST_STEPS_CUT = 30
FEWEST_RANKED = 5


def panel_of(ratings: Ratings) -> Panel:
    categories = len(ratings.categories)
    panel = Panel.of(
        ratings.item, ratings.rater, ratings.value, categories, ratings.cluster, ratings.weight
    )
    return replace(panel, has_slots=True) if ratings.design.has_slots else panel


def led(estimate: Estimate, analysis: Analysis) -> Estimate:
    """Put the interval that the study leads with in ``ci``."""
    if analysis.intervals == "default" or estimate.ci_conventional is None:
        return estimate
    return replace(estimate, ci=estimate.ci_conventional, ci_method=estimate.ci_conventional_method)


class Estimator:
    def __init__(self, ratings: Ratings, analysis: Analysis, panel: Panel | None = None) -> None:
        self.ratings, self.analysis = ratings, analysis
        self.panel = panel_of(ratings) if panel is None else panel
        self.raters = tuple(ratings.raters[number] for number in self.panel.rater_ids)
        self.ordered = ratings.level != "nominal" and not ratings.off_scale
        self.tolerance = analysis.tolerance
        if self.tolerance is None and self.ordered and ratings.level == "ordinal":
            self.tolerance = 1.0

    @cached_property
    def icc(self) -> Icc:
        return Icc(self.panel, self.analysis.confidence)

    @property
    def _is_pair(self) -> bool:
        """Unlike the other designs, this is known without fitting a model."""
        return self.panel.n_raters <= 2 and not self.panel.has_slots

    @cached_property
    def design(self) -> Crossing:
        if self._is_pair:
            return "pair"
        if self.panel.has_slots:
            return "nested"
        if self.panel.filled >= CROSSED_SHARE:
            return "crossed"
        return "nested" if self.ordered and self.icc.is_nested else "sparse"

    @cached_property
    def is_ranking(self) -> bool:
        """Whether three or more raters each gave every position of the scale to one item."""
        panel, n = self.panel, self.panel.n_items
        if not self.ordered or panel.has_slots or panel.filled < 1 or panel.n_raters < 3:
            return False
        if not FEWEST_RANKED <= n == panel.n_categories or panel.weight is not None:
            return False
        return bool((np.sort(panel.value.reshape(n, -1), axis=0) == np.arange(n)[:, None]).all())

    def by_design(self) -> str:
        """Return the id of the coefficient that the level and the design call for."""
        level, design = self.ratings.level, self.design
        if self.ratings.codes:
            return "pooled_kappa"
        if self.panel.has_slots and level == "nominal" and not np.ptp(self.panel.size):
            design = "crossed"  # Fleiss's kappa was made for equally many, changing raters
        if self.ratings.off_scale and not self.analysis.weights:
            return (
                "weighted_kappa_quadratic" if design == "pair" else "krippendorff_alpha_quadratic"
            )
        if level == "nominal" and self.analysis.weights:
            return {"pair": "weighted_kappa_custom", "crossed": "fleiss_kappa_custom"}.get(
                design, "krippendorff_alpha_custom"
            )
        if level == "nominal":
            return {"pair": "cohen_kappa", "crossed": "fleiss_kappa"}.get(
                design, "krippendorff_alpha_nominal"
            )
        if level == "ordinal" and self.analysis.weights:
            return "weighted_kappa_custom" if design == "pair" else "krippendorff_alpha_custom"
        if self.is_ranking:
            return "kendall_w"
        if level == "ordinal":
            return "weighted_kappa_quadratic" if design == "pair" else "krippendorff_alpha_ordinal"
        return "icc_1_1" if design == "nested" else "icc_2_1"

    @cached_property
    def offered(self) -> list[str]:
        """The ids of the whole-team coefficients, any of which can be the headline."""
        of_scales = (*map(icc_id, ICC_FORMS), "kendall_w") if self.ordered else ()
        return [*self._shares, *self._coefficients, *of_scales]

    def estimate(self, statistic: str) -> Estimate:
        confidence = self.analysis.confidence
        if statistic in self._shares:
            return self._led(
                agreement(statistic, self.panel.tally, self._shares[statistic](), confidence)
            )
        if statistic.startswith("icc_"):
            return self._led(self.icc.estimate(icc_form(statistic)))
        if statistic == "kendall_w":
            is_headline = self.is_ranking or self.analysis.coefficient == statistic
            return concordance.kendall_w(self.panel, confidence if is_headline else None)
        result = self._coefficients[statistic]().estimate(statistic, confidence)
        if statistic.startswith(("cohen_", "weighted_", "scott_", "pooled_")) and self._is_pair:
            result = replace(result, pair=self._pair_names(0, 1))
        if statistic == "krippendorff_alpha_ordinal" and result.estimate is not None:
            limits = ordinal_bootstrap(self.panel.tally, confidence)
            if limits:
                result = replace(result, ci_conventional=limits, ci_conventional_method="bootstrap")
        return self._led(result)

    def value(self, statistic: str) -> float | None:
        """Return the estimate alone, which is cheaper."""
        if statistic in self._coefficients:
            return self._coefficients[statistic]().value()
        if statistic.startswith("icc_"):
            return self.icc.value(icc_form(statistic))
        if statistic == "kendall_w":
            return concordance.kendall_w(self.panel).estimate
        return self.estimate(statistic).estimate if statistic in self._shares else None

    def everything(self) -> Iterator[Estimate]:
        yield from map(self.estimate, self.offered)
        if self.ratings.membership is not None:
            each = codes.code_estimates(
                self.panel, self.ratings.membership, self.analysis.confidence
            )
            yield from self._labelled(self.ratings.codes, each)
            yield from () if self.panel.has_slots else self._pooled_pairs()
            return
        if self.ordered:
            yield from self.icc.variance_estimates()
        if self.panel.n_categories:
            results = category_estimates(self.panel, self.analysis.confidence)
            yield from self._labelled(self.ratings.categories, results)
        if self.ordered and 2 < self.panel.n_categories <= MOST_STEPS_CUT and not self.is_ranking:
            cuts = cut_point_estimates(self.panel, self.analysis.confidence)
            yield from self._labelled(self.ratings.categories[1:], cuts)
        if not self.panel.has_slots:
            yield from map(self._led, self._pairwise())

    def _labelled(
        self, labels: tuple[str, ...], results: Iterable[tuple[Estimate, ...]]
    ) -> Iterator[Estimate]:
        pair = self._pair_names(0, 1) if self.panel.is_pair else None
        for label, found in zip(labels, results, strict=True):
            yield from (self._led(replace(one, category=label, pair=pair)) for one in found)

    def _pooled_pairs(self) -> Iterator[Estimate]:
        raters = range(self.panel.n_raters) if 2 < self.panel.n_raters <= MOST_PAIRED_RATERS else ()
        for first, second in combinations(raters, 2):
            if (pair := self.panel.pair(first, second)).n_items:
                yield Estimator(self.ratings, self.analysis, pair).estimate("pooled_kappa")

    def _of_sets(self, membership: Bools) -> dict[str, Callable[[], Coefficient]]:
        """Codes that no one used add nothing to pooled kappa, and are left out of its two terms."""
        panel, anchors = self.panel, codes.commonest_sets(self.panel)
        used = membership[np.unique(panel.value)].any(axis=0)
        metric = sets.Hamming(membership[:, used] if used.any() else membership)
        model = chance.per_rater if self._is_pair else chance.pooled
        found: dict[str, Callable[[], Coefficient]] = {
            "pooled_kappa": partial(
                Coefficient, panel.tally, metric, model, anchors=anchors, cohen=self._is_pair
            )
        }
        if len(membership) <= MOST_SETS_FOR_MASI:
            found["krippendorff_alpha_masi"] = lambda: replace(
                alpha(panel, sets.masi(membership)),
                anchors=anchors if len(membership) > 1 else None,
            )
        return found

    def _led(self, estimate: Estimate) -> Estimate:
        return led(estimate, self.analysis)

    def _pair_names(self, first: int, second: int) -> tuple[str, str] | None:
        return (self.raters[first], self.raters[second]) if self.raters else None

    @cached_property
    def _shares(self) -> dict[str, Callable[[], Distance]]:
        shares: dict[str, Callable[[], Distance]] = {"percent_agreement": Nominal}
        if self.ordered and (tolerance := self.tolerance) is not None:
            shares["agreement_within_tolerance"] = lambda: Beyond(self.panel.coded[0], tolerance)
        if self.ratings.membership is not None:
            shares["jaccard"] = partial(sets.Jaccard, self.ratings.membership)
        return shares

    @cached_property
    def _weightings(self) -> dict[str, Metric]:
        """The metrics of the categories, keyed by the ending of a statistic's id."""
        k = self.panel.n_categories
        metrics: dict[str, Metric] = {"": Nominal()}
        if self.ordered:
            metrics |= {
                "_linear": Weights.linear(k),
                "_quadratic": Squared.spanning(self.panel.coded[0]),
            }
        elif self.ratings.off_scale:
            steps = self.ratings.steps
            metrics |= {
                "_linear": Weights.of_steps(steps, 1),
                "_quadratic": Weights.of_steps(steps, 2),
            }
        if self.analysis.weights:
            metrics["_custom"] = Weights(1 - np.array(self.analysis.weights, dtype=float))
        return metrics

    @cached_property
    def _cohen_metrics(self) -> dict[str, Metric]:
        return {
            f"weighted_kappa{ending}" if ending else "cohen_kappa": metric
            for ending, metric in self._weightings.items()
        }

    @cached_property
    def _coefficients(self) -> dict[str, Callable[[], Coefficient]]:
        panel = self.panel
        if self.ratings.membership is not None:
            return self._of_sets(self.ratings.membership)

        def kappa(metric: Metric, model: chance.ChanceModel) -> Callable[[], Coefficient]:
            is_signed = model is chance.per_rater
            return lambda: Coefficient(
                panel.signed_tally if is_signed else panel.tally, metric, model
            )

        found: dict[str, Callable[[], Coefficient]] = {}
        if panel.n_categories:
            if self._is_pair:
                found |= {
                    name: partial(cohen_kappa, panel.tally, metric)
                    for name, metric in self._cohen_metrics.items()
                }
                found["scott_pi"] = kappa(Nominal(), chance.pooled)
            for ending, metric in self._weightings.items():
                found[f"fleiss_kappa{ending}"] = kappa(metric, chance.pooled)
                if not panel.has_slots:
                    found[f"conger_kappa{ending}"] = kappa(metric, chance.per_rater)
                found[f"gwet_ac2{ending}" if ending else "gwet_ac1"] = kappa(metric, chance.gwet)
                found[f"brennan_prediger{ending}"] = kappa(metric, chance.uniform)
                if ending != "_quadratic" or self.ratings.off_scale:  # else it is interval alpha
                    found[f"krippendorff_alpha{ending or '_nominal'}"] = partial(
                        alpha, panel, metric
                    )
            if self.ordered:
                found["krippendorff_alpha_ordinal"] = partial(alpha, panel, Ranks())
        if self.ordered:
            found["krippendorff_alpha_interval"] = lambda: alpha(
                panel, Squared.spanning(panel.coded[0])
            )
            if self._has_true_zero():
                found["krippendorff_alpha_ratio"] = lambda: alpha(panel, Ratio(self._magnitudes()))
        return found

    def _has_true_zero(self) -> bool:
        if self.ratings.level == "ratio":
            return True
        if self.panel.n_categories:
            labels = self.ratings.categories
            return all(label.isdecimal() for label in labels) and len(set(map(int, labels))) == len(
                labels
            )
        return (
            len(self.panel.item) <= MOST_RATINGS_FOR_EXTRAS and self.panel.score.min(initial=0) >= 0
        )

    def _magnitudes(self) -> Floats:
        labels = self.ratings.categories
        return np.array(labels, dtype=float) if labels else self.panel.coded[0]

    def _pairwise(self) -> Iterator[Estimate]:
        panel, confidence = self.panel, self.analysis.confidence
        busiest = np.sort(np.lexsort((self.raters, -panel.workload))[:MOST_PAIRED_RATERS])
        kappas: list[float | None] = []
        for first, second in combinations(busiest.tolist(), 2):
            results: list[Estimate] = []
            if panel.n_categories:
                crosstab = panel.crosstab(first, second)
                if not len(crosstab.count):
                    continue
                if panel.n_raters > 2:
                    results += [
                        cohen_kappa(crosstab.tally, metric).estimate(name, confidence)
                        for name, metric in self._cohen_metrics.items()
                    ]
                    kappas.append(results[0].estimate)
                results += _margin_tests(crosstab)
            elif (pair := panel.pair(first, second)).n_items:
                results += [concordance.lin_concordance(pair, confidence)]
                results += concordance.bland_altman(pair, confidence)
            yield from (replace(one, pair=self._pair_names(first, second)) for one in results)
        if kappas and panel.n_raters <= MOST_PAIRED_RATERS:
            defined = [kappa for kappa in kappas if kappa is not None]
            whole = len(defined) == len(kappas)
            yield Estimate(
                "light_kappa",
                float(np.mean(defined)) if whole else None,
                undefined=None if whole else "kappa is undefined for a pair of raters",
                n_items=panel.n_items,
            )


def _margin_tests(crosstab: Crosstab) -> list[Estimate]:
    """These tests assume independent items, so clustered ones get the statistic without p."""
    results = [symmetry.stuart_maxwell(crosstab)]
    if crosstab.n_codes == 2:
        results += [symmetry.mcnemar(crosstab.table), *symmetry.byrt_indices(crosstab.table)]
    if crosstab.cluster is None:
        return results
    return [replace(one, p=None, p_exact=None, p_corrected=None) for one in results]
