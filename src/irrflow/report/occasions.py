"""Repeated ratings in the report. The words are in templates/prose/designs.toml."""

import re
from collections.abc import Iterator

from irrflow.model.estimate import Estimate, Verdict
from irrflow.model.facets import IntraRater, find, value_of
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import intervals, sentences
from irrflow.report.citations import cite
from irrflow.report.context import MOST_NAMED, ReportContext
from irrflow.report.english import some
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.tables import occasions as tables
from irrflow.report.tables.occasions import repeaters
from irrflow.report.text import Text, joined
from irrflow.report.topic import LabBlock, TableSpec, Topic
from irrflow.report.wording import Wording


def _repeated(context: ReportContext) -> list[VariableResult]:
    return [result for result in context.variables if repeaters(result)]


def _who(context: ReportContext) -> Iterator[Text]:
    say, style, results = context.say, context.style, _repeated(context)
    if not results:
        return
    rated = [one for one in results if not (one.measure and one.measure.per)] or results
    noun = context.noun(rated[0])
    own = [one for result in rated for one in repeaters(result)]
    # A rater's occasions are the most on any variable, as a variable may have gaps.
    times = {one.rater: one.n_occasions for one in sorted(own, key=lambda one: one.n_occasions)}
    occasions = style.numeral_range(*times.values())
    if not context.compared:
        n = max(one.n_items for one in rated)
        yield say(
            "repeats.alone",
            team=len(times),
            who=context.raters_for(len(times)),
            n=n,
            noun=noun.counting(n),
            occasions=occasions,
            several=len(times) > 1,
        )
        return
    counts = {(one.rater, one.n_items) for one in own}
    fewest, most = min(n for _, n in counts), max(n for _, n in counts)
    n_compared = max(one.n_items for one in context.compared)
    is_all = fewest == most == n_compared and not any(one.n_single for one in rated)
    amount = "both" if is_all else "count"
    is_everyone = set(times) == set(context.coders)
    yield say(
        "repeats.again",
        who=say("repeats.all") if is_everyone else say("repeats.some", n=len(times)),
        what=say(f"repeats.{amount}", n=style.numeral_range(fewest, most), noun=noun.many),
        occasions=occasions,
        varies=len(counts) > len(times),
    )
    yield say("repeats.first", occasion=_first_occasion(context))


def _first_occasion(context: ReportContext) -> str | None:
    """Name it only if it holds for all variables, and holds no coder's name."""
    first, *others = {tables.headline_occasion(result) for result in context.compared}
    names = {word for name in context.coders for word in _words(name)}
    return None if others or not first or names & _words(first) else first


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


def _statistics(context: ReportContext) -> Iterator[Text]:
    say, results = context.say, _repeated(context)
    own = [one for result in results for one in repeaters(result)]
    if not own:
        return
    cited = {result.primary for result in context.compared}
    names = [
        _named(say, statistic, is_cited=statistic not in cited)
        for statistic in dict.fromkeys(one.estimates[0].statistic for one in own)
    ]
    is_alike = all(
        one.estimates[0].statistic == result.primary
        for result in results
        for one in repeaters(result)
    )
    used = say("repeats.in_table") if len(names) > 2 else names
    yield say(
        "repeats.statistic",
        each=len({one.rater for one in own}) > 1,
        statistics=say("repeats.alike", n=len(names)) if is_alike else used,
    )
    if any(find(one.estimates, "repeatability") for one in own):
        has_model = any(result.find("icc_intra") for result in results)
        yield say("repeats.error" if has_model else "repeats.error_alone")
    methods = intervals.methods(context, (one.estimates[0] for one in own))
    if methods and not context.compared:
        yield say("intervals.named", methods=methods, nested="")


def _named(say: Wording, statistic: str, *, is_cited: bool) -> Text:
    about = STATISTICS[statistic]
    if sentences.is_icc(statistic):
        source = cite("mcgraw1996") if is_cited else ""
        return say("repeats.icc", model=sentences.icc_model(say, statistic), source=source)
    name = about.name.replace(" (", " with ").removesuffix(")")
    name = about.name.partition(" (")[0] if about.family == "alpha" else name
    return say(
        "repeats.named", name=name, source=cite(about.source) if about.source and is_cited else ""
    )


def _outcome(say: Wording, result: VariableResult, variable: str = "") -> Text:
    style, own = say.style, repeaters(result)
    subject = say("repeats.subject", variable=variable)
    defined = sorted(
        (one for one in own if one.estimates[0].estimate is not None),
        key=lambda one: one.estimates[0].estimate or 0,
    )
    if not defined:
        return say("repeats.undefined", subject=subject, reason=own[0].estimates[0].undefined)
    if len(own) == 1:
        leading = own[0].estimates[0]
        share = value_of(own[0].estimates, "percent_agreement") if result.categories else None
        return say(
            "repeats.one",
            subject=subject,
            band=_band(leading),
            statistics=style.statistics(leading, own[0].standard),
            agreement=numbers.percent(share) if share is not None else "",
        )
    lowest, highest = (
        style.labelled(one.estimates[0], one.standard) for one in (defined[0], defined[-1])
    )
    key = "repeats.same" if lowest == highest else "repeats.range"
    return say(key, subject=subject, lowest=lowest, highest=highest, n=len(defined))


