"""The settings of a study, and the part of them that each stage depends on."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, model_validator

from irrflow.settings.analysis import Analysis, Criteria, Estimation, Inference, Weighting
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.cycle import Certification, Consensus, DriftSettings, Sample
from irrflow.settings.fields import Group, Settings, Texts, flag_of, setting
from irrflow.settings.measures import Measure
from irrflow.settings.models import ModelFacts
from irrflow.settings.reading import ReadOptions
from irrflow.settings.report import Facts, Report, ReportSettings

Part = TypeVar("Part", bound=Settings)
Place = tuple[str, ...]

_KEY_OF_FLAG = {
    flag_of(key, field)[2:].replace("-", "_"): key
    for key, field in ReadOptions.model_fields.items()
} | {"file": "files"}


def standard_key(key: str) -> str:
    """Accept a setting as its command-line option spells it too."""
    bare = key.strip().lower().replace("-", "_")
    return _KEY_OF_FLAG.get(bare, bare)


def _as_mapping(value: object) -> object:
    names = [value] if isinstance(value, str) else value
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return {name: {} for name in names} if is_names and isinstance(names, list) else value


class _AnySpelling(Settings):
    @model_validator(mode="before")
    @classmethod
    def _standard_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = {standard_key(key): value for key, value in given.items()}
        if len(keys) < len(given):
            raise ValueError("has one setting twice, under two spellings")
        return keys


class Variable(Weighting, Criteria, Estimation, VariableOptions, _AnySpelling):
    label: str | None = setting("The variable's name in the report.")
    formerly: Texts = setting("The variable's earlier names, on sheets already filled in.", [])


class Config(ModelFacts, Inference, Criteria, Estimation, ReadOptions, _AnySpelling):
    """An irrflow study. Paths are relative to the study folder."""

    format: int = setting("The version of this file's format.", 1, ge=1, le=1)
    files: Texts = setting("The coders' exports: files, folders or patterns with *.", [])
    variables: Annotated[dict[str, Variable], BeforeValidator(_as_mapping)] = setting(  # type: ignore[assignment]
        "The variables to read. In a config, the codebook.",
        {},
        Group.COMMON,
        "COL",
        flag="--variable",
    )
    measures: dict[str, Measure] = setting(
        "Scores derived from the variables, such as 'total=sum(a, b, c) reverse b' or "
        "'helping=share(helped=yes) per child'.",
        {},
        Group.DESIGN,
        "NAME=FORMULA",
        flag="--measure",
    )
    sample: Sample = setting("The reliability subset.", Sample.model_construct())
    study: Facts = setting(
        "The study's nouns, and facts that data cannot show.", Facts.model_construct()
    )
    report: Report = setting("The form of the report.", Report.model_construct())
    certification: Certification = setting(
        "How trainees are certified.", Certification.model_construct()
    )
    consensus: Consensus = setting("How disagreements are settled.", Consensus.model_construct())
    drift: DriftSettings = setting("Agreement over time.", DriftSettings.model_construct())

    @model_validator(mode="after")
    def _a_key_for_drift_needs_periods(self) -> Self:
        if self.drift.key and not self.drift.by:
            raise ValueError("has a key for drift, but no column of dates or rounds (drift.by)")
        return self

    @model_validator(mode="after")
    def _clusters_need_default_intervals(self) -> Self:
        is_nested = self.cluster or any(one.per for one in self.measures.values())
        if is_nested and self.intervals == "conventional":
            raise ValueError(
                "asks for conventional intervals, which cannot allow for items within participants (cluster, or a measure's per)"
            )
        return self

    def reading(self) -> ReadOptions:
        fields: dict[str, Any] = dict.fromkeys(ReadOptions.model_fields, True)
        fields["variables"] = {"__all__": set(VariableOptions.model_fields)}
        options = ReadOptions.model_validate(self.model_dump(include=fields, exclude_unset=True))
        per = next((one.per for one in self.measures.values() if one.per), None)
        return options.updated(
            cluster=self.cluster or per,
            group_by=None if self.group_by == self.occasion else self.group_by,
            period=self.drift.by,
        )

    def _of_variable(self, kind: type[Part], variable: str) -> Part:
        """A variable's own settings go before those for all variables."""
        keys = set(kind.model_fields)
        settings = self.measures.get(variable) or self.variables.get(variable) or Variable()
        own = settings.model_dump(include=keys, exclude_none=True)
        shared = self.model_dump(include=keys)
        if variable in self.measures:  # its scale is not that of the variables
            shared.pop("tolerance", None)
            if not (self.coefficient or "").startswith("icc"):
                shared.pop("coefficient", None)
        if "icc_form" in own:
            shared.pop("coefficient", None)
        return kind.model_validate(shared | own)

    def analysis(self, variable: str) -> Analysis:
        return self._of_variable(Analysis, variable)

    def criteria(self, variable: str) -> Criteria:
        return self._of_variable(Criteria, variable)

    def reporting(self) -> ReportSettings:
        known = {
            **self.model_dump(include={"confidence", "model_details", "group_by"}),
            **self.study.model_dump(),
            **self.report.model_dump(),
            "random": self.sample.random,
            "rule_is_set": bool({"minimum", "percent"} & self.sample.model_fields_set),
            "separate_ids": self.certification.separate_ids,
            "labels": {
                name: own.label
                for named in (self.variables, self.measures)
                for name, own in named.items()
                if own.label
            },
        }
        return ReportSettings(
            **{key: known[key] for key in ReportSettings.model_fields if key in known}
        )


SECTIONS: dict[str, type[BaseModel]] = {
    key: field.annotation
    for key, field in Config.model_fields.items()
    if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)
}
# The config itself and each section, by where it stands.
MODELS: dict[Place, type[BaseModel]] = {(): Config} | {(key,): one for key, one in SECTIONS.items()}
