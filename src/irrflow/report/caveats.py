"""The findings as a paper reports them, without names, ids or advice.

The words are in templates/prose/caveats.toml.
"""

from collections import defaultdict

from markupsafe import Markup

from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import rater_caveats, selection, sentences
from irrflow.report.context import MOST_NAMED, ReportContext
from irrflow.report.text import Text, in_quotes, joined

MOST_SPELLED_OUT = 2
FEW_ITEMS = 30
WIDE_INTERVAL = 0.2
_ASSUMPTIONS = (
    "restricted_range",
    "non_normal_errors",
    "constant_rater",
    "reversed_codes",
    "out_of_step",
)


class Caveats:
    """What templates/prose/method.html has as ``caveats``."""

    def __init__(self, context: ReportContext) -> None:
        self.context, self.say, self.style = context, context.say, context.style
        self.judged = [one for one in context.compared if one.verdict != "undefined"]

    def standards(self) -> Text:
        say, judged = self.say, self.judged
        if not judged:
            return ""
        missed = [result for result in judged if result.verdict == "missed"]
        by_family: defaultdict[str, set[str]] = defaultdict(set)
        for result in missed or judged:
            family = STATISTICS[result.primary or ""].family
            by_family[family].add(self.style.mark(result.standard or 0))
        marks = set().union(*by_family.values())
        if len(marks) == 1:
            standard = say("standard.one", mark=min(marks))
        elif all(len(own) == 1 and f"standard.{name}" in say for name, own in by_family.items()):
            each = [say(f"standard.{name}", mark=min(own)) for name, own in by_family.items()]
            standard = say("standard.by_family", marks=each)
        else:
            standard = say("standard.various")
        others = any(
            one.models or one.against_reference or one.intra_rater for one in self.context.variables
        )
        said = {"standard": standard, "beside_others": others}
        if len(self.context.compared) == 1:
            return say("standard.lone", missed=bool(missed), **said)
        if not missed:
            return say("standard.all_met", **said)
        if len(missed) == len(judged):
            return say("standard.none_met", **said)
        return say("standard.some_missed", variables=self.context.named(missed), **said)

    def categories(self) -> Markup:
        """Name the weakest categories and cut points of each strength, and count the rest."""
        graded: defaultdict[str, list[tuple[float, Text, bool]]] = defaultdict(list)
        marks = set()
        for result in self.context.compared:
            for finding in selection.actionable(result):
                is_cut = finding.topic == "cut_point"
                kappa = result.find(
                    "cut_point_kappa" if is_cut else "category_kappa", finding.category
                )
                if finding.kind == "low_category" and kappa and kappa.estimate is not None:
                    named = self.say(
                        "category.named",
                        category=sentences.cut_point(
                            self.say, result, finding.category, quoted=True
                        )
                        if is_cut
                        else in_quotes(finding.category),
                        variable=self.context.named([result]),
                        kappa=self.style.against(kappa.estimate, result.category_standard),
                    )
                    grade = "common" if finding.topic == "common" else finding.strength
                    graded[grade].append((kappa.estimate, named, is_cut))
                    marks.add(self.style.mark(result.category_standard or 0))
        mark = min(marks) if len(marks) == 1 else self.say("standard.various")
        said = []
        for grade in ("clear", "suggestive", "too_few", "common"):
            names = [named for _, named, _ in sorted(graded[grade])]
            if not names:
                continue
            cuts = {is_cut for *_, is_cut in graded[grade]}
            kind = "both" if len(cuts) > 1 else "cuts" if cuts.pop() else "codes"
            is_many = len(names) > MOST_NAMED
            said.append(
                self.say(
                    f"category.{grade}" + "_many" * is_many,
                    mark=mark,
                    n=len(names),
                    noun=self.say(f"category.{kind}", n=len(names)),
                    names=names[:MOST_SPELLED_OUT] if is_many else names,
                )
            )
        return joined(said)

    def prevalence(self) -> Text:
        skewed = [result for result, _ in self.context.findings("prevalence_paradox")]
        if len(skewed) != 1:
            return (
                self.say("prevalence.several", variables=self.context.named(skewed))
                if skewed
                else ""
            )
        commonest = max(skewed[0].category_use, key=lambda use: use.share)
        return self.say(
            "prevalence.one",
            category=commonest.category,
            share=numbers.percent(commonest.share),
            variable=self.context.named(skewed),
        )

    def bias(self) -> Text:
        return rater_caveats.in_text(self.context)

    def assumptions(self) -> Markup:
        """Normal errors matter only where an ICC is reported."""
        said = []
        for topic in _ASSUMPTIONS:
            found = [
                result
                for result, _ in self.context.findings("assumption", topic)
                if topic != "non_normal_errors" or sentences.is_icc(result.primary)
            ]
            if found:
                said.append(self.say(f"assumption.{topic}", variables=self.context.named(found)))
        return joined(said)

    def sample_size(self) -> Text:
        """The size rule is a lab's convention, so a paper has it only where the lab set it."""
        context, sample = self.context, self.context.study.sample
        few = [
            result
            for result in self.judged
            if result.n_sampled < FEW_ITEMS
            and (limits := result.headline and result.headline.ci)
            and limits[1] - limits[0] >= WIDE_INTERVAL
        ]
        said: list[Text] = []
        if few:
            is_all = len(few) == len(context.compared)
            said.append(
                self.say(
                    "sample.few", n=len(few), variables="" if is_all else self.context.named(few)
                )
            )
        if sample and sample.n_total and context.settings.rule_is_set and context.compared:
            said.append(
                self.say(
                    "sample.rule",
                    short=bool(sample.shortfall),
                    minimum=sample.minimum,
                    percent=numbers.plain(sample.percent),
                    of_people=bool(sample.n_model_only),
                )
            )
        return joined(said)