def _band(estimate: Estimate) -> str:
    """Krippendorff's bands describe data, not reliability."""
    if sentences.is_perfect(estimate):
        return "perfect"
    renamed = {"reliable": "adequate", "unreliable": "inadequate", "none": "absent"}
    return renamed.get(estimate.band or "", estimate.band or "estimated")


def intra_sentence(result: VariableResult) -> Text:
    return _outcome(Wording(nouns={"raters": "raters"}), result) if repeaters(result) else ""


def _is_low(one: IntraRater) -> bool:
    value = one.estimates[0].estimate
    return value is not None and not numbers.meets(value, one.standard or 0)


def _outcomes(context: ReportContext) -> Iterator[Text]:
    results = _repeated(context)
    if len(results) > MOST_SPELLED_OUT:
        yield _ranges(context, results)
        return
    for result in results:
        yield _outcome(context.say, result, context.which(result))


def _errors(context: ReportContext) -> Iterator[Text]:
    """Give the SEM and the smallest detectable change, where the scores are few."""
    say = context.say
    scored = [one for one in _repeated(context) if not one.categories]
    for result in scored if len(scored) <= MOST_SPELLED_OUT else ():
        places = tables.error_places(result)
        own, whole = [one.estimates for one in repeaters(result)], [result.estimates]
        if not (sem := _span(own, "sem_within", places)):
            continue
        yield say(
            "repeats.errors",
            variable=context.which(result),
            sem_within=sem,
            change_within=_span(own, "repeatability", places),
            sem_between=_span(whole, "sem_agreement", places),
            change_between=_span(whole, "smallest_detectable_change", places),
        )


def _span(each: list[tuple[Estimate, ...]], statistic: str, places: int) -> str:
    values = [value for one in each if (value := value_of(one, statistic)) is not None]
    ends = (numbers.number(end(values), places) for end in (min, max) if values)
    return " to ".join(dict.fromkeys(ends))


def _ranges(context: ReportContext, results: list[VariableResult]) -> Text:
    leading = [[one.estimates[0] for one in repeaters(result)] for result in results]
    n_defined = sum(any(one.estimate is not None for one in own) for own in leading)
    ranges = [
        context.say("repeats.span", symbol=sign, lowest=low, highest="" if high == low else high)
        for sign, low, high in context.style.ranges(one for own in leading for one in own)
    ]
    return context.say("repeats.overall" if ranges else "repeats.none", n=n_defined, ranges=ranges)


def _against_standard(context: ReportContext) -> Text:
    say = context.say
    own = [(result, one) for result in _repeated(context) for one in repeaters(result)]
    is_alone = len({one.rater for _, one in own}) == 1
    low = [
        say("repeats.case", who=context.team[one.rater], variable=label) if not is_alone else label
        for result, one in own
        if _is_low(one)
        for label in [context.which(result)]
    ]
    if low:
        cases = some(low, MOST_NAMED, "cases", context.style.numeral) if all(low) else ""
        return say("repeats.missed", cases=cases)
    if context.compared or any(one.estimates[0].estimate is None for _, one in own):
        return ""
    marks = {context.style.mark(one.standard or 0) for _, one in own}
    return say("repeats.met", n=len(own), mark=marks.pop() if len(marks) == 1 else "")


def _results(context: ReportContext) -> Iterator[Text]:
    if results := _repeated(context):
        yield from _outcomes(context)
        yield _against_standard(context)
        yield from _errors(context)
        if context.compared:
            yield context.say("repeats.table", between=True)
        else:
            yield context.say("repeats.table_alone", n=len(results))


def _brief(context: ReportContext) -> Iterator[Text]:
    if _repeated(context):
        yield from _who(context)
        yield from _outcomes(context)


def _lab(context: ReportContext) -> LabBlock | None:
    own = [one for result in _repeated(context) for one in repeaters(result)]
    if not own:
        return None
    tone: Verdict = "missed" if any(map(_is_low, own)) else "met"
    if all(one.estimates[0].estimate is None for one in own):
        tone = "undefined"
    paragraphs = [joined([*_outcomes(context), _against_standard(context), *_errors(context)])]
    if not context.compared:
        paragraphs.append(context.say("repeats.lab_alone"))
    title = context.say(f"repeats.lab_{tone}")
    return LabBlock(title, list(filter(None, paragraphs)), tone, ("occasions",))


OCCASIONS = Topic(
    raters=_who,
    statistics=_statistics,
    results=_results,
    brief=_brief,
    tables=(
        TableSpec(tables.between_and_within, "main", names_people=True),
        TableSpec(tables.each_rater, "occasions", names_people=True),
        TableSpec(tables.measurement_error, "occasions", names_people=True),
    ),
    lab=_lab,
)
