"""The coding cycle around the estimate: certification, draws, drift and consensus.

Attempt and Draw are stored in a study's records, so their fields may be added to but never changed.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

Outcome = Literal["pass", "fail", "incomplete"]
ScoringMethod = Literal["kappa", "icc", "exact", "tolerance"]
SettlingRule = Literal["majority", "primary", "adjudicator", "mean"]
Status = Literal[
    "certified", "partly expired", "expired", "in training", "out of attempts", "master"
]
TRAINING = "left out as a training item"
RECORD_FORMAT = 1
FINAL_FILES = ("results/final_data.csv", "results/final_data_wide.csv", "results/final_data.sav")


@dataclass(frozen=True, slots=True)
class CodeScore:
    category: str
    in_key: int
    given: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True, slots=True)
class Miss:
    """``given`` is None for a skipped item."""

    item: str
    key: str
    given: str | None


@dataclass(frozen=True, slots=True)
class VariableScore:
    """``n_sources`` counts the recordings or documents, where the items are parts of those.

    ``fingerprint`` stands for the trainee's and the key's ratings, however they were saved.
    """

    name: str
    statistic: str
    mark: float
    n_items: int
    n_skipped: int
    estimate: float | None
    ci: tuple[float, float] | None
    verdict: Outcome
    reason: str
    leniency: float | None = None
    codes: tuple[CodeScore, ...] = ()
    confusions: tuple[tuple[str, str, int], ...] = ()
    misses: tuple[Miss, ...] = ()
    n_sources: int | None = None
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
class Scorecard:
    coder: str
    verdict: Outcome
    reason: str
    variables: tuple[VariableScore, ...]
    overall: float | None = None
    overall_mark: float | None = None
    by_lower_limit: bool = False
    confidence: float = 0.95

    def in_brief(self) -> "Scorecard":
        brief = (replace(one, misses=(), codes=(), confusions=()) for one in self.variables)
        return replace(self, variables=tuple(brief))

    @property
    def fingerprints(self) -> set[str]:
        return {one.fingerprint for one in self.variables}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256("".join(sorted(self.fingerprints)).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Attempt:
    """``answers`` holds (the key's, the trainee's) by variable and item, for those answered.

    ``master`` is who made the key, where the key itself says so.
    """

    format: int
    date: str
    scorecard: Scorecard
    codebook: str
    inputs: dict[str, str]
    items: tuple[str, ...]
    answers: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    master: str | None = None

    def known_answers(self, score: VariableScore) -> dict[str, tuple[str, str]]:
        """A record without ``answers`` still holds those that were wrong."""
        missed = {one.item: (one.key, one.given) for one in score.misses if one.given}
        return self.answers.get(score.name, missed)


@dataclass(frozen=True, slots=True)
class Standing:
    """``certified_on``, ``valid_until`` and ``scorecard`` are those of the latest certificate.

    The master made the key, and needs none.

    ``variables`` gives each certified variable's last valid day, if it has one, and ``lapsed``
    names those for which that day is past. ``criteria`` are the passes on which the variables
    rest, without the coder's name or answers.
    """

    coder: str
    status: Status
    attempts: int
    streak: int
    certified_on: str | None = None
    valid_until: str | None = None
    scorecard: Scorecard | None = None
    variables: dict[str, str | None] = field(default_factory=dict)
    lapsed: tuple[str, ...] = ()
    criteria: tuple[Scorecard, ...] = ()
    attempts_left: int | None = None

    def covers(self, variable: str) -> bool:
        return variable.casefold() in map(str.casefold, self.variables)

    def expired_on(self, variable: str) -> str | None:
        """A variable that was never tested stands or falls with the latest certificate."""
        if not self.covers(variable):
            return self.valid_until if self.status == "expired" else None
        own = (name for name in self.lapsed if name.casefold() == variable.casefold())
        return next((self.variables[name] for name in own), None)


@dataclass(frozen=True, slots=True)
class Assignment:
    item: str
    coders: tuple[str, ...]
    shown: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Draw:
    """``frame`` holds the items that were new at this draw.

    Where whole values of the column ``by`` were drawn, ``participants`` has that of each item
    of the frame. A handover gives the open items of those who ``left`` to others, and "again"
    gives coders items of their own to code once more; neither has a frame. ``team`` are those
    who could be given items, and ``sheets`` has the file name of each who was.
    ``number`` is that of the record's file, and is filled in on loading. ``minimum`` and
    ``percent`` are the rule by which the subset was drawn.
    """

    format: int
    date: str
    seed: int
    method: Literal["simple", "stratified", "within"]
    column: str | None
    frame: tuple[str, ...]
    drawn: tuple[Assignment, ...]
    variables: tuple[str, ...]
    purpose: Literal["reliability", "handover", "again"] = "reliability"
    by: str | None = None
    participants: tuple[str, ...] = ()
    team: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    sheets: dict[str, str] = field(default_factory=dict)
    number: int = 0
    minimum: int | None = None
    percent: float | None = None

    @property
    def coders(self) -> list[str]:
        """Those who were given items."""
        return sorted({coder for one in self.drawn for coder in one.coders})


def of_the_subset(draws: Iterable[Draw]) -> list[Draw]:
    """Leave out the draws that only hand items over or have them coded again."""
    return [one for one in draws if one.purpose == "reliability"]


@dataclass(frozen=True, slots=True)
class DrawSummary:
    method: Literal["simple", "stratified", "within", "mixed"]
    column: str | None
    seeds: tuple[int, ...]
    n_drawn: int
    n_outside: int
    uncoded: tuple[str, ...]
    by: str | None = None
    n_participants: int = 0
    n_participants_drawn: int = 0


@dataclass(frozen=True, slots=True)
class TrendPoint:
    """``value`` is the share of agreement or, for ordered variables, the mean distance."""

    rater: str
    period: str
    against: Literal["peers", "key"]
    n_ratings: int
    value: float


@dataclass(frozen=True, slots=True)
class Drift:
    raters: tuple[str, ...]
    against: Literal["peers", "key"]
    periods: tuple[str, ...]
    before: float
    after: float
    p: float
    items: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Settlement:
    """``n_settled`` is those ``n_decided`` on a sheet, and those settled by each rule.

    ``n_unused`` counts, by the variable on the sheet, typed decisions that no longer hold.
    Settling ``has_begun`` once there is a sheet, or a rule has settled something.
    """

    n_disagreements: int
    n_settled: int
    n_decided: int = 0
    n_by_rule: dict[SettlingRule, int] = field(default_factory=dict)
    n_unused: dict[str, int] = field(default_factory=dict)
    has_begun: bool = True
    adjudicator_is_coder: bool = False


@dataclass(frozen=True, slots=True)
class Cycle:
    roster: tuple[Standing, ...] = ()
    passes_needed: int = 1
    settlement: Settlement | None = None
