"""The coders against a reference standard. The words are in templates/prose/reference.toml."""

from collections.abc import Iterator

from irrflow.model.results import VariableResult
from irrflow.model.validation import WORST_FIRST, AgainstReference, of_coders
from irrflow.report.context import ReportContext
from irrflow.report.cycle import how_chosen
from irrflow.report.english import some
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.tables import reference as tables
from irrflow.report.text import Text
from irrflow.report.topic import LabBlock, TableSpec, Topic


def _comparisons(context: ReportContext) -> list[tuple[VariableResult, AgainstReference]]:
    return [
        (result, one) for result in context.variables for one in of_coders(result.against_reference)
    ]


def _raters(context: ReportContext) -> Iterator[Text]:
    scored = [(result, one) for result in context.variables for one in result.against_reference]
    if not scored:
        return
    coders, noun = _comparisons(context), context.noun(scored[0][0]).many
    if coders and not context.compared:
        sizes = [one.n_items for _, one in coders]
        team = _n_coders(context)
        n = context.style.numeral_range(*sizes)
        yield context.say(
            "reference.alone",
            team=team,
            who=context.raters_for(team),
            n=n,
            noun=noun,
            chosen=how_chosen(context),
        )
    else:
        sizes = [one.n_items + one.n_skipped for _, one in scored]
        n = context.style.numeral_range(*sizes)
        is_all = bool(context.compared) and all(
            one.n_items == result.n_items and not one.n_skipped for result, one in scored
        )
        key = "for_all" if is_all else "beside" if coders else "only_models"
        yield context.say(f"reference.{key}", n=n, noun=noun)
    if what := context.settings.reference_standard:
        yield context.say("reference.described", what=what.rstrip(". "))


def _statistics(context: ReportContext) -> Iterator[Text]:
    if found := _comparisons(context):
        yield context.say(
            "reference.statistics",
            one=_n_coders(context),
            names=tables.statistic_names(context, (one.primary for _, one in found)),
            categories=any(one.counts for _, one in found),
            limits=any(not result.categories for result, _ in found),
        )


def _n_coders(context: ReportContext) -> int:
    return len({one.rater for _, one in _comparisons(context)})


def _who(context: ReportContext, one: AgainstReference) -> Text:
    is_alone = _n_coders(context) == 1
    return context.say("reference.the_rater") if is_alone else context.team[one.rater]


def _sentence(context: ReportContext, result: VariableResult, one: AgainstReference) -> Text:
    say, style, found = context.say, context.style, one.headline
    about = {
        "who": _who(context, one),
        "variable": context.which(result),
    }
    if found is None or found.estimate is None:
        return say("reference.undefined", reason=found and found.undefined, **about)
    accuracy = one.find("accuracy")
    bias, lower, upper = (
        "" if result.categories else style.cells(one.find(name))[0] for name in tables.LIMITS
    )
    return say(
        "reference.result",
        band=found.band,
        statistics=style.statistics(found, one.standard),
        accuracy=accuracy and style.cells(accuracy)[0],
        **_of_rarer(context, one),
        bias=bias,
        lower=lower,
        upper=upper,
        **about,
    )


def _of_rarer(context: ReportContext, one: AgainstReference) -> dict[str, Text]:
    """Of two categories, the rarer is taken as the one to detect, and the sentence names it."""
    counts = one.counts if len(one.counts) == 2 and one.primary != "pooled_kappa" else ()
    rarer = min(counts, key=lambda count: count.in_reference, default=None)
    found: dict[str, Text] = {"category": rarer.category if rarer else ""}
    for statistic in ("sensitivity", "specificity"):
        share = rarer and one.find(statistic, rarer.category)
        found[statistic] = (
            context.style.in_text(share) if share and share.estimate is not None else ""
        )
    return found


def outcomes(context: ReportContext) -> Iterator[Text]:
    found, style = _comparisons(context), context.style
    if len(found) < MOST_SPELLED_OUT:
        yield from (_sentence(context, *pair) for pair in found)
        return
    parts = []
    for sign, lowest, highest in style.ranges(one.headline for _, one in found):
        key = "reference.same" if lowest == highest else "reference.ranged"
        parts.append(context.say(key, symbol=sign, lowest=lowest, highest=highest))
    if parts:
        yield context.say("reference.range", parts=parts)


def _below(context: ReportContext) -> list[AgainstReference]:
    return [one for _, one in _comparisons(context) if one.verdict == "missed"]


def _low_groups(context: ReportContext) -> Iterator[Text]:
    """Name the groups that miss a standard which the whole meets."""
    low = [
        context.say(
            "reference.in_group",
            group=group.group,
            who=_who(context, one),
            variable=context.which(result),
        )
        for result, one in _comparisons(context)
        for group in one.groups
        if group.is_below and one.verdict != "missed"
    ]
    if low:
        yield context.say("reference.low_groups", parts=some(low, MOST_SPELLED_OUT, "others"))


def _results(context: ReportContext) -> Iterator[Text]:
    found, below, say = _comparisons(context), _below(context), context.say
    if not found:
        return
    yield from outcomes(context)
    if below and len(found) == 1:
        yield say("reference.below_one", mark=context.style.mark(below[0].standard or 0))
    elif below:
        yield say("reference.below", n=len(below), total=len(found))
    yield from _low_groups(context)
    labels = [say("reference.table")]
    labels += [say("reference.limits_table")] * bool(tables.limits(context).n_rows)
    yield say("reference.tables", tables=labels, n=len(labels))


def _brief(context: ReportContext) -> Iterator[Text]:
    if _comparisons(context):
        yield next(_raters(context))
        yield from outcomes(context)


def _lab(context: ReportContext) -> LabBlock | None:
    found = _comparisons(context)
    if not found:
        return None
    tone = min((one.verdict for _, one in found), key=WORST_FIRST.index)
    names = list(dict.fromkeys(context.team[one.rater] for one in _below(context)))
    title = context.say(
        f"reference_lab.{tone}",
        one=_n_coders(context),
        names=names if len(names) <= MOST_SPELLED_OUT else f"{len(names)} {context.raters}",
        n=len(names),
    )
    return LabBlock(title, (), tone, ("against_reference",))


REFERENCE = Topic(
    raters=_raters,
    statistics=_statistics,
    results=_results,
    brief=_brief,
    tables=(
        TableSpec(tables.agreement, "main", names_people=True),
        TableSpec(tables.limits, "main", names_people=True),
        TableSpec(tables.groups, "reference", names_people=True),
        TableSpec(tables.categories, "reference", names_people=True),
        TableSpec(tables.mistakes, "lab"),
    ),
    lab=_lab,
)
