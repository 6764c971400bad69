"""The headlines of all variables, in a few sentences or in one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import sentences
from irrflow.report.context import ReportContext
from irrflow.report.english import capital
from irrflow.report.text import Text

MOST_SPELLED_OUT = 4
Estimated = tuple[VariableResult, Estimate]


def _measures(context: ReportContext) -> list[VariableResult]:
    """A few measures are what the paper analyzes, so they are never lost in a range."""
    found = [one for one in context.compared if one.measure and one.verdict != "undefined"]
    return found if len(found) < MOST_SPELLED_OUT else []


def _by_family(
    context: ReportContext, apart: Sequence[VariableResult] = ()
) -> dict[str, list[Estimated]]:
    found: defaultdict[str, list[Estimated]] = defaultdict(list)
    for result in context.compared:
        headline = result.headline
        if headline and headline.estimate is not None and not any(result is one for one in apart):
            found[STATISTICS[headline.statistic].family].append((result, headline))
    return found


def _n_undefined(context: ReportContext) -> int:
    return len(context.compared) - sum(map(len, _by_family(context).values()))


def _family_name(context: ReportContext, family: str, first: Estimate) -> Text:
    key = f"family.{family}"
    return context.say(key) if key in context.say else STATISTICS[first.statistic].name


def _range(context: ReportContext, family: str, estimated: list[Estimated]) -> Markup:
    ordered = sorted(estimated, key=lambda pair: pair[1].estimate or 0)
    lowest, highest = (
        context.style.against(headline.estimate or 0, result.standard)
        for result, headline in (ordered[0], ordered[-1])
    )
    return context.say(
        "results.range" if lowest != highest else "results.same",
        name=_family_name(context, family, ordered[0][1]),
        lowest=lowest,
        highest=highest,
        n=len(estimated),
        other=any(
            one.measure and one.primary == ordered[0][0].primary for one in _measures(context)
        ),
    )


def in_full(context: ReportContext) -> Iterator[Text]:
    say, compared = context.say, context.compared
    if not compared:
        return
    if len(compared) <= MOST_SPELLED_OUT:
        credited = set()
        for result in compared:
            label = context.which(result)
            yield sentences.reported(say, result, label, is_cited=result.benchmark not in credited)
            if (one := result.headline) and one.band and not sentences.is_perfect(one):
                credited.add(result.benchmark)
        yield from _pooled(context)
        yield say("results.table", n=len(compared))
        return
    yield say("results.each_in_table")
    measures = _measures(context)
    for result in measures:
        yield sentences.reported(say, result, context.label(result), is_cited=False)
    for family, estimated in _by_family(context, measures).items():
        if len(estimated) == 1:
            result = estimated[0][0]
            yield sentences.reported(say, result, context.label(result), is_cited=False)
        else:
            yield capital(_range(context, family, estimated)) + "."
    if undefined := _n_undefined(context):
        yield say("results.undefined", n=undefined)
    yield from _pooled(context)


def _pooled(context: ReportContext) -> Iterator[Text]:
    if (pooled := context.pooled) and pooled.estimate.band:
        yield context.say(
            "outcome.pooled",
            n=len(pooled.variables),
            band=sentences.band_of(pooled.estimate),
            statistics=context.style.statistics(pooled.estimate),
        )


def _clauses(parts: list[Markup]) -> Markup:
    return Markup("; ").join([*parts[:-1], "and " + parts[-1]]) if len(parts) > 1 else parts[0]


def in_brief(context: ReportContext) -> Markup:
    """The coefficients carry their authors' names, since no table's note explains a symbol."""
    say, families = context.say, _by_family(context)
    estimated = [pair for pairs in families.values() for pair in pairs]
    if not estimated:
        return say("brief.undefined")

    def one(result: VariableResult, headline: Estimate) -> Markup:
        owner, possessive, _ = STATISTICS[headline.statistic].name.partition("’s ")
        return say(
            "brief.variable",
            owner=owner if possessive else "",
            pooled=headline.statistic == "pooled_kappa",
            weights=sentences.weights_of(headline),
            variable=context.which(result),
            statistics=context.style.in_text(headline, result.standard),
        )

    unit, pooled = context.unit, context.pooled
    said: dict[str, object] = {"undefined": _n_undefined(context), "unit": ""}
    if unit:
        width = numbers.plain(unit.bin or 0)
        said["unit"] = say("brief.bins" if unit.bin else "brief.text", width=width, unit=unit.name)
    if pooled and len(pooled.variables) == len(context.compared) and pooled.estimate.band:
        statistics = context.style.in_text(pooled.estimate)
        return say(
            "brief.few",
            parts=say("brief.pooled", statistics=statistics, n=len(pooled.variables)),
            **said,
        )
    if len(context.compared) <= MOST_SPELLED_OUT:
        return say("brief.few", parts=_clauses([one(*pair) for pair in estimated]), **said)
    measures = _measures(context)
    singles = [one(*pair) for pair in estimated if any(pair[0] is own for own in measures)]
    families = _by_family(context, measures)
    singles += [one(*pairs[0]) for pairs in families.values() if len(pairs) == 1]
    parts = [say("brief.lone", part=singles[0]), *singles[1:]] if singles else []
    parts += [
        _range(context, family, pairs) for family, pairs in families.items() if len(pairs) > 1
    ]
    return say("brief.many", parts=_clauses(parts), **said)
