"""The study's own words, and who is called what."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from irrflow.model.estimate import Finding
from irrflow.model.results import StudyResult, VariableResult
from irrflow.report.citations import cite
from irrflow.report.english import Noun, coder_alias, noun_of_column, singular, some
from irrflow.report.style import Style
from irrflow.report.text import Text
from irrflow.report.wording import Wording
from irrflow.settings.report import ReportSettings

# Beyond this many, tables give each variable fewer rows.
MANY_VARIABLES = 12
MOST_NAMED = 3


class Team(dict[str, str]):
    """Each rater's name as shown, by their real name. A newcomer gets the next alias."""

    def __init__(self, *, aliased: bool) -> None:
        super().__init__()
        self.aliased, self._n_aliases = aliased, 0

    def __missing__(self, name: str) -> str:
        self[name] = coder_alias(self._n_aliases) if self.aliased else name
        self._n_aliases += 1
        return self[name]


class ReportContext:
    """Everything that a sentence or a table needs. The manuscript's is ``anonymous``.

    ``compared`` are the variables with a headline, which compares the coders with each other.
    ``pooled`` is the kappa over several variables, if the manuscript is to give it.
    """

    def __init__(
        self,
        study: StudyResult,
        settings: ReportSettings,
        *,
        anonymous: bool,
        overrides: Path | None = None,
    ) -> None:
        self.study, self.settings = study, settings
        self.is_for_lab, self.anonymous = not anonymous, anonymous or settings.anonymous
        self.variables = study.variables
        self.compared = [
            result for result in self.variables if result.headline and not result.within_raters
        ]
        self.style, self.cite = Style(settings.style), cite
        self.unit = self.variables[0].unit
        self.raters, self.items = settings.raters, settings.items
        if self.unit and settings.items == ReportSettings.model_fields["items"].default:
            self.items = f"{self.unit.source}s"
        self.item = settings.item or singular(self.items)
        self.several = len(self.variables) > 1
        self.is_large = len(self.variables) > MANY_VARIABLES
        self.has_slots = any(result.study_design.has_slots for result in self.variables)
        levels = (one.confidence for result in self.variables for one in result.estimates)
        self.level = f"{100 * next(levels, settings.confidence):g}%"
        self.ci_head = f"{self.level} CI"
        sample, pooled = study.sample, study.pooled
        self.is_all_double_coded = bool(sample and sample.n_total == sample.n_double_coded)
        self.pooled = pooled if pooled and pooled.is_asked_for else None
        nouns = {
            "raters": self.raters,
            "rater": singular(self.raters),
            "items": self.items,
            "item": self.item,
            "participants": self.participant.many,
            "participant": self.participant.one,
            "level": self.level,
            "p": self.style.p,
            "two": self.style.numeral(2),
        }
        self.say = Wording(self.style, nouns, overrides)

    @cached_property
    def participant(self) -> Noun:
        """What holds the items: children, videos."""
        if named := self.settings.participants:
            return Noun(singular(named), named)
        columns = (result.study_design.participant for result in self.variables)
        draw = self.study.sample and self.study.sample.draw
        return noun_of_column(next(filter(None, columns), (draw and draw.by) or ""))

    @cached_property
    def coders(self) -> list[str]:
        """Those who share items with other coders."""
        return list(dict.fromkeys(rater.name for one in self.compared for rater in one.raters))

    @cached_property
    def team(self) -> Team:
        """A model is no person, and keeps its name."""
        # With anonymous settings, the names are aliases already.
        team = Team(aliased=self.anonymous and not self.settings.anonymous)
        for name in self.coders:
            team[name]
        for result in self.variables:
            for name, role in result.study_design.roles.items():
                team[name] = role.title() if team.aliased and role != "model" else name
        for result in self.variables:
            for again in result.intra_rater:
                team[again.rater]
            for scored in result.against_reference:
                team[scored.rater]
        return team

    @cached_property
    def models(self) -> dict[str, str]:
        """Each model's name as shown. Several prompts of one model keep their names in the data."""
        found = dict.fromkeys(one.model for result in self.variables for one in result.models)
        names = {model: self.settings.details_of(model).name for model in found}
        counts = Counter(names.values())
        return {one: name if name and counts[name] == 1 else one for one, name in names.items()}

    def together(self, raters: Iterable[str]) -> str:
        return " and ".join(self.team[name] for name in raters)

    def label(self, result: VariableResult) -> str:
        return self.settings.labels.get(result.name, result.name)

    def which(self, result: VariableResult) -> str:
        """The label, but nothing for a study's only variable, which needs no naming."""
        return self.label(result) if self.several else ""

    def named(self, results: Iterable[VariableResult]) -> Text:
        """Name a few variables and count the rest."""
        labels = list(dict.fromkeys(map(self.label, results)))
        return some(labels, MOST_NAMED, "variables", self.style.numeral) if self.several else ""

    def noun(self, result: VariableResult) -> Noun:
        """What the variable's ``n_items`` counts."""
        if result.measure and result.measure.per:
            return Noun(self.item, self.items) if self.unit else self.participant
        if result.unit:
            return Noun(result.unit.name, f"{result.unit.name}s")
        return Noun(self.item, self.items)

    def raters_for(self, count: int) -> str:
        return singular(self.raters) if count == 1 else self.raters

    def items_for(self, count: int) -> str:
        return self.item if count == 1 else self.items

    def findings(self, kind: str, topic: str | None = None) -> list[tuple[VariableResult, Finding]]:
        """Leave out variables whose "raters" are one coder's occasions."""
        return [
            (result, finding)
            for result in self.variables
            if not result.within_raters
            for finding in result.findings
            if finding.kind == kind and topic in (None, finding.topic)
        ]
