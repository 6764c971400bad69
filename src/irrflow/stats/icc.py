"""The six intraclass correlations of Shrout and Fleiss (1979) and McGraw and Wong (1996)."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from irrflow.model.diagnostics import AnovaRow
from irrflow.model.estimate import Estimate, Interval
from irrflow.model.ratings import Floats, Ints
from irrflow.notation.statistics import icc_id
from irrflow.stats import anova, chance, icc_intervals
from irrflow.stats.alpha import alpha
from irrflow.stats.anova import Anova, Components
from irrflow.stats.intervals import covering
from irrflow.stats.kappa import ONE_SCORE, Coefficient, too_few
from irrflow.stats.metrics import Squared
from irrflow.stats.panel import Panel
from irrflow.stats.slips import gross_slips

if TYPE_CHECKING:
    from irrflow.stats.crossed import Crossed

OWN_RATERS = "each item had its own raters, so raters and error cannot be told apart"
TOO_LARGE = "the table has too many items and too many raters for a two-way model"
NO_SIGNAL = "the items did not differ on average"
# Conger's kappa weighs raters equally, so one who rated a handful would swamp its interval.
UNEVEN_WORKLOADS = 5


class Icc:
    """All forms for one panel: from the ANOVA where it is complete, else from REML."""

    def __init__(self, panel: Panel, confidence: float) -> None:
        self.panel, self.confidence = panel, confidence
        self.complete = panel.filled == 1
        self.undefined = too_few(panel.n_items) or (None if np.ptp(panel.score) else ONE_SCORE)
        self._singles: dict[str, Estimate] = {}

    def estimate(self, form: str) -> Estimate:
        """Return a form such as "2,1". The k forms use the harmonic mean number of ratings."""
        model, unit = form.split(",")
        if model not in self._singles:
            self._singles[model] = self._single(model)
        single = replace(self._singles[model], statistic=icc_id(form))
        if unit == "1" or single.estimate is None:
            return single
        value = self._averaged(single.estimate)
        if value is None:
            return self._bare(form, NO_SIGNAL)
        ci, conventional = map(self._averaged_limits, (single.ci, single.ci_conventional))
        suffix = "_spearman_brown" if model == "2" else ""
        return replace(
            single,
            estimate=value,
            ci=ci,
            ci_method=ci and f"{single.ci_method}{suffix}",
            ci_conventional=conventional,
            ci_conventional_method=conventional and f"{single.ci_conventional_method}{suffix}",
            ci_new_raters=self._averaged_limits(single.ci_new_raters),
        )

    def value(self, form: str) -> float | None:
        model, unit = form.split(",")
        parts = None if self._reason(model) else self._components(model)
        total = parts and parts.item + parts.residual + (parts.rater if model == "2" else 0)
        if parts is None or not total or total < 1e-12 * self._variance:
            return None
        return parts.item / total if unit == "1" else self._averaged(parts.item / total)

    def variance_estimates(self) -> list[Estimate]:
        """Return the variance components and the standard errors of measurement."""
        if self.undefined:
            return []
        two_way = not self._reason("2")
        parts = self._components("2" if two_way else "1")
        values = {
            "variance_item": parts.item,
            "variance_residual": parts.residual,
            "sem_agreement": (parts.rater + parts.residual) ** 0.5,
        }
        if two_way:
            values |= {"variance_rater": parts.rater, "sem_consistency": parts.residual**0.5}
        n, method = self.panel.n_items, self._method("2" if two_way else "1")
        return [Estimate(name, value, n_items=n, method=method) for name, value in values.items()]

    def anova_rows(self) -> tuple[AnovaRow, ...]:
        return () if self.undefined else self._fullest.rows()

    @property
    def is_nested(self) -> bool:
        """Whether raters overlap too little to leave degrees of freedom for a two-way error."""
        if self.undefined or self.complete or self.panel.has_slots:
            return self.panel.has_slots
        return bool(self._reason("2")) or min(self._two_way.error.df, self._two_way.items.df) <= 0

    @cached_property
    def slips(self) -> Ints:
        return np.zeros(0, np.intp) if self.undefined else gross_slips(self.panel, self._fullest)

    @property
    def _fullest(self) -> Anova:
        return self._one_way if self.is_nested else self._two_way

    @cached_property
    def _score(self) -> Floats:
        centred = self.panel.score - self.panel.score.mean()
        return centred - centred.mean()  # the first mean's rounding error would pass for signal

    @cached_property
    def _variance(self) -> float:
        return float(self._score @ self._score) / len(self._score)

    @cached_property
    def _crossed(self) -> "Crossed":
        from irrflow.stats.crossed import Crossed

        return Crossed(self.panel)

    @cached_property
    def _one_way(self) -> Anova:
        return anova.one_way(self.panel, self._score)

    @cached_property
    def _two_way(self) -> Anova:
        crossed = None if self.complete else self._crossed
        return anova.two_way(self.panel, self._score, self._one_way.residual, crossed)

    @cached_property
    def _one_way_components(self) -> Components:
        if self.complete:
            return self._one_way.components()
        from irrflow.stats import reml

        return reml.one_way(self.panel, self._score, self._one_way)

    @cached_property
    def _two_way_components(self) -> Components:
        if self.complete:
            return self._two_way.components()
        if not self._one_way.error.ss:
            return self._one_way_components
        from irrflow.stats import reml

        return reml.two_way(self.panel, self._score, self._two_way, self._crossed)

    def _components(self, model: str) -> Components:
        return self._one_way_components if model == "1" else self._two_way_components

    def _method(self, model: str) -> str:
        return "anova" if self.complete else "reml_one_way" if model == "1" else "reml"

    def _reason(self, model: str) -> str | None:
        if model != "1" and self.panel.has_slots:
            return OWN_RATERS
        if self.undefined or model == "1" or self.complete:
            return self.undefined
        if self.panel.workload.max() == 1:
            return OWN_RATERS
        return None if self._crossed.is_tractable else TOO_LARGE

    def _bare(self, form: str, reason: str | None = None) -> Estimate:
        n = self.panel.n_items
        return Estimate(icc_id(form), undefined=reason, n_items=n, confidence=self.confidence)

    @cached_property
    def _k(self) -> float:
        return 1 / float(np.mean(1 / self.panel.size))

    def _averaged(self, single: float) -> float | None:
        k = self._k
        denominator = 1 + (k - 1) * single
        return min(k * single / denominator, 1.0) if denominator > 1e-9 else None

    def _averaged_limits(self, limits: Interval | None) -> Interval | None:
        lower, upper = map(self._averaged, limits) if limits else (None, None)
        return None if lower is None or upper is None else (lower, upper)

    def _single(self, model: str) -> Estimate:
        form = f"{model},1"
        value = self.value(form)
        if value is None:
            return self._bare(form, self._reason(model) or NO_SIGNAL)
        result = replace(self._bare(form), estimate=value, method=self._method(model))
        table = self._one_way if model == "1" else self._two_way
        items, raters, error = table.items, table.raters, table.error
        if min(items.df, error.df) <= 0 or not (items.ss or error.ss):
            return result
        limits: Interval | None
        if model == "2" and raters:
            method = "f_satterthwaite"
            limits = icc_intervals.these_raters(items, raters, error, self.confidence)
        else:
            method, limits = "f_exact", icc_intervals.exact(items, error, self.confidence)
        f, p = table.f_test(items)
        result = replace(
            result,
            F=f,
            p=p if self.panel.cluster is None else None,
            df=(items.df, error.df),
            ci_conventional=limits if self.complete else limits and covering(limits, value),
            ci_conventional_method=limits and method,
        )
        ci, ci_method = self._default_interval(model, value, result)
        result = replace(result, ci=ci, ci_method=ci and ci_method)
        if model == "2" and raters and ci:
            wider = icc_intervals.new_raters(items, raters, error, self.confidence)
            result = replace(result, ci_new_raters=covering(wider, *ci))
        return result

    def _default_interval(
        self, model: str, value: float, normal: Estimate
    ) -> tuple[Interval | None, str | None]:
        """Keep the F interval unless the scores break its assumptions."""
        panel, limits = self.panel, normal.ci_conventional
        ordinal = model == "2" and panel.n_categories
        if ordinal and panel.workload.max() <= UNEVEN_WORKLOADS * panel.workload.min():
            conger = Coefficient(
                panel.signed_tally, Squared.spanning(panel.coded[0]), chance.per_rater
            )
            robust = conger.estimate("", self.confidence)
            return robust.ci and covering(robust.ci, value), robust.ci_method
        doubtful = ordinal or not normal.F or len(self.slips)
        if limits and not doubtful and panel.cluster is None:
            return covering(limits, value), normal.ci_conventional_method
        if model == "3" and (effects := self._two_way.rater_effects) is not None:
            panel = panel.rescored(
                np.round((self._score - effects[panel.rater]) / self._variance**0.5, 10)
            )
        related = alpha(panel, Squared.spanning(panel.coded[0]))
        if limits and not doubtful and not related.undefined() and related.spread.df:
            wider = icc_intervals.clustered(
                covering(limits, value),
                value,
                self._k,
                related.spread,
                panel.n_items,
                self.confidence,
            )
            return wider, f"{normal.ci_conventional_method}_clustered"
        robust = related.estimate("", self.confidence)
        if robust.ci is None or robust.estimate is None:
            return None, None
        # Interval alpha and the ICC share their error term, so its relative limits carry over.
        scale = (1 - value) / (1 - robust.estimate) if robust.estimate < 1 - 1e-9 else 1.0
        lower, upper = (1 - scale * (1 - limit) for limit in robust.ci)
        both = covering((max(lower, -1), upper), value, *(limits or ()))
        return both, f"f_and_{robust.ci_method}"
