"""How far apart two categories are: the disagreement weights δ of the kappa family."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from irrflow.model.ratings import Floats, Ints
from irrflow.stats.arrays import pairs_within, ratio, sums
from irrflow.stats.tally import Tally


class Distance(ABC):
    @abstractmethod
    def between(self, first: Ints, second: Ints) -> Floats:
        """Return δ for each pair of codes."""

    def pair_sums(self, tally: Tally) -> Floats:
        """Return each row's sum of δ over ordered pairs of its ratings."""
        total = np.zeros(len(tally.weight))
        for left, right in pairs_within(tally.row):
            apart = self.between(tally.code[left], tally.code[right])
            total += sums(
                tally.row[left], tally.count[left] * tally.count[right] * apart, len(total)
            )
        return 2 * total

    def disagreement(self, tally: Tally) -> Floats:
        return self.pair_sums(tally) / (tally.size * (tally.size - 1))


class Metric(Distance):
    @abstractmethod
    def expected(self, shares: Floats) -> Floats:
        """Return δ·shares along the last axis: each code's distance from a random rating."""

    def among(self, codes: Ints) -> tuple[Floats, float]:
        """Return each of these codes' mean δ from the others, and the mean δ² of their pairs."""
        apart, n = self.between(codes[:, None], codes), len(codes)
        return apart.sum(axis=1) / (n - 1), float((apart**2).sum()) / (n * (n - 1))

    def mean_square(self, first: Floats, second: Floats) -> float:
        """Return the mean δ² of two ratings, drawn at random with these shares."""
        rows, columns = np.flatnonzero(first), np.flatnonzero(second)
        return float(first[rows] @ self.between(rows[:, None], columns) ** 2 @ second[columns])


class Nominal(Metric):
    def between(self, first: Ints, second: Ints) -> Floats:
        return np.not_equal(first, second).astype(float)

    def pair_sums(self, tally: Tally) -> Floats:
        return tally.size**2 - tally.per_row(tally.count**2)

    def expected(self, shares: Floats) -> Floats:
        return shares.sum(axis=-1, keepdims=True) - shares

    def among(self, codes: Ints) -> tuple[Floats, float]:
        apart = (len(codes) - np.bincount(codes)[codes]) / (len(codes) - 1)
        return apart, float(apart.mean())

    def mean_square(self, first: Floats, second: Floats) -> float:
        return float(first @ self.expected(second))


@dataclass(frozen=True, eq=False)
class Weights(Metric):
    delta: Floats

    @classmethod
    def linear(cls, n_codes: int) -> "Weights":
        position = np.linspace(0, 1, n_codes)
        return cls(np.abs(position[:, None] - position))

    @classmethod
    def of_steps(cls, steps: Floats, power: int) -> "Weights":
        """A category whose step is NaN stands beside the scale, as far from any other as can be."""
        apart = np.abs(steps[:, None] - steps) / max(np.isfinite(steps).sum() - 1, 1)
        return cls(np.nan_to_num(apart**power, nan=1) * (1 - np.eye(len(steps))))

    def between(self, first: Ints, second: Ints) -> Floats:
        return self.delta[first, second]

    def expected(self, shares: Floats) -> Floats:
        return shares @ self.delta


@dataclass(frozen=True, eq=False)
class Squared(Metric):
    """Squared differences, from moments, so that continuous scores cost linear time."""

    points: Floats

    @classmethod
    def spanning(cls, points: Floats) -> "Squared":
        """Scale rising points so that the two ends of the scale are 1 apart."""
        return cls((points - points[len(points) // 2]) / (np.ptp(points) or 1))

    def between(self, first: Ints, second: Ints) -> Floats:
        return (self.points[first] - self.points[second]) ** 2

    def pair_sums(self, tally: Tally) -> Floats:
        deviation = self.points[tally.code] - tally.row_means(self.points)[tally.row]
        unanimous = tally.count == tally.size[tally.row]
        deviation[unanimous] = 0  # or rounding residue would pass for disagreement
        return 2 * tally.size * tally.per_row(tally.count * deviation**2)

    def expected(self, shares: Floats) -> Floats:
        total = shares.sum(axis=-1, keepdims=True)
        deviation = self.points - ratio((shares @ self.points)[..., None], total)
        squares = deviation**2
        return total * squares + (shares * squares).sum(axis=-1, keepdims=True)


class Ranks:
    """Krippendorff's ordinal metric: squared differences of mid-ranks, so it follows the data."""

    @staticmethod
    def at(shares: Floats) -> Squared:
        return Squared(np.cumsum(shares, axis=-1) - shares / 2)


@dataclass(frozen=True, eq=False)
class Ratio(Metric):
    """Krippendorff's ratio metric ((a − b)/(a + b))², for distinct points of 0 or more."""

    points: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        a, b = self.points[first], self.points[second]
        return ratio(a - b, a + b) ** 2

    def expected(self, shares: Floats) -> Floats:
        # 1/(a + b)² is the integral of t·exp(−t(a + b)), which separates a from b. The
        # trapezoid rule in log t is exact to about 1e-13 and avoids a value-by-value table.
        positive = self.points > 0
        result = np.full(len(shares), shares[positive].sum())
        if not positive.any():
            return result
        points, mass = self.points[positive] / self.points.max(), shares[positive]
        total = np.full(len(points), shares[~positive].sum())
        step = 0.25
        rates = np.exp(np.arange(-17, np.log(20 / points.min()), step))
        for batch in np.array_split(rates, min(len(rates), 1 + len(points) // 100)):
            decay = np.exp(-batch[:, None] * points)
            total += step * batch**2 @ (decay * Squared(points).expected(mass * decay))
        result[positive] = total
        return result


@dataclass(frozen=True, eq=False)
class Beyond(Distance):
    """1 for two points further apart than a tolerance, else 0."""

    points: Floats
    tolerance: float

    def between(self, first: Ints, second: Ints) -> Floats:
        gap = np.abs(self.points[first] - self.points[second])
        residue = 1e-9 * self.tolerance + 1e-15 * np.abs(self.points[first])
        return (gap > self.tolerance + residue).astype(float)
