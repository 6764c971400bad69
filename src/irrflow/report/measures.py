"""Derived measures and their generalizability. The words are in templates/prose/designs.toml."""

from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.estimate import Verdict
from irrflow.model.facets import INCOMPLETE, Decision, Derivation, MeasurePart, find, value_of
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import selection
from irrflow.report.context import ReportContext
from irrflow.report.document import Figure, PrintedTable, Section
from irrflow.report.english import capital, series
from irrflow.report.figures import Axis, Canvas
from irrflow.report.figures.geometry import LINE, WIDTH
from irrflow.report.style import symbol
from irrflow.report.tables.parts import Row, sections, table
from irrflow.report.text import DASH, Text, in_quotes, joined
from irrflow.report.topic import LabBlock, TableSpec, Topic

MOST_DEFINED = 4
MOST_PARTS_NAMED = 8
MOST_SPELLED_OUT = 2
RATERS_IN_TABLE = 3


def _measures(context: ReportContext) -> list[tuple[VariableResult, Derivation]]:
    return [(result, result.measure) for result in context.variables if result.measure]


def _units(context: ReportContext) -> str:
    return f"{context.unit.name}s" if context.unit else context.items


def _definition(
    context: ReportContext, result: VariableResult, measure: Derivation, *, in_full: bool = False
) -> Text:
    say = context.say

    def label(part: MeasurePart) -> str:
        return context.settings.labels.get(part.variable, part.variable)

    def condition(part: MeasurePart) -> Text:
        labels = series(map(in_quotes, part.counted), "or")
        return say("measure.condition", variable=label(part), labels=labels)

    def named(parts: list[MeasurePart]) -> Text:
        if len(parts) > MOST_PARTS_NAMED and not in_full:
            return say("measure.conditions" if parts[0].counted else "measure.parts", n=len(parts))
        return series([condition(part) if part.counted else label(part) for part in parts])

    values = {"name": context.label(result), "holder": context.noun(result).one}
    first, *others = measure.parts
    if measure.per and first.counted and not others:
        return say(
            "measure.per_counted",
            share=measure.is_average,
            units=_units(context),
            condition=say("measure.with", condition=condition(first)),
            **values,
        )
    reverse = [part for part in measure.parts if part.reversed_on]
    details = [say("measure.reversed", parts=named(reverse))] if reverse else []
    details += [say("measure.positions")] if any(p.by_position for p in measure.parts) else []
    what = say(f"measure.{measure.operation}", parts=named([first, *others]), details=details)
    key = "measure.per" if measure.per else "measure.over_variables"
    return say(key, what=what, units=_units(context), **values)


def _defined(context: ReportContext) -> Iterator[Text]:
    say, found = context.say, _measures(context)
    if len(found) > MOST_DEFINED:
        yield say("measure.many", n=len(found))
    elif found:
        definitions = Markup("; ").join(_definition(context, *pair) for pair in found)
        yield say("measure.several", n=len(found), definitions=definitions)
    if per := [(result, measure) for result, measure in found if measure.per]:
        sizes = [n for _, measure in per for n in measure.items_per_participant or ()]
        holders = {context.noun(result).one for result, _ in per}
        is_alike = len(holders) == 1
        yield say(
            "measure.shared",
            holder=holders.pop() if is_alike else "participant",
            units=_units(context),
            each=context.style.numeral_range(*sizes) if sizes and is_alike else "",
        )
    if any(note.text == INCOMPLETE for result, _ in found for note in result.notes):
        yield say("measure.incomplete")


def _studied(context: ReportContext) -> list[VariableResult]:
    return [result for result in context.variables if result.needed]


def _statistics(context: ReportContext) -> Iterator[Text]:
    if studied := _studied(context):
        names = [context.label(one) for one in studied]
        is_few = len(names) <= MOST_DEFINED
        yield context.say("measure.statistic", names=names if is_few else "the measures")


def _source(context: ReportContext, result: VariableResult, term: str) -> Text:
    noun = context.noun(result)
    return context.say(f"sources_of_error.{term.replace(':', '_')}", noun=noun.many, one=noun.one)


def _outcome(context: ReportContext, result: VariableResult) -> Text:
    say, needed = context.say, result.needed
    alone = find(result.decision_study[0].estimates, needed.statistic) if needed else None
    if needed is None or alone is None:
        return ""
    values = {
        "mark": context.style.mark(result.standard or 0),
        "raters_needed": needed.raters,
        "parts": needed.parts,
        "symbol": symbol(needed.statistic),
    }
    advice = "raters" if needed.raters else "parts_only" if needed.parts else "neither"
    shares = needed.error_shares
    source = _source(context, result, max(shares, key=shares.__getitem__)) if shares else ""
    return say(
        "measure.result",
        name=context.label(result),
        source=source and source[0].lower() + source[1:],
        statistics=context.style.in_text(alone, result.standard),
        rotate=needed.statistic == "phi_coefficient",
        advice=say(f"measure.{'enough' if needed.raters == 1 else advice}", **values),
    )


