"""Items as rows of category counts, the input of the whole kappa family."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irrflow.model.ratings import Floats, Ints
from irrflow.stats.arrays import distinct, renumbered, sums


@dataclass(frozen=True, eq=False)
class Signed:
    """The same ratings one by one, for chance models that need to know who gave each."""

    row: Ints
    rater: Ints
    code: Ints
    n_raters: int


@dataclass(frozen=True, eq=False)
class Tally:
    """Row ``row[j]`` has ``count[j]`` ratings in category ``code[j]``; rows rise.

    A row stands for ``weight`` identical items, so a million items rated by two
    raters shrink to the cells of their table. ``grain`` is the mean length of a run of bins
    or characters, and so the least that one real disagreement would weigh.
    """

    row: Ints
    code: Ints
    count: Floats
    weight: Floats
    n_codes: int
    cluster: Ints | None = None
    signed: Signed | None = None
    grain: float = 1.0

    @classmethod
    def of(
        cls, signed: Signed, weight: Floats, n_codes: int, cluster: Ints | None, grain: float = 1.0
    ) -> "Tally":
        keys, counts = distinct(signed.row * n_codes + signed.code, len(weight) * n_codes)
        row = keys // n_codes
        return cls(
            row, keys - row * n_codes, counts.astype(float), weight, n_codes, cluster, signed, grain
        )

    def merged(self) -> "Tally":
        """Let one row stand for all with the same counts, at the price of who gave which."""
        base = int(self.size.max(initial=0)) + 1
        if self.cluster is not None or self.n_codes * math.log2(base) > 52:
            return self
        place = base ** np.arange(self.n_codes)
        keys = self.per_row(self.count * place[self.code]).astype(np.intp)
        kinds = distinct(keys, base**self.n_codes)[0]
        weight = sums(np.searchsorted(kinds, keys), self.weight, len(kinds))
        counts = kinds[:, None] // place % base
        row, code = np.nonzero(counts)
        return Tally(
            row, code, counts[row, code].astype(float), weight, self.n_codes, grain=self.grain
        )

    @cached_property
    def size(self) -> Floats:
        """The number of ratings in each row."""
        return self.per_row(self.count)

    @cached_property
    def n_items(self) -> int:
        return round(float(self.weight.sum()))

    @cached_property
    def n_ratings(self) -> float:
        return float(self.weight @ self.size)

    @cached_property
    def by_rater(self) -> tuple[Ints, Ints, Floats]:
        """Each rating's row, its cell in the table of raters × codes, and that table."""
        signed = self.signed
        if signed is None:
            raise TypeError("Cohen's and Conger's kappa need to know who gave each rating")
        cell = signed.rater * self.n_codes + signed.code
        used = sums(cell, self.weight[signed.row], signed.n_raters * self.n_codes)
        return signed.row, cell, used.reshape(signed.n_raters, -1)

    def per_row(self, per_cell: Floats) -> Floats:
        return sums(self.row, per_cell, len(self.weight))

    def per_code(self, row_weight: Floats) -> Floats:
        return sums(self.code, self.count * row_weight[self.row], self.n_codes)

    def row_means(self, per_code: Floats) -> Floats:
        return self.per_row(self.count * per_code[self.code]) / self.size


@dataclass(frozen=True, eq=False)
class Crosstab:
    """The filled cells of two raters' table, kept apart by cluster."""

    first: Ints
    second: Ints
    count: Floats
    n_codes: int
    cluster: Ints | None = None
    grain: float = 1.0

    @classmethod
    def of(
        cls,
        first: Ints,
        second: Ints,
        n_codes: int,
        cluster: Ints | None,
        weight: Floats | None = None,
        grain: float = 1.0,
    ) -> "Crosstab":
        cells = n_codes**2
        keys = first * n_codes
        keys += second
        if cluster is not None:
            keys += cluster * cells
        keys, place = renumbered(keys)
        clusters = None if cluster is None else keys // cells
        count = sums(place, weight, len(keys))
        return cls(keys % cells // n_codes, keys % n_codes, count, n_codes, clusters, grain)

    @cached_property
    def tally(self) -> Tally:
        rows = np.arange(len(self.count))
        signed = Signed(
            row=np.concatenate([rows, rows]),
            rater=np.repeat([0, 1], len(rows)),
            code=np.concatenate([self.first, self.second]),
            n_raters=2,
        )
        return Tally.of(signed, self.count, self.n_codes, self.cluster, self.grain)

    @cached_property
    def table(self) -> Floats:
        cells = sums(self.first * self.n_codes + self.second, self.count, self.n_codes**2)
        return cells.reshape(self.n_codes, self.n_codes)

    def against_rest(self, code: int) -> "Crosstab":
        first, second = ((side == code).astype(np.intp) for side in (self.first, self.second))
        return Crosstab(first, second, self.count, 2, self.cluster, self.grain)
