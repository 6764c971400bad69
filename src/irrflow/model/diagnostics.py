"""What lies behind a coefficient: how categories were used and confused, and how raters differ."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class CategoryUse:
    category: str
    n_ratings: int
    n_items: int
    share: float


@dataclass(frozen=True, slots=True)
class Confusion:
    """How often two ratings of one item were these two categories.

    With two raters, ``first`` is the first rater's code. With more, pairs are unordered.
    """

    first: str
    second: str
    count: int


@dataclass(frozen=True, slots=True)
class RaterSummary:
    """A rater beside the others who rated the same items."""

    name: str
    n_ratings: int
    agreement: float | None = None
    use: tuple[float, ...] = ()
    mean: float | None = None
    sd: float | None = None
    difference: float | None = None
    correlation: float | None = None
    without: float | None = None
    only_value: str | None = None
    swapped: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class BiasTest:
    """``own`` and ``others`` are rates (code use), means (severity) or SDs (spread)."""

    aspect: Literal["code_use", "severity", "spread"]
    rater: str
    category: str | None
    own: float
    others: float
    z: float
    p: float
    p_holm: float
    flagged: bool


@dataclass(frozen=True, slots=True)
class CarelessRater:
    """``own`` is the mean disagreement of the pairs with this rater, and ``others`` of the rest.

    That is a share for codes, and a distance for scores. Several ``raters`` only ever rated together.
    """

    raters: tuple[str, ...]
    own: float
    others: float
    p: float


@dataclass(frozen=True, slots=True)
class AnovaRow:
    source: Literal["items", "raters", "error"]
    ss: float
    df: int
    ms: float
    F: float | None = None
    p: float | None = None