def _results(context: ReportContext) -> Iterator[Text]:
    studied = _studied(context)
    for result in studied if len(studied) <= MOST_SPELLED_OUT else ():
        yield _outcome(context, result)


def _definitions(context: ReportContext) -> PrintedTable:
    """The Method leaves the definitions to this table where they are many or long."""
    found = _measures(context)
    is_long = any(len(measure.parts) > MOST_PARTS_NAMED for _, measure in found)
    rows: list[Row] = [
        [context.label(result), _definition(context, result, measure, in_full=True)]
        for result, measure in (found if is_long or len(found) > MOST_DEFINED else ())
    ]
    header = ["Measure", "Definition"]
    return table(context, "measure_definitions", header, [Section(None, rows)], (0, 1))


def _components(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        if result.needed is None:
            return
        total, errors = sum(result.components.values()), result.needed.error_shares
        places = numbers.score_places(max(result.components.values())) + 1
        for term, variance in result.components.items():
            yield [
                capital(term.replace(":", " × ")),
                _source(context, result, term),
                numbers.number(variance, places),
                numbers.number(100 * variance / total, 0),
                numbers.number(100 * errors[term], 0) if term in errors else DASH,
            ]

    header = ["Source", "Meaning", "Variance", "% of total", "% of error"]
    nested = any("rater" not in one.components for one in _studied(context))
    return table(context, "components", header, sections(context, rows), (0, 1), nested=nested)


def _decisions(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        if result.needed is None:
            return
        k, wanted = result.decision_study[0].n_parts, result.needed.raters
        for one in result.decision_study:
            is_wanted = one.n_parts == k and one.n_raters in (wanted, result.ratings_per_item[1])
            if one.n_parts >= k and (one.n_raters <= RATERS_IN_TABLE or is_wanted):
                cells = (context.style.cells(own, result.standard) for own in one.estimates)
                yield [str(one.n_parts), str(one.n_raters), *(c for pair in cells for c in pair)]

    header = ["Parts", "Raters", symbol("g_coefficient"), context.ci_head, "Φ", context.ci_head]
    return table(context, "decision_study", header, sections(context, rows), ())


def _figures(canvas: Canvas, result: VariableResult, slug: str) -> Iterator[Figure]:
    if result.needed is None:
        return
    statistic, standard = result.needed.statistic, result.standard or 0

    def value(one: Decision) -> float:
        return value_of(one.estimates, statistic) or 0

    study, say = result.decision_study, canvas.context.say
    x = Axis(1, max(one.n_raters for one in study), 52, WIDTH - 80, 1)
    y = Axis.around([*map(value, study), standard, 1], 190, 10)
    lines, label_y = [], -float(LINE)
    for n_parts in sorted({one.n_parts for one in study}, reverse=True):
        points = [(x(one.n_raters), y(value(one))) for one in study if one.n_parts == n_parts]
        label_y = max(points[-1][1], label_y + LINE)
        is_present = n_parts == study[0].n_parts
        lines.append((numbers.counted(n_parts, "part"), points, label_y, is_present))
    about = STATISTICS[statistic]
    yield canvas.draw(
        "decision_study",
        f"{slug}_decision_study",
        f"{say('decision_study.figure')}{canvas.of(result)}",
        say("decision_study.figure_note"),
        230,
        x=x,
        y=y,
        lines=lines,
        standard=standard,
        x_title="Raters whose scores are averaged",
        y_title=f"{capital(about.name)} ({about.symbol})",
    )


def _lab(context: ReportContext) -> LabBlock | None:
    """A paper analyses the measure, which can pass where its parts do not."""
    say, found = context.say, [pair for pair in _measures(context) if pair[0].verdict]
    if not found:
        return None
    verdicts = {one.name: one.verdict for one in context.variables}
    paragraphs = []
    for result, measure in found:
        n_low = sum(verdicts.get(part.variable) == "missed" for part in measure.parts)
        despite = say("measure.lab_despite", n=n_low) if selection.passes(result) and n_low else ""
        definition = say("measure.lab_defined", definition=_definition(context, result, measure))
        paragraphs.append(joined([definition, despite, _outcome(context, result)]))
    is_missed = any(result.verdict == "missed" for result, _ in found)
    is_met = all(selection.passes(result) for result, _ in found)
    tone: Verdict = "missed" if is_missed else "met" if is_met else "undefined"
    return LabBlock(say(f"measure.lab_{tone}", n=len(found)), paragraphs, tone)


MEASURES = Topic(
    raters=_defined,
    statistics=_statistics,
    results=_results,
    tables=(
        TableSpec(_definitions, "measures"),
        TableSpec(_components, "measures"),
        TableSpec(_decisions, "measures"),
    ),
    figures=_figures,
    figures_in="measures",
    lab=_lab,
)
