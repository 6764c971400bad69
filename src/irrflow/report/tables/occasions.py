"""Agreement between and within raters in one table, and the error of scores in their own units."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.model.facets import IntraRater, find, value_of
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.bands import BENCHMARKS, DEFAULT_BENCHMARK
from irrflow.notation.statistics import STATISTICS
from irrflow.report import sentences
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable
from irrflow.report.style import symbol
from irrflow.report.tables.parts import Row, in_units, outcome, outcome_heads, sections, table
from irrflow.report.text import DASH, Text, rich

# With more rows than this within raters, the main table gives ranges, and an appendix each rater.
MOST_ROWS_WITHIN = 40
MOST_OCCASIONS = 6
_OF_ALL_RATINGS = ("icc_inter", "icc_intra")


def repeaters(result: VariableResult) -> list[IntraRater]:
    """Return the coders who rated items again. A model's runs are reported with the models."""
    return [one for one in result.intra_rater if result.study_design.role(one.rater) == "coder"]


def _is_long(context: ReportContext) -> bool:
    sizes = [len(repeaters(result)) for result in context.variables]
    return sum(sizes) > MOST_ROWS_WITHIN and max(sizes) > 1


def _header(context: ReportContext) -> list[Text]:
    return ["Comparison", "Items", *outcome_heads(context)]


def _row(
    context: ReportContext,
    result: VariableResult,
    stub: Text,
    estimates: tuple[Estimate, ...],
    standard: float | None,
) -> Row:
    leading = estimates[0]
    agreement = value_of(estimates, "percent_agreement") if result.categories else None
    return [stub, f"{leading.n_items:,}", *outcome(context, agreement, leading, standard)]


def _within(context: ReportContext, result: VariableResult, own: list[IntraRater]) -> Iterator[Row]:
    for one in own:
        stub = context.say("occasions.within", who=context.team[one.rater])
        yield _row(context, result, stub, one.estimates, one.standard)


def _range(context: ReportContext, own: list[IntraRater]) -> Row:
    values = [value for one in own if (value := one.estimates[0].estimate) is not None]
    ends = [context.style.coefficient(end(values)) for end in (min, max)] if values else [DASH]
    counts = (f"{end(one.n_items for one in own):,}" for end in (min, max))
    stub = context.say("occasions.range", n=len(own))
    return [stub, "–".join(dict.fromkeys(counts)), DASH, " to ".join(ends), DASH, DASH]


def headline_occasion(result: VariableResult) -> str | None:
    """Return the occasion whose row is the headline, as it is unless some first ratings came later."""
    headline, each = result.headline, result.by_occasion
    if not (headline and 1 < len(each) <= MOST_OCCASIONS):
        return None
    first = each[0].estimates[0]
    is_same = (first.estimate, first.n_items) == (headline.estimate, headline.n_items)
    return each[0].occasion if is_same else None


def between_and_within(context: ReportContext) -> PrintedTable:
    say, shown = context.say, list[Estimate]()

    def rows(result: VariableResult) -> Iterator[Row]:
        if not (own := repeaters(result)):
            return
        each = result.by_occasion
        between = [
            (say("occasions.on", occasion=one.occasion), one.estimates)
            for one in (each if 1 < len(each) <= MOST_OCCASIONS else ())
        ]
        if result.headline and not headline_occasion(result):
            between.insert(0, (say("occasions.first"), result.estimates))
        overall = [found for name in _OF_ALL_RATINGS if (found := result.find(name))]
        shown.extend(estimates[0] for _, estimates in between)
        shown.extend([*(one.estimates[0] for one in own), *overall])
        for stub, estimates in between:
            yield _row(context, result, stub, estimates, result.standard)
        yield from [_range(context, own)] if _is_long(context) else _within(context, result, own)
        for one in overall:
            yield _row(context, result, say(f"occasions.{one.statistic}"), (one,), result.standard)

    found = sections(context, rows)
    return table(
        context,
        "occasions",
        _header(context),
        found,
        between=bool(context.compared),
        symbols=_symbols(context, shown),
        model=any(one.statistic in _OF_ALL_RATINGS for one in shown),
        sources=context.cite.each(_sources(context)),
    )


def _symbols(context: ReportContext, shown: list[Estimate]) -> Markup:
    """Where one symbol has two meanings, the number of ratings of an item tells them apart."""
    meanings: dict[Text, list[Text]] = {}
    for statistic in dict.fromkeys(one.statistic for one in shown):
        if statistic in _OF_ALL_RATINGS:
            continue
        name: Text = STATISTICS[statistic].name
        if sentences.is_icc(statistic):
            model = sentences.icc_model(context.say, statistic)
            reml = {
                one.method != "anova" for one in shown if one.statistic == statistic and one.method
            }
            key = "occasions.icc_mixed" if len(reml) > 1 else "reliability.icc"
            name = context.say(key, model=model, reml=any(reml))
        meanings.setdefault(symbol(statistic), []).append(name)
    for names in meanings.values():
        if len(names) == 2 and sum(name.startswith("Cohen") for name in names) == 1:
            pair, more = sorted(names, key=lambda name: not name.startswith("Cohen"))
            names[:] = [context.say("occasions.by_number", pair=pair, more=more)]
    return Markup("; ").join(
        rich("{} = {}", sign, Markup(" or ").join(names)) for sign, names in meanings.items()
    )


def _sources(context: ReportContext) -> list[str]:
    """Where a variable's benchmark is its family's own, each other family has its own too."""
    benchmarks = set()
    for result in filter(repeaters, context.variables):
        primary = result.shown.primary
        is_own = primary and result.benchmark != DEFAULT_BENCHMARK[STATISTICS[primary].family]
        families = {STATISTICS[one.estimates[0].statistic].family for one in repeaters(result)}
        benchmarks |= set() if is_own else {DEFAULT_BENCHMARK[family] for family in families}
        benchmarks |= {result.benchmark} if result.benchmark else set()
    return [BENCHMARKS[name].source for name in benchmarks]


def each_rater(context: ReportContext) -> PrintedTable:
    is_long = _is_long(context)
    found = sections(context, lambda one: _within(context, one, repeaters(one)) if is_long else ())
    return table(context, "intra_rater", _header(context), found)


def error_places(result: VariableResult) -> int:
    """Return the decimals that a variable's errors have, in the table and the text alike."""
    sems = (value_of(one.estimates, "sem_within") or 0 for one in repeaters(result))
    return numbers.score_places(
        max(sems, default=0) or value_of(result.estimates, "sem_agreement") or 0
    )


def measurement_error(context: ReportContext) -> PrintedTable:
    cell = partial(in_units, context, around="({})" if context.style.is_ama else "[{}]")

    def rows(result: VariableResult) -> Iterator[Row]:
        own = [
            (one, sem) for one in repeaters(result) if (sem := find(one.estimates, "sem_within"))
        ]
        places = error_places(result)
        if own and (change := result.find("smallest_detectable_change")):
            between = (cell(one, places) for one in (result.find("sem_agreement"), change))
            yield [context.say("occasions.first"), *between, DASH]
        for one, sem in own:
            yield [
                context.say("occasions.within", who=context.team[one.rater]),
                cell(sem, places),
                cell(find(one.estimates, "repeatability"), places),
                cell(find(one.estimates, "within_subject_cv"), 1, 100),
            ]

    header = ["Comparison", "SEM", "SDC", "CV (%)"]
    return table(context, "measurement_error", header, sections(context, rows))
