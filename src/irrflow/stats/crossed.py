"""Linear algebra for items crossed with raters, where most cells may be empty."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from irrflow.model.ratings import Floats, Ints
from irrflow.stats.arrays import renumbered, sums
from irrflow.stats.panel import Panel

Solve = Callable[[Floats], Floats]

# A dense factorisation of this size takes about a second; a fit needs some fifty.
LARGEST_DENSE = 5000
# Below this many links per level the graph is close to a tree and its factor stays sparse.
SPARSE_LINKS = 3


class Factor:
    """The levels of one factor, sorted into patterns by how many cells of each kind they have.

    Cells of one kind have one variance, so all levels of a pattern share their algebra.
    """

    def __init__(self, level: Ints, count: Ints, kind: Ints | None = None) -> None:
        self.level, self.count = level, count
        self.kind = np.zeros_like(level) if kind is None else kind
        self.n_kinds = int(self.kind.max()) + 1
        self.cell = level * self.n_kinds + self.kind
        counts = sums(self.cell, None, len(count) * self.n_kinds).reshape(-1, self.n_kinds)
        self.pattern = np.zeros_like(count)
        for own in counts.T.astype(np.intp):
            base = int(own.max()) + 1
            keys = self.pattern * base + own
            self.pattern = renumbered(keys)[1]
        self.frequency = np.bincount(self.pattern)
        self.patterns = np.zeros((len(self.frequency), self.n_kinds))
        self.patterns[self.pattern] = counts


class Crossed:
    """The two factors, with the one that has more levels absorbed.

    What remains is one square matrix over the levels of the smaller, "kept" factor. A bundle
    is all the cells of one pattern, kind and kept level.
    """

    def __init__(self, panel: Panel, kind: Ints | None = None) -> None:
        self.keeps_raters = panel.n_raters <= panel.n_items
        sides = (panel.item, panel.size), (panel.rater, panel.workload)
        absorbed, (self.kept, self.kept_count) = sides if self.keeps_raters else sides[::-1]
        self.absorbed = factor = Factor(*absorbed, kind)
        self.n_kept = len(self.kept_count)
        bundles, self.bundle = renumbered(
            (factor.pattern[factor.level] * factor.n_kinds + factor.kind) * self.n_kept + self.kept,
            factor.patterns.size * self.n_kept,
        )
        place, self.bundle_kept = np.divmod(bundles, self.n_kept)
        self.bundle_pattern, self.bundle_kind = np.divmod(place, factor.n_kinds)
        self.incidence = sparse.csr_array(
            (np.ones(len(self.kept)), (factor.level, self.bundle)),
            shape=(len(factor.count), len(bundles)),
        )

    @cached_property
    def _links(self) -> tuple[Ints, sparse.csr_array]:
        """Where two kept levels meet, and how often for each pattern and pair of kinds."""
        met = sparse.coo_array(self.incidence.T @ self.incidence)
        n_kinds, (first, second) = self.absorbed.n_kinds, met.coords
        positions, row = renumbered(
            self.bundle_kept[first] * self.n_kept + self.bundle_kept[second]
        )
        column = (self.bundle_pattern * n_kinds + self.bundle_kind)[first] * n_kinds
        shape = (len(positions), self.absorbed.patterns.size * n_kinds)
        return positions, sparse.csr_array(
            (met.data, (row, column + self.bundle_kind[second])), shape
        )

    def _matrix(self, entries: Floats) -> sparse.csc_array:
        positions, n = self._links[0], self.n_kept
        starts = np.searchsorted(positions, np.arange(n + 1) * n)
        return sparse.csc_array((entries, positions % n, starts), shape=(n, n))

    @cached_property
    def _is_sparse(self) -> bool:
        return self.n_kept > 300 and len(self._links[0]) < (1 + SPARSE_LINKS) * self.n_kept

    @property
    def is_tractable(self) -> bool:
        return self.n_kept <= LARGEST_DENSE or self._is_sparse

    @cached_property
    def component(self) -> Ints:
        graph = self._matrix(np.ones(len(self._links[0])))
        return csgraph.connected_components(graph, directed=False)[1].astype(np.intp)

    def factorise(self, diagonal: Floats, shrinkage: Floats) -> tuple[float, Solve]:
        """Return the log determinant and a solver of diag(diagonal) − Σ shrinkage·links.

        ``shrinkage`` is patterns × kinds × kinds.
        """
        positions, counts = self._links
        linked = counts @ -shrinkage.ravel()
        if self._is_sparse:
            matrix = sparse.csc_array(sparse.diags_array(diagonal) + self._matrix(linked))
            lu = splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
            return float(np.log(np.abs(lu.U.diagonal())).sum()), lu.solve
        dense = np.zeros((self.n_kept, self.n_kept))
        dense.ravel()[positions] = linked
        dense.ravel()[:: self.n_kept + 1] += diagonal
        factor = linalg.cho_factor(dense.T, overwrite_a=True, check_finite=False)
        log_determinant = 2 * float(np.log(np.diag(factor[0])).sum())
        return log_determinant, lambda right: linalg.cho_solve(factor, right, check_finite=False)

    def rater_effects(self, score: Floats) -> Floats:
        """Return the raters' least-squares effects, adjusted for the items that each rated."""
        factor = self.absorbed
        absorbed_mean = sums(factor.level, score, len(factor.count)) / factor.count
        diagonal = self.kept_count.astype(float)
        # Effects are known only up to a constant in each connected set; pin one level of each.
        diagonal[np.unique(self.component, return_index=True)[1]] += 1
        shrinkage = np.repeat(1 / factor.patterns.sum(axis=1), factor.n_kinds**2)
        _, solve = self.factorise(diagonal, shrinkage)
        kept = solve(sums(self.kept, score - absorbed_mean[factor.level], self.n_kept))
        component_size = np.bincount(self.component)
        kept -= (sums(self.component, kept, len(component_size)) / component_size)[self.component]
        if self.keeps_raters:
            return kept
        return absorbed_mean - (self.incidence @ kept[self.bundle_kept]) / factor.count
