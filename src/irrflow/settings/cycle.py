"""The settings for planning, the subset, certification, drift and consensus."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from irrflow.model.cycle import ScoringMethod, SettlingRule
from irrflow.settings.fields import Group, Settings, Texts, Word, setting

Rules = Annotated[
    list[Word[SettlingRule]], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
]


class Plan(Settings):
    """A question for ``irrflow plan``. It is no part of a study's config."""

    statistic: Word[Literal["kappa", "icc"]] = setting("The coefficient.", "kappa", Group.COMMON)
    expected: float = setting(
        "The reliability you expect.", 0.8, Group.COMMON, "X", ge=0.01, le=0.99
    )
    width: float | None = setting(
        "The full width wanted for the interval.", None, Group.COMMON, "X", ge=0.005, le=1
    )
    exceeds: float | None = setting(
        "The standard that the lower limit should clear.", None, Group.COMMON, "X", ge=0, le=0.98
    )
    power: float = setting("The chance of clearing it.", 0.8, Group.COMMON, "X", ge=0.5, le=0.99)
    raters: int = setting("The ratings of each item.", 2, Group.COMMON, "N", ge=2, le=1000)
    prevalence: list[float] = setting(
        "The categories' shares. The rest is one more category.", [], Group.COMMON, "SHARE"
    )
    confidence: float = setting("The confidence level.", 0.95, Group.COMMON, "X", ge=0.5, le=0.999)
    per_participant: float | None = setting(
        "The items of each participant or recording, to plan whole ones. "
        "In a study that draws them, by default its mean.",
        None,
        Group.COMMON,
        "N",
        ge=1,
        le=1e6,
    )
    correlation: float = setting(
        "How alike the agreement on one participant's items is, from 0 to 1.",
        0.1,
        Group.COMMON,
        "X",
        ge=0,
        le=1,
    )


class Sample(Settings):
    total: int | None = setting("The number of items in the whole study.", None, Group.SAMPLE, ge=1)
    items: str | None = setting(
        "A file that lists every item of the study.", None, Group.SAMPLE, is_path=True
    )
    minimum: int = setting("The fewest items to double-code.", 30, Group.SAMPLE, "N", ge=1)
    percent: float = setting(
        "The percentage of items to double-code.", 20, Group.SAMPLE, "X", ge=0, le=100
    )
    seed: int = setting("The same seed gives the same draw.", 1, Group.SAMPLE, "N")
    random: bool = setting("The double-coded items were chosen at random.", False, Group.SAMPLE)
    by: str | None = setting(
        "Draw whole participants or recordings; by default those of cluster. 'none' draws items.",
        None,
        Group.SAMPLE,
        "COL",
    )
    stratify: str | None = setting(
        "Draw in proportion from each value of this column.", None, Group.SAMPLE, "COL"
    )
    within: str | None = setting(
        "Draw the percentage from each participant, or from each coder.",
        None,
        Group.SAMPLE,
        "COL|coder",
    )
    coders: Texts = setting(
        "The second coders; by default the team.", [], Group.SAMPLE, "NAME", flag="--coder"
    )
    per_item: int | None = setting(
        "How many of them rate each item.", None, Group.SAMPLE, "N", ge=1
    )
    show: Texts = setting(
        "The columns to show on the coding sheets, such as the text.", [], Group.SAMPLE, "COL"
    )
    left: Texts = setting(
        "The coders who have left. Their open items go to the others.", [], Group.SAMPLE, "NAME"
    )

    @model_validator(mode="after")
    def _has_one_way_to_draw(self) -> Self:
        if self.stratify and self.within:
            raise ValueError("has both stratify and within, which are two ways to draw")
        return self


class PassCriterion(Settings):
    measure: Word[ScoringMethod] | None = setting(
        "kappa, icc, exact or tolerance; by default the level's coefficient.",
        None,
        Group.CERTIFICATION,
        "NAME",
    )
    mark: float | None = setting(
        "The pass mark of a variable; by default its standard.",
        None,
        Group.CERTIFICATION,
        "X",
        flag="--threshold",
        ge=0,
        le=1,
    )
    tolerance: float | None = setting(
        "Scores this close to the key count as agreeing.", None, Group.CERTIFICATION, ge=0
    )


