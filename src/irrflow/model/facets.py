"""Facets beyond item and rater: the parts of a measure, occasions and groups."""

from dataclasses import dataclass, field
from typing import Literal

from irrflow.model.estimate import Estimate

Operation = Literal["sum", "mean", "count", "share"]
INCOMPLETE = "totals left out, as a part was missing"


@dataclass(frozen=True, slots=True)
class MeasurePart:
    """How one variable enters a measure.

    ``points`` gives each label's score, and is empty for a variable of scores. ``counted`` are
    the labels that a count or share looks for. A reversed part runs from the high end of
    ``reversed_on`` to the low; that scale is ``assumed`` where it was taken from the ratings.
    """

    variable: str
    points: dict[str, float] = field(default_factory=dict)
    counted: tuple[str, ...] = ()
    by_position: bool = False
    reversed_on: tuple[float, float] | None = None
    assumed: bool = False


@dataclass(frozen=True, slots=True)
class Derivation:
    """How a measure is made. With ``per``, its items are that column's participants."""

    operation: Operation
    parts: tuple[MeasurePart, ...]
    per: str | None = None
    items_per_participant: tuple[int, int] | None = None

    @property
    def is_average(self) -> bool:
        return self.operation in ("mean", "share")


@dataclass(frozen=True, slots=True)
class GroupResult:
    group: str
    n_items: int
    n_raters: int
    estimates: tuple[Estimate, ...]


@dataclass(frozen=True, slots=True)
class OccasionResult:
    """Agreement between raters on one occasion. The headline statistic comes first."""

    occasion: str
    n_items: int
    n_raters: int
    estimates: tuple[Estimate, ...]


@dataclass(frozen=True, slots=True)
class IntraRater:
    """One rater's agreement with their own other readings. The leading statistic comes first."""

    rater: str
    n_items: int
    n_occasions: int
    estimates: tuple[Estimate, ...]
    standard: float | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    """G and Φ of a score that is the mean over this many raters and parts."""

    n_raters: int
    n_parts: int
    n_items: int
    estimates: tuple[Estimate, ...]


@dataclass(frozen=True, slots=True)
class Needed:
    """The fewest raters with the present parts, and the fewest parts with one rater, at which
    ``statistic`` meets the standard. None where no number would.

    ``error_shares`` divide up the absolute error of one rater's score among the components.
    """

    statistic: str
    raters: int | None
    parts: int | None
    error_shares: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Difference:
    """The headline statistic in the first group or occasion, minus that in the second.

    ``n_shared`` counts the items, or participants, that the two have in common. Where the groups
    are classes of raters, ``across`` is the mean agreement of a rater from each.
    """

    between: tuple[str, str]
    of: Literal["groups", "occasions", "models"]
    n_items: int
    n_shared: int
    estimates: tuple[Estimate, ...]
    across: Estimate | None = None

    @property
    def p(self) -> float | None:
        """Holm's p where a variable has several comparisons."""
        own = self.estimates[0]
        return own.p if own.p_corrected is None else own.p_corrected

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < 1 - self.estimates[0].confidence


def find(estimates: tuple[Estimate, ...], statistic: str) -> Estimate | None:
    return next((one for one in estimates if one.statistic == statistic), None)


def value_of(estimates: tuple[Estimate, ...], statistic: str) -> float | None:
    found = find(estimates, statistic)
    return found.estimate if found else None
