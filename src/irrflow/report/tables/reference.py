"""Tables of the coders against a reference standard."""

from collections.abc import Iterable, Iterator

from irrflow.model.results import VariableResult
from irrflow.model.validation import of_coders
from irrflow.notation.bands import BENCHMARKS
from irrflow.notation.statistics import STATISTICS
from irrflow.report import intervals, sentences
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable
from irrflow.report.english import capital, singular
from irrflow.report.style import symbol
from irrflow.report.tables.parts import Row, sections, table, with_interval, without_empty_columns
from irrflow.report.text import DASH, Text, joined, rich

LIMITS = ("bland_altman_bias", "bland_altman_lower", "bland_altman_upper")
SCORES = ("sensitivity", "specificity", "ppv", "npv", "f1")
MOST_MISTAKES = 5


def statistic_names(
    context: ReportContext, statistics: Iterable[str], known: Iterable[str] = ()
) -> list[Text]:
    """A statistic that the Method has already introduced needs no source or model again."""
    known = {*known, *(result.primary or "" for result in context.compared)}
    return [
        statistic_name(statistic) if statistic in known else _name(context, statistic)
        for statistic in dict.fromkeys(statistics)
    ]


def _name(context: ReportContext, statistic: str) -> Text:
    about = STATISTICS[statistic]
    if sentences.is_icc(statistic):
        return context.say("reference.icc", model=sentences.icc_model(context.say, statistic))
    return rich("{} {}", about.name, context.cite(about.source)) if about.source else about.name


def statistic_name(statistic: str) -> str:
    name = STATISTICS[statistic].name
    return f"the {name}" if sentences.is_icc(statistic) else name


def definitions(statistics: Iterable[str]) -> Text:
    names = {
        one: "intraclass correlation" if sentences.is_icc(one) else STATISTICS[one].name
        for one in statistics
    }
    return joined((rich("{} = {}", symbol(one), name) for one, name in names.items()), "; ")


def _rater_head(context: ReportContext) -> str:
    return capital(singular(context.raters))


def agreement(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in of_coders(result.against_reference):
            yield [
                context.team[one.rater],
                f"{one.n_items:,}",
                symbol(one.primary),
                *context.style.cells(one.headline, one.standard),
                capital((one.headline and one.headline.band) or DASH),
                *(with_interval(context, one.find(name)) for name in ("accuracy", "macro_f1")),
            ]

    header = [_rater_head(context), "Items", "Statistic", "Estimate", context.ci_head]
    header += ["Interpretation", "Accuracy (%)", "Macro F1"]
    scored = [one for result in context.variables for one in of_coders(result.against_reference)]
    works = {BENCHMARKS[one.benchmark].source for one in scored if one.benchmark}
    return table(
        context,
        "against_reference",
        *without_empty_columns(header, sections(context, rows)),
        symbols=definitions(one.primary for one in scored),
        categories=any(one.counts for one in scored),
        methods=intervals.methods(context, (one.headline for one in scored)),
        sources=context.cite.each(works),
    )


def limits(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in () if result.categories else of_coders(result.against_reference):
            found = map(one.find, LIMITS)
            yield [context.team[one.rater], *(with_interval(context, part) for part in found)]

    header = [_rater_head(context), "Mean difference", "Lower limit", "Upper limit"]
    return table(context, "reference_limits", header, sections(context, rows))


def groups(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for coder in of_coders(result.against_reference):
            for one in coder.groups:
                bias = None if result.categories else one.find("bland_altman_bias")
                yield [
                    context.team[coder.rater],
                    one.group,
                    f"{one.n_items:,}",
                    symbol(coder.primary),
                    with_interval(context, one.estimates[0], coder.standard),
                    with_interval(context, one.find("accuracy")),
                    with_interval(context, bias),
                ]

    header = [_rater_head(context), "Group", "Items", "Statistic", "Estimate", "Accuracy (%)"]
    found = without_empty_columns([*header, "Mean difference"], sections(context, rows))
    return table(context, "reference_groups", *found, (0, 1))


def categories(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in of_coders(result.against_reference):
            for count in one.counts:
                if count.in_reference or count.given:
                    yield [
                        context.team[one.rater],
                        count.category,
                        f"{count.in_reference:,}",
                        *(
                            with_interval(context, one.find(name, count.category))
                            for name in SCORES
                        ),
                    ]

    header: list[Text] = [_rater_head(context), "Category", rich("<i>n</i>")]
    header += ["Sensitivity (%)", "Specificity (%)", "PPV (%)", "NPV (%)", "F1"]
    is_clustered = any(one.study_design.participant or one.unit for one in context.variables)
    found = sections(context, rows)
    return table(context, "reference_categories", header, found, (0, 1), clustered=is_clustered)


def mistakes(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in result.against_reference:
            for mistake in one.mistakes[:MOST_MISTAKES]:
                given = mistake.given or "(outside the codebook)"
                yield [context.team[one.rater], mistake.wanted, given, f"{mistake.count:,}"]

    header = ["Rater", "Reference", "Given", "Items"]
    return table(context, "reference_mistakes", header, sections(context, rows), (0, 1, 2))
