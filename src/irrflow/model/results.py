"""What irrflow finds. These classes are the shape of ``reliability.json``."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from irrflow.model.cycle import Cycle, DrawSummary, Drift, TrendPoint
from irrflow.model.design import Design, Unit
from irrflow.model.diagnostics import (
    AnovaRow,
    BiasTest,
    CarelessRater,
    CategoryUse,
    Confusion,
    RaterSummary,
)
from irrflow.model.estimate import Estimate, Finding, Level, Note, Verdict
from irrflow.model.facets import (
    Decision,
    Derivation,
    Difference,
    GroupResult,
    IntraRater,
    Needed,
    OccasionResult,
)
from irrflow.model.validation import AgainstReference, ModelResult, of_coders
from irrflow.notation import display
from irrflow.notation.numbers import counted

if TYPE_CHECKING:
    import pandas as pd

Crossing = Literal["pair", "crossed", "sparse", "nested"]
FORMAT = 1


@dataclass(frozen=True, slots=True)
class VariableResult:
    """Everything about one variable. The counts are of items with two or more ratings.

    Where only the coders ``within_raters`` can be compared, each with themselves,
    ``over_occasions`` is the usual analysis with occasions in the place of raters.
    ``periods`` are in time order, where drift is watched. ``off_scale`` are the answers, such as
    N/A, that stand beside an ordinal scale.
    """

    name: str
    level: Level | None
    categories: tuple[str, ...] | None
    n_items: int
    n_raters: int
    n_ratings: int
    primary: str | None
    estimates: tuple[Estimate, ...]
    findings: tuple[Finding, ...] = ()
    design: Crossing = "pair"
    study_design: Design = field(default_factory=Design)
    primary_chosen_by: Literal["design", "user"] = "design"
    standard: float | None = None
    category_standard: float | None = None
    verdict: Verdict | None = None
    benchmark: str | None = None
    n_single: int = 0
    n_clusters: int | None = None
    unit: Unit | None = None
    ratings_per_item: tuple[int, int] = (2, 2)
    sd: float | None = None
    only_if: dict[str, tuple[str, ...]] = field(default_factory=dict)
    modal_share: float | None = None
    off_scale: tuple[str, ...] = ()
    scale_span: float | None = None
    tolerance: float | None = None
    category_use: tuple[CategoryUse, ...] = ()
    confusions: tuple[Confusion, ...] = ()
    raters: tuple[RaterSummary, ...] = ()
    bias_tests: tuple[BiasTest, ...] = ()
    careless: tuple[CarelessRater, ...] = ()
    kappas_without_careless: dict[str, float] = field(default_factory=dict)
    anova: tuple[AnovaRow, ...] = ()
    slips: tuple[str, ...] = ()
    groups: tuple[GroupResult, ...] = ()
    periods: tuple[str, ...] = ()
    trend: tuple[TrendPoint, ...] = ()
    drifts: tuple[Drift, ...] = ()
    untested_for_drift: tuple[str, ...] = ()
    measure: Derivation | None = None
    by_occasion: tuple[OccasionResult, ...] = ()
    intra_rater: tuple[IntraRater, ...] = ()
    components: dict[str, float] = field(default_factory=dict)
    decision_study: tuple[Decision, ...] = ()
    needed: Needed | None = None
    differences: tuple[Difference, ...] = ()
    within_raters: tuple[str, ...] = ()
    over_occasions: "VariableResult | None" = None
    against_reference: tuple[AgainstReference, ...] = ()
    models: tuple[ModelResult, ...] = ()
    notes: tuple[Note, ...] = ()
    readings: tuple["VariableResult", ...] = ()

    def find(self, statistic: str, category: str | None = None) -> Estimate | None:
        """Return the statistic for the whole team, which for two raters is their pair's."""
        for estimate in self.estimates:
            whole_team = estimate.pair is None or self.n_raters == 2
            if estimate.statistic == statistic and estimate.category == category and whole_team:
                return estimate
        return None

    def __getitem__(self, statistic: str) -> Estimate:
        if found := self.find(statistic):
            return found
        raise KeyError(statistic)

    @property
    def parts(self) -> list[tuple[str, tuple[Estimate, ...]]]:
        """The estimates that are not between all coders, each under what it is of."""
        return [
            *((f"group {one.group}", one.estimates) for one in self.groups),
            *((f"occasion {one.occasion}", one.estimates) for one in self.by_occasion),
            *((f"within {one.rater}", one.estimates) for one in self.intra_rater),
            *((" minus ".join(one.between), one.estimates) for one in self.differences),
            *(
                (f"{one.n_raters} raters, {one.n_parts} parts", one.estimates)
                for one in self.decision_study
            ),
            *(
                (f"{one.rater} against the reference", one.estimates)
                for one in self.against_reference
            ),
            *((f"model {one.model}", one.estimates) for one in self.models),
            *(
                (f"{one.rater} against the reference in {group.group}", group.estimates)
                for one in self.against_reference
                for group in one.groups
            ),
            *(
                (f"model {one.model} in {group.group}", group.estimates)
                for one in self.models
                for group in one.groups
            ),
        ]

    @property
    def misses_a_standard(self) -> bool:
        against = (one.verdict for one in of_coders(self.against_reference))
        return bool({self.verdict, *against} & {"missed", "undefined"})

    def to_frame(self) -> "pd.DataFrame":
        """Return one row per estimate. Where the design has further ``parts``, ``of`` names them."""
        has_design = any(
            (
                self.by_occasion,
                self.intra_rater,
                self.decision_study,
                self.against_reference,
                self.models,
            )
        )
        parts = [("", self.estimates), *(self.parts if has_design else ())]
        frame = display.as_frame([one for _, estimates in parts for one in estimates])
        names = [name for name, estimates in parts for _ in estimates]
        return frame.assign(of=names) if has_design else frame

    def _repr_html_(self) -> str:
        whole_team = [one for one in self.estimates if one.pair is None or self.n_raters == 2]
        leading = [(name, estimates[0]) for name, estimates in self.parts if estimates]
        notes = [one.message for one in self.findings]
        return display.as_html([*(("", one) for one in whole_team), *leading], self._summary, notes)

    def __repr__(self) -> str:
        if self.estimates or not self.parts:
            return f"<{self._summary}; {self.headline or 'no headline'}>"
        leading = (f"{name}: {estimates[0]!r}" for name, estimates in self.parts[:3] if estimates)
        return f"<{self.name} ({self.level}); {'; '.join(leading)}>"

    @property
    def _summary(self) -> str:
        size = f"{counted(self.n_items, 'item')}, {counted(self.n_raters, 'rater')}"
        return f"{self.name} ({self.level or 'level not stated'}): {size}"

    def standard_for(self, estimate: Estimate) -> float | None:
        if estimate.statistic in ("category_kappa", "cut_point_kappa"):
            return self.category_standard
        return self.standard if estimate.statistic == self.primary else None

    @property
    def is_pair(self) -> bool:
        """Whether the same two people gave all the ratings."""
        return self.n_raters == 2 and not self.study_design.has_slots

    @property
    def is_ordered(self) -> bool:
        return self.level not in ("nominal", "multi") and not self.off_scale

    @property
    def sampled_noun(self) -> str:
        """What ``n_sampled`` counts."""
        if self.measure and self.measure.per:
            return "participant"
        return self.unit.source if self.unit else "item"

    @property
    def n_sampled(self) -> int:
        """The items that the size rule counts: for spans and events, documents and recordings."""
        return (self.unit and self.n_clusters) or self.n_items

    @property
    def shown(self) -> "VariableResult":
        return self.over_occasions or self

    @property
    def headline(self) -> Estimate | None:
        return self.find(self.primary) if self.primary else None

    @property
    def most_confused(self) -> list[Confusion]:
        mixed = [cell for cell in self.confusions if cell.first != cell.second]
        return sorted(mixed, key=lambda cell: -cell.count)


