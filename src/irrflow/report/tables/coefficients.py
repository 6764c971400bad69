"""Tables for the methodologist: the intervals, the ANOVA, all six ICCs, and other coefficients."""

from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import display, numbers
from irrflow.notation.statistics import ICC_FORMS, MCGRAW_WONG, STATISTICS, icc_id
from irrflow.report import selection
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import capital
from irrflow.report.intervals import kind_of
from irrflow.report.sentences import is_icc
from irrflow.report.style import symbol
from irrflow.report.tables.parts import Row, sections, table
from irrflow.report.text import DASH, Text, rich


def _italic(*symbols: str) -> list[Text]:
    return [rich("<i>{}</i>", symbol) for symbol in symbols]


def _f(value: float | None) -> str:
    return DASH if value is None else numbers.number(value)


def _has_gaps(context: ReportContext) -> bool:
    return any(one.anova and selection.has_gaps(one) for one in context.variables)


def intervals(context: ReportContext) -> PrintedTable:
    rows = []
    for result in context.compared:
        if (one := result.headline) and one.ci:
            rows.append(
                [
                    context.label(result),
                    *context.style.labelled_cells(one, result.standard),
                    context.say(
                        f"interval_methods.{kind_of(one)}",
                        nested="clustered" in (one.ci_method or ""),
                    ),
                    context.style.cells(one, result.standard, "ci_conventional")[1],
                ]
            )
    header = ["Variable", "Coefficient", context.ci_head, "Method", "Conventional CI"]
    return table(context, "interval_methods", header, [Section(None, rows)], (0, 3))


def anova(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        places = numbers.score_places((result.sd or 0) ** 2)
        for row in result.anova:
            test = ["", ""] if row.source == "error" else [_f(row.F), context.style.p_cell(row.p)]
            yield [
                capital(row.source),
                numbers.number(row.ss, places),
                str(row.df),
                numbers.number(row.ms, places),
                *test,
            ]

    header = ["Source", *_italic("SS", "df", "MS", "F"), context.style.p_head]
    return table(context, "anova", header, sections(context, rows), gaps=_has_gaps(context))


def iccs(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for form in ICC_FORMS if result.anova else ():
            one = result[icc_id(form)]
            value, interval = context.style.cells(one, result.standard_for(one))
            others = [
                context.style.cells(one, result.standard_for(one), limits)[1]
                for limits in ("ci_conventional", "ci_new_raters")
            ]
            names = (
                symbol(one.statistic),
                Markup(MCGRAW_WONG[form].replace("k)", "<i>k</i>)")),
            )
            df = ", ".join(f"{df:.0f}" for df in one.df) if one.df else DASH
            yield [
                rich("{}, {}", *names),
                value,
                interval,
                others[0],
                others[1] if form[0] == "2" else "",
                _f(one.F),
                df,
                context.style.p_cell(one.p),
            ]

    found = sections(context, rows)
    header = [
        "Form",
        "ICC",
        context.ci_head,
        Markup("<i>F</i>-based CI"),
        "CI for new raters",
        *_italic("F", "df"),
        context.style.p_head,
    ]
    return table(context, "icc", header, found, gaps=_has_gaps(context))


def others(context: ReportContext) -> PrintedTable:
    def shown_for(result: VariableResult) -> list[Estimate]:
        found = [] if result.within_raters else selection.key_estimates(result)
        return found[: 4 if context.is_large else None]

    def rows(result: VariableResult) -> Iterator[Row]:
        for one in shown_for(result):
            about, standard = STATISTICS[one.statistic], result.standard_for(one)
            name: Text = symbol(one.statistic) if is_icc(one.statistic) else capital(about.name)
            if one.statistic == "agreement_within_tolerance":
                name = display.within_tolerance(result)
            yield [
                name,
                *context.style.cells(one, standard),
                context.style.cells(one, standard, "ci_conventional")[1],
                context.style.p_cell(one.p),
            ]

    found = sections(context, rows)
    shown = {one.statistic for result in context.variables for one in shown_for(result)}
    sources = {source for statistic in shown if (source := STATISTICS[statistic].source)}
    header = [
        "Statistic",
        "Estimate",
        context.ci_head,
        "Conventional CI",
        context.style.p_head,
    ]
    return table(
        context,
        "coefficients",
        header,
        found,
        differences="bland_altman_bias" in shown,
        sources=context.cite.each(sources),
    )
