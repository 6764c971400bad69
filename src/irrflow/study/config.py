"""The settings of a study, and the slice of them that each step depends on."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from irrflow.model.bands import BenchmarkName
from irrflow.model.flags import flag
from irrflow.model.settings import Analysis, Criteria
from irrflow.model.statistics import standard_icc_form
from irrflow.readers.options import Reading, Settings, Texts, VariableReading, Word, setting
from irrflow.report.settings import APPENDICES, Appendix
from irrflow.study.cycle.settings import Certification, Watching

_KEY_OF_FLAG = {flag(key)[2:].replace("-", "_"): key for key in Reading.model_fields} | {
    "file": "files"
}


def standard_key(key: str) -> str:
    """Accept a setting as its command-line option spells it too."""
    bare = key.strip().lower().replace("-", "_")
    return _KEY_OF_FLAG.get(bare, bare)


def _as_share(value: object) -> object:
    try:
        number = float(str(value).rstrip("% "))
    except ValueError:
        return value
    return number / 100 if number > 1 else number


def _as_mapping(value: object) -> object:
    names = [value] if isinstance(value, str) else value
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return {name: {} for name in names} if is_names and isinstance(names, list) else value


def _as_appendices(value: object) -> object:
    named = {"all": list(APPENDICES), "none": []}
    return named.get(value.lower(), [value]) if isinstance(value, str) else value


class Judging(Settings):
    """What can be set for all variables at once, or for one."""

    coefficient: Word[str] | None = setting("The headline, such as gwet_ac1, if not the design's.")
    icc_form: Annotated[str, AfterValidator(standard_icc_form)] | None = setting(
        "The ICC to lead with for ordered variables, such as '3,1'."
    )
    tolerance: float | None = setting("Scores this close count as agreeing.", ge=0)
    standard: float | None = setting(
        "The pass mark: .60 for kappa, .667 for alpha, .75 for an ICC.", ge=0, le=1
    )
    benchmark: Word[BenchmarkName] | None = setting("Whose verbal bands to use.")

    @model_validator(mode="before")
    @classmethod
    def _standard_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = {standard_key(key): value for key, value in given.items()}
        if len(keys) < len(given):
            raise ValueError("has one setting twice, under two spellings")
        return keys


class Variable(VariableReading, Judging):
    label: str | None = setting("The variable's name in the report.")
    weights: list[list[float]] | None = setting("Your own agreement weights, in category order.")


class Sample(Settings):
    total: int | None = setting("The number of items in the whole study.", ge=1)
    items: str | None = setting("A file that lists every item of the study.")
    minimum: int = setting("The fewest items to double-code.", 30, ge=1)
    percent: float = setting("The percentage of items to double-code.", 20, ge=0, le=100)
    seed: int = setting("The seed of the draw.", 1)
    random: bool = setting("The double-coded items were chosen at random.", False)


class Facts(Settings):
    title: str | None = setting("The title of the lab's report.")
    raters: str = setting("What to call the raters, in the plural.", "coders")
    items: str = setting("What to call the items, in the plural.", "items")
    item: str | None = setting("The singular of items, where it is irregular.")
    independent: bool = setting("The raters worked independently.", False)
    blind_to: str | None = setting("Ends the sentence 'The coders were unaware of ...'.")
    training: str | None = setting("A sentence on how the raters were trained.")
    disagreements: str | None = setting("Ends the sentence 'Disagreements were settled by ...'.")
    instrument: str | None = setting("The name of the codebook or scale.")
    simulated: bool = setting("The data are simulated, which the report then says.", False)


class Report(Settings):
    paper: Word[Literal["letter", "a4"]] = setting("The paper size.", "letter")
    appendices: Annotated[list[Word[Appendix]], BeforeValidator(_as_appendices)] = setting(
        "The appendices to print: a list, 'all' or 'none'.", list(APPENDICES)
    )
    anonymous: bool = setting("Say Coder A in the lab's files too.", False)


class Config(Reading, Judging):
    """An irrflow study. Paths are relative to the study folder."""

    format: int = setting("The version of this file's format.", 1, ge=1, le=1)
    files: Texts = setting("The coders' exports: files, folders or patterns with *.", [])
    variables: Annotated[dict[str, Variable], BeforeValidator(_as_mapping)] = setting(  # type: ignore[assignment]
        "The codebook: each variable by name.", {}
    )
    confidence: Annotated[float, BeforeValidator(_as_share)] = setting(
        "The confidence level.", 0.95, ge=0.5, lt=1
    )
    intervals: Word[Literal["default", "conventional"]] = setting(
        "Which intervals the report leads with.", "default"
    )
    sample: Sample = setting("The reliability subset.", Sample.model_construct())
    study: Facts = setting(
        "The study's nouns, and facts that data cannot show.", Facts.model_construct()
    )
    report: Report = setting("The form of the report.", Report.model_construct())

    certification: Certification = setting(
        "How trainees are certified.", Certification.model_construct()
    )
    drift: Watching = setting("Agreement over time.", Watching.model_construct())

    @model_validator(mode="after")
    def _drift_has_one_period_column(self) -> Self:
        if self.drift.key and not self.drift.by:
            raise ValueError("has drift.key but no drift.by, the column of dates or rounds")
        if self.drift.by and self.group_by not in (None, self.drift.by):
            raise ValueError(
                "has different columns for group_by and drift.by, but can group by only one"
            )
        return self

    @model_validator(mode="after")
    def _clusters_need_default_intervals(self) -> Self:
        if self.cluster and self.intervals == "conventional":
            raise ValueError(
                "asks for conventional intervals, which cannot allow for its cluster column"
            )
        return self

    def reading(self) -> dict[str, Any]:
        fields: dict[str, Any] = dict.fromkeys(Reading.model_fields, True)
        fields["variables"] = {"__all__": set(VariableReading.model_fields)}
        return self.model_dump(include=fields)

    def _judging(self, variable: str, key: str) -> Any:
        own = getattr(self.variables.get(variable), key, None)
        return getattr(self, key, None) if own is None else own

    def analysis(self, variable: str) -> Analysis:
        own, weights = self.variables.get(variable), self._judging(variable, "weights")
        own_form_only = own is not None and own.icc_form and not own.coefficient
        return Analysis(
            confidence=self.confidence,
            intervals=self.intervals,
            coefficient=None if own_form_only else self._judging(variable, "coefficient"),
            icc_form=self._judging(variable, "icc_form"),
            weights=weights and tuple(map(tuple, weights)),
            tolerance=self._judging(variable, "tolerance"),
        )

    def criteria(self, variable: str) -> Criteria:
        return Criteria(self._judging(variable, "standard"), self._judging(variable, "benchmark"))

    def tolerances(self) -> dict[str, float | None]:
        return {name: self._judging(name, "tolerance") for name in self.variables}

    def reporting(self) -> dict[str, Any]:
        labels = {name: own.label for name, own in self.variables.items() if own.label}
        return {
            **self.study.model_dump(),
            **self.report.model_dump(),
            "random": self.sample.random,
            "separate_ids": self.certification.separate_ids,
            "labels": labels,
        }
