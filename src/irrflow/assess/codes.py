"""Variables with several codes per item: each code as present or absent."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from irrflow.model.diagnostics import CategoryUse
from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Bools, Ints
from irrflow.stats.alpha import alpha
from irrflow.stats.categories import UNUSED, category_estimates
from irrflow.stats.metrics import Nominal
from irrflow.stats.panel import Panel

MOST_ANCHORS = 30


def present_or_absent(panel: Panel, membership: Bools) -> Iterator[Panel]:
    for holds in membership.T:
        yield replace(panel, value=holds[panel.value].astype(np.intp), n_categories=2)


def commonest_sets(panel: Panel) -> Ints:
    """Return the sets that pseudo-items take, since all pairs of sets would be too many."""
    use = panel.tally.per_code(panel.tally.weight)
    return np.argsort(-use, kind="stable")[: max(min(np.count_nonzero(use), MOST_ANCHORS), 2)]


def code_estimates(
    panel: Panel, membership: Bools, confidence: float
) -> Iterator[tuple[Estimate, ...]]:
    """Yield each code's kappa, positive agreement and alpha."""
    for binary in present_or_absent(panel, membership):
        *_, found = category_estimates(binary, confidence, family_size=membership.shape[1])
        is_unused = found[0].undefined == UNUSED
        yield (
            found
            if is_unused
            else (
                *found,
                alpha(binary, Nominal()).estimate("krippendorff_alpha_nominal", confidence),
            )
        )


def code_frequencies(
    panel: Panel, membership: Bools, codes: tuple[str, ...]
) -> tuple[CategoryUse, ...]:
    found = []
    for code, binary in zip(codes, present_or_absent(panel, membership), strict=True):
        tally = binary.tally
        n_ratings, n_items = (
            float(tally.per_code(tally.weight)[1]),
            float(tally.weight[tally.row[tally.code == 1]].sum()),
        )
        found.append(
            CategoryUse(code, round(n_ratings), round(n_items), n_ratings / tally.n_ratings)
        )
    return tuple(found)
