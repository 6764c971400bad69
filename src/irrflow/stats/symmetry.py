"""Whether two raters use the categories at the same rates."""

from math import comb

import numpy as np
import scipy

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Bools, Floats
from irrflow.stats.arrays import renumbered
from irrflow.stats.tally import Crosstab

NO_DISAGREEMENT = "the two raters never disagreed"
# With more, the cells are too thin for a chi-square, and the time grows with the cube.
MOST_DISPUTED = 100
MOST_COUNTED = 200
TOO_MANY = f"the two raters disagreed over more than {MOST_DISPUTED} categories"


def stuart_maxwell(crosstab: Crosstab) -> Estimate:
    """Test marginal homogeneity (Stuart, 1955), with the covariance's rank as df."""
    n, differ = round(crosstab.count.sum()), crosstab.first != crosstab.second
    disputed, codes = renumbered(np.append(crosstab.first[differ], crosstab.second[differ]))
    if not 0 < len(disputed) <= MOST_DISPUTED:
        reason = TOO_MANY if len(disputed) else NO_DISAGREEMENT
        return Estimate("stuart_maxwell", undefined=reason, n_items=n)
    first, second = codes.reshape(2, -1)
    table = Crosstab(first, second, crosstab.count[differ], len(disputed)).table
    difference, mixed = table.sum(axis=1) - table.sum(axis=0), table + table.T
    covariance = np.diag(mixed.sum(axis=0)) - mixed
    solution, _, rank, _ = np.linalg.lstsq(covariance, difference, rcond=1e-12)
    chi_square = max(float(difference @ solution), 0.0)
    p = float(scipy.special.chdtrc(rank, chi_square))
    return Estimate("stuart_maxwell", chi_square, n_items=n, p=p, df=(int(rank),))


def mcnemar(table: Floats) -> Estimate:
    """Test a 2 × 2 table (McNemar, 1947); ``p`` has no continuity correction."""
    n, one_way, other_way = round(table.sum()), round(table[0, 1]), round(table[1, 0])
    mixed, excess = one_way + other_way, abs(one_way - other_way)
    if not mixed:
        return Estimate("mcnemar", undefined=NO_DISAGREEMENT, n_items=n)
    return Estimate(
        "mcnemar",
        excess**2 / mixed,
        n_items=n,
        df=(1,),
        p=float(scipy.special.chdtrc(1, excess**2 / mixed)),
        p_corrected=float(scipy.special.chdtrc(1, max(excess - 1, 0) ** 2 / mixed)),
        p_exact=min(1.0, 2 * float(scipy.special.bdtr(min(one_way, other_way), mixed, 0.5))),
    )


def byrt_indices(table: Floats) -> tuple[Estimate, Estimate]:
    """Return the sizes of the prevalence and bias indices (Byrt et al., 1993).

    Their signs would only say which category and which rater happen to come first.
    """
    n = round(table.sum())
    return (
        Estimate("prevalence_index", float(abs(table[0, 0] - table[1, 1])) / n, n_items=n),
        Estimate("bias_index", float(abs(table[0, 1] - table[1, 0])) / n, n_items=n),
    )


def chance_of_as_many(own: Bools, others: Bools) -> float:
    """Test whether ``own`` is more often true, by Fisher's exact test on the first few of each."""
    own, others = own[:MOST_COUNTED], others[:MOST_COUNTED]
    n_own, n_others, n_true = len(own), len(others), int(own.sum() + others.sum())
    ways = (comb(n_own, k) * comb(n_others, n_true - k) for k in range(own.sum(), n_true + 1))
    return sum(ways) / comb(n_own + n_others, n_true)
