"""Occasions, comparisons and decision studies as the terminal shows them."""

from collections.abc import Iterator, Sequence

from irrflow.cli.terminal import say, say_more, table
from irrflow.model.estimate import Estimate
from irrflow.model.facets import value_of
from irrflow.model.results import VariableResult
from irrflow.notation import display, numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report.style import confidence_label

MOST_ROWS = 12


def show_facets(result: VariableResult) -> None:
    if not (every := result.shown.estimates):
        return
    interval = confidence_label(every[0])
    _table(("Over occasions", "Items", "Estimate", interval, "Interpretation"), _occasions(result))
    _table(("Measurement error", "SEM", "Smallest detectable change", "CV"), _errors(result))
    _table(("Difference", "Estimate", interval, "p"), _differences(result.shown))
    _table(("Mean of", "G", interval, "Φ", interval), _decisions(result))
    if needed := result.needed:
        options = [
            numbers.counted(needed.raters, "rater") if needed.raters else "",
            f"one rater and {needed.parts} parts" if needed.parts and needed.raters != 1 else "",
        ]
        takes = ", or ".join(filter(None, options)) or "more raters and more parts together"
        goal = f"{STATISTICS[needed.statistic].symbol} = {numbers.mark(result.standard or 0)}"
        say(f"Reaching {goal} takes {takes}.", indent=2)


def _table(header: Sequence[str], rows: Iterator[Sequence[str]]) -> None:
    if found := list(rows):
        table(header, found[:MOST_ROWS])
    say_more(len(found) - MOST_ROWS)


def _named(estimate: Estimate, value: str) -> str:
    about = STATISTICS[estimate.statistic]
    subscript = about.subscript if about.family == "kappa" else ""
    return value if estimate.estimate is None else f"{about.symbol}{subscript} = {value}"


def _occasions(result: VariableResult) -> Iterator[Sequence[str]]:
    each = result.by_occasion if len(result.by_occasion) > 1 else ()
    own = result.intra_rater if len(result.within_raters) != 1 else ()
    rows = [(f"Within {one.rater}", one.estimates[0]) for one in own]
    rows += [(f"Between raters, occasion {one.occasion}", one.estimates[0]) for one in each]
    rows += [
        (f"{where} raters, all ratings", found)
        for where, name in (("Between", "icc_inter"), ("Within", "icc_intra"))
        if (found := result.find(name))
    ]
    for name, estimate in rows:
        _, value, limits, _, band = display.cells(estimate, result.standard)
        yield name, f"{estimate.n_items:,}", _named(estimate, value), limits, band


def _errors(result: VariableResult) -> Iterator[Sequence[str]]:
    between = ("sem_agreement", "smallest_detectable_change")
    within = ("sem_within", "repeatability")
    rows = [("Between raters", result.estimates, between)]
    rows += [(f"Within {one.rater}", one.estimates, within) for one in result.intra_rater]
    for stub, estimates, names in rows:
        sem, change, cv = (value_of(estimates, name) for name in (*names, "within_subject_cv"))
        if sem is not None and change is not None:
            shown = (numbers.number(value, numbers.score_places(sem)) for value in (sem, change))
            yield stub, *shown, "" if cv is None else f"{numbers.number(100 * cv, 1)}%"


def _differences(result: VariableResult) -> Iterator[Sequence[str]]:
    for one in result.differences:
        if one.of == "models":
            continue
        first, second = one.between
        _, value, limits, *_ = display.cells(one.estimates[0])
        p = "" if one.p is None else numbers.p_value(one.p)
        kind = "Occasion" if one.of == "occasions" else "Group"
        yield f"{kind} {first} minus {second}", value, limits, p
        if one.across:
            value = _named(one.across, display.cells(one.across)[1])
            yield f"Mean of pairs across {first} and {second}", value, "", ""


def _decisions(result: VariableResult) -> Iterator[Sequence[str]]:
    for one in result.decision_study:
        if one.n_parts == result.decision_study[0].n_parts and one.n_raters <= 3:
            cells = [display.cells(own, result.standard)[1:3] for own in one.estimates]
            stub = f"{numbers.counted(one.n_raters, 'rater')}, {one.n_parts} parts"
            yield stub, *cells[0], *cells[1]
