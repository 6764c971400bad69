"""Mean squares of items, raters and error. With gaps they are Henderson's (1953) method III.

With L ratings of n items by k raters, in C sets that share no item or rater, the degrees of freedom
are n − C, k − C and L − n − k + C. In the intervals, (L − k)/(n − C) stands for k, and
(L − n)/(k − C) for n.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from irrflow.model.diagnostics import AnovaRow
from irrflow.model.ratings import Floats
from irrflow.stats.panel import Panel

if TYPE_CHECKING:
    from irrflow.stats.crossed import Crossed

# A sum of squares this small beside the total is rounding residue.
RESIDUE = 1e-20


@dataclass(frozen=True, slots=True)
class Source:
    """``repeats`` is the multiple of this source's variance in its expected mean square."""

    ss: float
    df: int
    repeats: float = 1.0

    @property
    def ms(self) -> float:
        return self.ss / self.df if self.df > 0 else 0.0

    def variance(self, error: "Source") -> float:
        return (self.ms - error.ms) / self.repeats


@dataclass(frozen=True, slots=True)
class Components:
    item: float
    rater: float
    residual: float


@dataclass(frozen=True, eq=False)
class Anova:
    items: Source
    error: Source
    residual: Floats
    raters: Source | None = None
    rater_effects: Floats | None = None

    def f_test(self, source: Source) -> tuple[float | None, float | None]:
        """Return F and p. An infinite F is None, with a p of 0."""
        if min(source.df, self.error.df) <= 0 or not (source.ss or self.error.ss):
            return None, None
        if not self.error.ss:
            return None, 0.0
        f = source.ms / self.error.ms
        return f, float(scipy.special.fdtrc(source.df, self.error.df, f))

    def components(self) -> Components:
        """Return the moment estimates, which may be negative."""
        rater = self.raters.variance(self.error) if self.raters else 0.0
        return Components(self.items.variance(self.error), rater, self.error.ms)

    def rows(self) -> tuple[AnovaRow, ...]:
        items, raters, error = self.items, self.raters, self.error
        rows = [AnovaRow("items", items.ss, items.df, items.ms, *self.f_test(items))]
        if raters:
            rows.append(AnovaRow("raters", raters.ss, raters.df, raters.ms, *self.f_test(raters)))
        return (*rows, AnovaRow("error", error.ss, error.df, error.ms))


def _squares(values: Floats, total: float) -> float:
    result = float(values @ values)
    return result if result > RESIDUE * total else 0.0


def one_way(panel: Panel, score: Floats) -> Anova:
    """Analyse centred scores without regard to who gave them."""
    n, ratings, total = panel.n_items, len(score), float(score @ score)
    residual = panel.within_items(score)
    repeats = (ratings - float(panel.size @ panel.size) / ratings) / (n - 1)
    items = Source(_squares(score - residual, total), n - 1, repeats)
    return Anova(items, Source(_squares(residual, total), ratings - n), residual)


def two_way(panel: Panel, score: Floats, within: Floats, crossed: "Crossed | None") -> Anova:
    """Analyse centred scores; ``within`` is the one-way residual, ``crossed`` is for gaps."""
    n, k, ratings, total = panel.n_items, panel.n_raters, len(score), float(score @ score)
    rater_mean = panel.per_rater(score) / panel.workload
    effects = rater_mean if crossed is None else crossed.rater_effects(score)
    components = 1 if crossed is None else int(crossed.component.max()) + 1
    explained = effects[panel.rater]
    if crossed is not None:
        explained = panel.within_items(explained)
    residual = within - explained
    by_items = score - rater_mean[panel.rater] - residual

    def source(values: Floats, df: int, other_levels: int) -> Source:
        return Source(_squares(values, total), df, (ratings - other_levels) / df if df else np.inf)

    return Anova(
        items=source(by_items, n - components, k),
        raters=source(explained, k - components, n),
        error=Source(_squares(residual, total), ratings - n - k + components),
        residual=residual,
        rater_effects=effects,
    )
