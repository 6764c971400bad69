"""Table 1, and the same headline for each group."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.model.facets import GroupResult
from irrflow.model.results import Pooled, VariableResult
from irrflow.notation import numbers
from irrflow.notation.bands import BENCHMARKS
from irrflow.notation.statistics import STATISTICS
from irrflow.report import selection, sentences
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import some
from irrflow.report.style import symbol
from irrflow.report.tables.parts import Row, outcome, outcome_heads, sections, table
from irrflow.report.text import Text, joined

MOST_NAMED = 4
_OWN_BANDS = ("cohen", "weighted", "fleiss", "conger", "pooled")


def _header(context: ReportContext, stub: str) -> list[Text]:
    raters = "Ratings per item" if context.has_slots else "Raters"
    return [stub, "Items", raters, *outcome_heads(context)]


def _row(
    context: ReportContext,
    stub: Text,
    counted: VariableResult | GroupResult,
    agreement: Estimate | None,
    headline: Estimate | None,
    standard: float | None,
) -> Row:
    raters = f"{counted.n_raters:,}"
    if context.has_slots and isinstance(counted, VariableResult):
        raters = "–".join(map(str, dict.fromkeys(counted.ratings_per_item)))
    cells = outcome(context, agreement.estimate if agreement else None, headline, standard)
    return [stub, f"{counted.n_items:,}", raters, *cells]


def summary(context: ReportContext) -> PrintedTable:
    rows = [
        _row(context, context.label(one), one, selection.agreement(one), one.headline, one.standard)
        for one in context.compared
    ]
    if pooled := context.pooled:
        rows.append(_pooled_row(context, pooled))
    title = context.say("reliability.title", several=len(rows) > 1)
    note = joined(_summary_note(context)) if rows else ""
    return PrintedTable(
        "reliability", title, _header(context, "Variable"), [Section(None, rows)], note
    )


def _pooled_row(context: ReportContext, pooled: Pooled) -> Row:
    parts = [one for one in context.compared if one.name in pooled.variables]
    n_raters = len({rater.name for one in parts for rater in one.raters})
    counted = GroupResult("", pooled.estimate.n_items, n_raters, ())
    stub = context.say("reliability.pooled", n=len(parts))
    row = _row(context, stub, counted, None, pooled.estimate, None)
    return [*row[:3], "", *row[4:]]


def _names(context: ReportContext, results: list[VariableResult]) -> Text:
    """Name the variables, unless they are all that the table has."""
    if len(results) == len(context.compared):
        return ""
    return some(list(map(context.label, results)), MOST_NAMED, "variables", context.style.numeral)


def _summary_note(context: ReportContext) -> Iterator[Text]:
    say, results = context.say, context.compared
    yield from _counted(context)
    if any(selection.agreement(result) for result in results):
        within = [
            say(
                "reliability.tolerance",
                value=numbers.plain(one.tolerance),
                variable=_names(context, [one]),
            )
            for one in results
            if one.tolerance is not None and not one.categories
        ]
        yield say(
            "reliability.agreement",
            within=within if len(within) <= MOST_NAMED else say("reliability.tolerances"),
            sets=any(result.level == "multi" for result in results),
            uneven=any(len(set(result.ratings_per_item)) > 1 for result in results),
        )
    if not all(selection.agreement(result) for result in results):
        yield say("reliability.no_agreement")
    defined = [result for result in results if result.verdict != "undefined"]
    yield say("reliability.symbols", definitions=_symbols(context, defined))
    yield from _gaps(context, defined)
    sources = {BENCHMARKS[result.benchmark].source for result in defined if result.benchmark}
    if sources:
        is_borrowed = any(
            result.benchmark == "landis_koch" and not (result.primary or "").startswith(_OWN_BANDS)
            for result in defined
        )
        cited = context.cite.each(sources)
        yield say("reliability.bands", sources=cited, borrowed=is_borrowed)
    reasons: defaultdict[str, list[VariableResult]] = defaultdict(list)
    for result in results:
        if result.headline and result.headline.undefined:
            reasons[result.headline.undefined].append(result)
    for reason, undefined in reasons.items():
        yield say("reliability.undefined", variables=_names(context, undefined), reason=reason)
    if any(result.headline and not result.headline.ci for result in defined):
        yield say("reliability.no_interval")


def _counted(context: ReportContext) -> Iterator[Text]:
    by_noun: defaultdict[str, list[VariableResult]] = defaultdict(list)
    for result in context.compared:
        by_noun[context.noun(result).many].append(result)
    (usual, _), *others = by_noun.items()
    yield context.say(
        "reliability.only_shared" if usual == "items" else "reliability.items",
        noun=usual,
        complete=not (context.has_slots or any(map(selection.has_gaps, context.compared))),
    )
    for noun, results in others:
        yield context.say("reliability.other_items", noun=noun, variables=_names(context, results))


def _estimator(context: ReportContext, result: VariableResult) -> Text:
    primary, headline = result.primary or "", result.headline
    if primary == "kendall_w":
        return context.say("reliability.concordance")
    if not sentences.is_icc(primary):
        return STATISTICS[primary].name
    is_reml = bool(headline and (headline.method or "").startswith("reml"))
    return context.say(
        "reliability.icc", model=sentences.icc_model(context.say, primary), reml=is_reml
    )


def _symbols(context: ReportContext, results: list[VariableResult]) -> Markup:
    """Where one symbol stands for two estimators, say which variables have the rarer."""
    meanings: defaultdict[Text, defaultdict[Text, list[VariableResult]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for result in results:
        meanings[symbol(result.primary or "")][_estimator(context, result)].append(result)
    definitions = []
    for sign, names in meanings.items():
        *rarer, usual = sorted(names, key=lambda name: len(names[name]))
        exceptions = [
            context.say(
                "choice.use", statistic=name, variables=list(map(context.label, names[name]))
            )
            for name in rarer
        ]
        definitions.append(
            context.say("reliability.symbol", symbol=sign, name=usual, exceptions=exceptions)
        )
    if context.pooled:
        name = STATISTICS["pooled_kappa"].name
        definitions.append(
            context.say(
                "reliability.symbol", symbol=symbol("pooled_kappa"), name=name, exceptions=""
            )
        )
    return Markup("; ").join(dict.fromkeys(definitions))


def _gaps(context: ReportContext, defined: list[VariableResult]) -> Iterator[Text]:
    """Say what became of missing ratings, where there were any."""
    say = context.say
    gappy = list(filter(selection.has_gaps, defined))
    if gappy:
        headlines = [headline for one in gappy if (headline := one.headline)]
        yield say(
            "reliability.gaps",
            reml=any((one.method or "").startswith("reml") for one in headlines),
            gwet=any(
                (one.primary or "").startswith(("fleiss", "conger"))
                and len(set(one.ratings_per_item)) > 1
                for one in gappy
            ),
        )


def groups(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for group in result.groups if result.headline and not result.within_raters else ():
            headline, agreement = group.estimates or (None, None)
            shown = agreement if result.categories else None
            yield _row(context, group.group, group, shown, headline, result.standard)

    return table(context, "groups", _header(context, "Group"), sections(context, rows))
