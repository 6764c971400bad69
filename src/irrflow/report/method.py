"""The Method's parts, and the choice of statistic. The words are in templates/prose/method.toml."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from irrflow.model.results import VariableResult
from irrflow.notation.statistics import STATISTICS
from irrflow.report import intervals, outcomes, selection, sentences, who_rated
from irrflow.report.context import ReportContext
from irrflow.report.english import sentence
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.text import Text, in_quotes, joined
from irrflow.report.topic import Topic
from irrflow.report.units import unit_sentences

RECODED = "recoded to"


def _follows_from_design(result: VariableResult) -> bool:
    """Weights of the authors' own are a choice, for which the level is no reason."""
    return result.primary_chosen_by == "design" and not (result.primary or "").endswith("_custom")


class Method:
    """What templates/prose/method.html has as ``method``. ``printed`` are the appendices' labels."""

    def __init__(
        self,
        context: ReportContext,
        printed: dict[str, str] | None = None,
        topics: Sequence[Topic] = (),
    ) -> None:
        self.context, self.printed, self.topics = context, printed or {}, topics
        self.say, self.settings = context.say, context.settings

    def who_rated(self) -> Markup:
        more = (text for one in self.topics for text in one.raters(self.context))
        return joined([*who_rated.in_full(self.context), *more])

    def unit_of_analysis(self) -> Markup:
        return unit_sentences(self.context)

    def stated_facts(self) -> Markup:
        settings = self.settings
        return joined(
            [
                settings.training and sentence(settings.training),
                settings.codebook_changes and sentence(settings.codebook_changes),
                settings.blind_to and self.say("facts.blind", what=settings.blind_to.rstrip(". ")),
                self.say("facts.simulated") if settings.simulated else "",
            ]
        )

    def choice_of_statistic(self) -> Markup:
        more = (text for one in self.topics for text in one.statistics(self.context))
        own = [self._choice(), *self._treatments()] if self.context.compared else []
        return joined([*own, *more])

    def _treatments(self) -> Iterator[Text]:
        context, say = self.context, self.say
        if beside := [result for result in context.compared if result.off_scale]:
            answers = dict.fromkeys(in_quotes(label) for one in beside for label in one.off_scale)
            yield say("choice.off_scale", answers=list(answers), variables=context.named(beside))
        merged = [
            result
            for result in context.compared
            if any(note.text.startswith(RECODED) for note in result.notes)
        ]
        if merged and not self.settings.codebook_changes:
            yield say("choice.recoded", variables=context.named(merged))
        if self.settings.group_by and any(len(one.groups) > 1 for one in context.compared):
            yield say("choice.groups", column=self.settings.group_by.replace("_", " "))

    def _choice(self) -> Markup:
        say, compared = self.say, self.context.compared
        groups: defaultdict[Text, defaultdict[object, list[VariableResult]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for result in compared:
            groups[self._statistic(result)][result.primary].append(result)
        designs = {self._design(one) if _follows_from_design(one) else "" for one in compared}
        rated = who_rated.rated(self.context)
        is_one_design = (
            who_rated.have_one_team(compared) and len({one.n_items for one in rated}) == 1
        )
        design = designs.pop() if len(designs) == 1 and is_one_design else ""
        first = compared[0]
        if len(compared) == 1 and design and first.primary != "kendall_w":
            return say(
                "choice.one",
                variable=self.context.label(first),
                kind=say(f"level.a_{first.level}"),
                design=design,
                statistic=self._statistic(first),
            )
        uses = [
            say(
                "choice.use",
                statistic=statistic,
                variables=list(filter(None, map(self._named, parts.values()))),
            )
            for statistic, parts in groups.items()
        ]
        if len(uses) == 2 and any(" and " in use for use in uses):
            uses = [Markup(", and ").join(uses)]
        return say("choice.by_design" if design else "choice.several", design=design, uses=uses)

    def _named(self, results: list[VariableResult]) -> Text:
        say, context = self.say, self.context
        levels = {result.level for result in results}
        is_reason = len(levels) == 1 and all(map(_follows_from_design, results))
        is_reason = is_reason and results[0].primary != "kendall_w"
        level = say(f"level.{results[0].level}") if is_reason else ""
        if not context.several and not level:
            return ""
        if len(results) <= MOST_SPELLED_OUT:
            return say("choice.named", names=list(map(context.label, results)), kind=level)
        is_all = len(results) == len(context.variables)
        return say("choice.counted", all=is_all, n=len(results), kind=level)

    def _design(self, result: VariableResult) -> Text:
        say, noun = self.say, self.context.item
        if result.primary == "kendall_w":
            return say("design.ranked")
        if result.study_design.are_counted:
            return say("design.counted")
        if result.design == "nested":
            return say("design.nested", noun=noun)
        if result.design == "sparse" or result.study_design.has_slots:
            return say("design.varying", noun=noun)
        sample = self.context.study.sample
        has_others = bool(sample and sample.n_model_only)
        return say(
            "design.nearly" if selection.has_gaps(result) else "design.same",
            n=result.n_raters,
            noun=noun,
            subset=has_others or any(one.n_single for one in self.context.compared),
        )

    def _statistic(self, result: VariableResult) -> Text:
        say, context, primary = self.say, self.context, result.primary or ""
        about = STATISTICS[primary]
        if sentences.is_icc(primary):
            # The result's sentence names the model of a lone ICC, and Table 1's note that of any.
            return say("statistic.icc", source=context.cite.bare("mcgraw1996"))
        name, _, detail = about.name.removesuffix(")").partition(" (")
        owner, _, noun = name.partition("’s ")
        if primary == "kendall_w":
            return say("statistic.concordance")
        if about.source and noun:
            sources = {
                "year": context.cite.year(about.source),
                "source": context.cite(about.source),
            }
            name = say("statistic.owned", owner=owner, noun=noun, **sources)
        elif about.source:
            name = say("statistic.cited", name=name, source=context.cite(about.source))
        if "custom" in detail:
            return say("statistic.custom", name=name)
        if about.family == "alpha":
            is_implied = detail == "nominal" or (
                detail == result.level and context.several and _follows_from_design(result)
            )
            return name if is_implied else say("statistic.metric", name=name, metric=detail)
        return say("statistic.weighted", name=name, weights=detail)

    def headlines(self) -> Markup:
        return joined(outcomes.in_full(self.context))

    def further_results(self) -> Markup:
        return joined(text for one in self.topics for text in one.results(self.context))

    def results(self) -> Markup:
        return joined([self.headlines(), self.further_results()])

    def brief(self) -> Markup:
        context = self.context
        if not who_rated.rated(context):
            return joined(text for one in self.topics for text in one.brief(context))
        return joined([who_rated.opening(context, is_brief=True), outcomes.in_brief(context)])

    def heading(self) -> Markup:
        context = self.context
        has_repeats = any(
            result.within_raters
            or any(result.study_design.role(one.rater) == "coder" for one in result.intra_rater)
            for result in context.variables
        )
        if context.compared:
            return self.say("heading.both" if has_repeats else "heading.between")
        if has_repeats:
            return self.say("heading.within")
        return self.say("heading.model" if context.models else "heading.reference")

    def analysis(self) -> Markup:
        """The software and the intervals, in one sentence where an appendix has the recipe."""
        context, appendix = self.context, self.printed.get("intervals")
        if appendix is None or not intervals.kinds_of_headlines(context):
            return joined([self.intervals(), self.software()])
        return self.say(
            "closing.analysis",
            software=self._software,
            appendix=intervals.appendix_named(context, appendix),
            nested=intervals.nesting(context),
        )

    @property
    def _software(self) -> Markup:
        return self.say("closing.program", version=self.context.study.versions.get("irrflow"))

    def intervals(self) -> Markup:
        return intervals.in_method(self.context, self.printed.get("intervals"))

    def software(self) -> Markup:
        return self.say("closing.software", software=self._software)

    def appendices(self) -> Text:
        """Mention those that the sentence on intervals does not."""
        labels = list(dict.fromkeys(self.printed.values()))
        if list(self.printed)[-1:] == ["intervals"]:
            labels.pop()
        if len(labels) < 2:
            named = labels and intervals.appendix_named(self.context, labels[0])
            return self.say("closing.appendix", appendix=named) if labels else ""
        first, last = (label.split()[-1] for label in (labels[0], labels[-1]))
        return self.say("closing.appendices", first=first, last=last, two=len(labels) == 2)