@dataclass(frozen=True, slots=True)
class SourceAccount:
    """Where every row of one file or sheet went: ``used`` plus ``left_out`` is ``rows``."""

    file: str
    sheet: str | None
    sha256: str
    rows: int
    used: int
    left_out: tuple[Note, ...] = ()
    ignored_columns: dict[str, str] = field(default_factory=dict)
    tool: str | None = None
    assumed_encoding: str | None = None


@dataclass(frozen=True, slots=True)
class SampleCheck:
    """The double-coded items against the size rule. ``n_total`` is None where unknown."""

    n_double_coded: int
    n_total: int | None
    n_required: int | None
    minimum: int
    percent: float
    seed: int
    total_from: Literal["config", "item_list", "exports", "draw"] | None = None
    items_to_add: tuple[str, ...] = ()
    draw: DrawSummary | None = None
    n_model_only: int = 0

    @property
    def shortfall(self) -> int:
        return max((self.n_required or 0) - self.n_double_coded, 0)


@dataclass(frozen=True, slots=True)
class Pooled:
    """One kappa over several nominal variables. The manuscript gives it where it ``is_asked_for``."""

    variables: tuple[str, ...]
    estimate: Estimate
    is_asked_for: bool = False


@dataclass(frozen=True, slots=True)
class StudyResult:
    format: int
    variables: tuple[VariableResult, ...]
    sample: SampleCheck | None = None
    sources: tuple[SourceAccount, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    cycle: Cycle = field(default_factory=Cycle)
    pooled: Pooled | None = None
