"""Each category against the rest, and each cut point of a scale."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.stats import chance
from irrflow.stats.arrays import members, renumbered, sums
from irrflow.stats.kappa import Coefficient, cohen_kappa
from irrflow.stats.metrics import Nominal
from irrflow.stats.panel import Panel
from irrflow.stats.tally import Tally

UNUSED = "no rater used this category"


def category_estimates(
    panel: Panel, confidence: float, family_size: int = 0
) -> Iterator[tuple[Estimate, Estimate]]:
    """Yield each category's kappa (Cohen's for two raters, else Fleiss's) and specific agreement."""
    tally, k = panel.tally, panel.n_categories
    weight = tally.weight[tally.row] * tally.count
    agreeing = sums(tally.code, weight * (tally.count - 1), k)
    possible = sums(tally.code, weight * (tally.size[tally.row] - 1), k)
    of_the_pair = (panel.first_pair.against_rest(code).tally for code in range(k))
    tallies = of_the_pair if panel.is_pair else _binary_tallies(tally)
    n = tally.n_items
    for code, binary in enumerate(tallies):
        if not possible[code]:
            yield (
                Estimate("category_kappa", undefined=UNUSED, n_items=n),
                Estimate("specific_agreement", undefined=UNUSED, n_items=n),
            )
            continue
        kappa = (
            cohen_kappa(binary, Nominal())
            if panel.is_pair
            else Coefficient(binary, Nominal(), chance.pooled)
        )
        yield (
            kappa.estimate("category_kappa", confidence, family_size or (k if k > 2 else 1)),
            Estimate("specific_agreement", float(agreeing[code] / possible[code]), n_items=n),
        )


def _binary_tallies(tally: Tally) -> Iterator[Tally]:
    """Merge items that are alike for a category, so that many categories stay cheap."""
    size = tally.size.astype(np.intp)
    base = int(size.max()) + 1
    strata, stratum = renumbered(size if tally.cluster is None else tally.cluster * base + size)
    stratum_weight = sums(stratum, tally.weight, len(strata))
    for cells in members(tally.code, tally.n_codes):
        rows = tally.row[cells]
        kinds, kind = renumbered(stratum[rows] * base + tally.count[cells].astype(np.intp))
        with_code = sums(kind, tally.weight[rows], len(kinds))
        without = stratum_weight - sums(kinds // base, with_code, len(strata))
        origin = np.concatenate([strata[kinds // base], strata])
        marked = np.concatenate([kinds % base, np.zeros_like(strata)])
        counts = np.column_stack([origin % base - marked, marked])
        weight = np.concatenate([with_code, without])
        counts, origin, weight = counts[weight > 0], origin[weight > 0], weight[weight > 0]
        row, code = np.nonzero(counts)
        cluster = None if tally.cluster is None else origin // base
        yield Tally(
            row, code, counts[row, code].astype(float), weight, 2, cluster, grain=tally.grain
        )


def cut_point_estimates(panel: Panel, confidence: float) -> Iterator[tuple[Estimate]]:
    """Yield, for each step of a scale but the first, the kappa of "this step or higher"."""
    k = panel.n_categories
    for step in range(1, k):
        if panel.is_pair:
            table = panel.first_pair
            first, second = (
                (codes >= step).astype(np.intp) for codes in (table.first, table.second)
            )
            kappa = cohen_kappa(
                replace(table, first=first, second=second, n_codes=2).tally, Nominal()
            )
        else:
            tally = panel.tally
            above = tally.per_row(tally.count * (tally.code >= step))
            counts = np.column_stack([tally.size - above, above])
            row, code = np.nonzero(counts)
            binary = replace(
                tally, row=row, code=code, count=counts[row, code], n_codes=2, signed=None
            )
            kappa = Coefficient(binary, Nominal(), chance.pooled)
        yield (kappa.estimate("cut_point_kappa", confidence, k - 1),)