class Certification(PassCriterion):
    variables: dict[str, PassCriterion] = setting(
        "A measure, mark or tolerance for single variables.", {}
    )
    overall: float | None = setting(
        "The mark for the mean over variables; their own marks are then floors.",
        None,
        Group.CERTIFICATION,
        ge=0,
        le=1,
    )
    min_items: int = setting("The fewest items in an attempt.", 30, Group.CERTIFICATION, "N", ge=2)
    lower_limit: bool = setting(
        "Pass only if the interval's lower limit meets the mark.", False, Group.CERTIFICATION
    )
    passes: int = setting("The consecutive passes needed.", 1, Group.CERTIFICATION, ge=1)
    attempts: int | None = setting("The most attempts allowed.", None, Group.CERTIFICATION, ge=1)
    valid_days: int | None = setting(
        "How many days a certificate lasts.", None, Group.CERTIFICATION, ge=1, le=36500
    )
    as_of: date | None = setting(
        "The day on which the report judges expiry, if not today.", None, Group.CERTIFICATION
    )
    codebook: str | None = setting(
        "The codebook's version; by default a digest of it.", None, Group.CERTIFICATION
    )
    master: Texts = setting(
        "Those who made the key. They may code the study without a certificate.",
        [],
        Group.CERTIFICATION,
        "NAME",
    )
    separate_ids: bool = setting(
        "Training items are others than study items with the same id.", False, Group.CERTIFICATION
    )
    same_ids: bool = setting(
        "A study item with a training item's id is that item, and is left out.",
        False,
        Group.CERTIFICATION,
    )

    def overridden(self, changes: dict[str, Any]) -> Self:
        """Apply a command's options, which go before the settings of single variables too."""
        own = dict.fromkeys(changes.keys() & PassCriterion.model_fields.keys())
        variables = {name: one.updated(**own) for name, one in self.variables.items()}
        return self.updated(**changes, variables=variables)


class DriftSettings(Settings):
    by: str | None = setting("The date, batch or round column.", None, Group.DRIFT)
    key: str | None = setting(
        "A file with the master's ratings of some study items.", None, Group.DRIFT, is_path=True
    )
    dates: Word[Literal["day-first", "month-first"]] | None = setting(
        "How to read 01/02/2027.", None, Group.DRIFT
    )
    order: Texts = setting("The periods in time order, where they are words.", [], Group.DRIFT)


class Consensus(Settings):
    rule: Rules = setting(
        "Settle by majority, primary, adjudicator or mean; several are tried in order.",
        [],
        Group.CONSENSUS,
        "RULE",
    )
    variables: dict[str, Rules] = setting("Other rules for single variables; [] for none.", {})
    primary: str | None = setting(
        "The coder whose rating counts; by default each item's first coder.",
        None,
        Group.CONSENSUS,
        "NAME",
    )
    adjudicator: str | None = setting(
        "The rater whose rating settles a disagreement.", None, Group.CONSENSUS, "NAME"
    )
    show: Texts = setting(
        "The columns to show on the consensus sheet, such as the text.", [], Group.CONSENSUS, "COL"
    )

    @model_validator(mode="after")
    def _names_its_adjudicator(self) -> Self:
        rules = (rule for own in (self.rule, *self.variables.values()) for rule in own)
        if "adjudicator" in rules and not self.adjudicator:
            raise ValueError("has the rule adjudicator, but no adjudicator's name")
        return self

    def rules(self, variable: str) -> list[SettlingRule]:
        """Naming a person, and no rule, asks for that person's ratings."""
        named: list[SettlingRule] = ["adjudicator"] if self.adjudicator else []
        named += ["primary"] if self.primary else []
        return self.variables.get(variable, self.rule or named)
