"""Results and intakes as the terminal shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from irrflow.cli.facets_summary import show_facets
from irrflow.cli.terminal import MOST_FINDINGS, say, say_more, table
from irrflow.cli.validation import show_validation
from irrflow.model.errors import listed
from irrflow.model.estimate import Estimate, Finding
from irrflow.model.ratings import LOOK_ALIKE
from irrflow.model.results import StudyResult, VariableResult
from irrflow.notation import display
from irrflow.notation.numbers import counted, percent
from irrflow.pipeline.overview import overview
from irrflow.report import selection
from irrflow.report.style import confidence_label
from irrflow.report.summary_sentence import summary_sentence
from irrflow.settings.options import flag

if TYPE_CHECKING:
    from irrflow.model.items import ItemAgreement
    from irrflow.readers.read import Intake

MOST_CODES = 25


def show_intake(intake: "Intake") -> None:
    for source in intake.sources:
        place = source.file + (f", sheet {source.sheet}" if source.sheet else "")
        left_out = [
            f"{note.count:,} {note.text}" for note in source.left_out if note.text != "header"
        ]
        tool = f" ({source.tool} export)" if source.tool else ""
        say(
            f"{place}{tool}: {counted(source.used, 'row')} used"
            + (f"; left out: {', '.join(left_out)}" if left_out else "")
        )
    if pages := {source.assumed_encoding for source in intake.sources} - {None}:
        say(
            f"The text is not Unicode, and was read as {listed(sorted(map(str, pages)))}. "
            f"If letters look wrong, give its code page with {flag('encoding')}."
        )
    ignored = {
        f"{name} ({why})": None
        for source in intake.sources
        for name, why in source.ignored_columns.items()
    }
    options, first = intake.options, next(iter(intake.readings.values()))[0]
    where = (
        f"column {options.rater}" if options.rater else f"one per {options.rater_from or 'column'}"
    )
    items = (
        "one per row" if options.item == ["row"] else " + ".join(options.item) or "one per column"
    )
    if first.unit:
        say(
            f"Raters: {listed(first.raters)}\n{first.unit.source.capitalize()}s: {listed(first.sampled[0])}"
        )
    else:
        say(f"Raters ({where}): {listed(first.raters)}\nItems ({items}): {len(first.items):,}")
    if ignored:
        say(f"Ignored columns: {listed([text[:70] for text in ignored], 12)}", "dim")


def show_variables(intake: "Intake") -> None:
    rows = []
    for ratings in intake.settled():
        seen = overview(ratings)
        rows.append((ratings.name, seen.level, f"{seen.n_twice:,}", seen.values))
    table(("Variable", "Level", "Items rated twice or more", "Values"), rows)
    about: defaultdict[Finding, list[str]] = defaultdict(list)
    for ratings in intake.settled():
        for finding in ratings.findings:
            about[finding].append(ratings.name)
    _show_findings(
        [replace(one, message=f"{listed(names, 3)}: {one.message}") for one, names in about.items()]
    )


def show_results(variables: Sequence[VariableResult]) -> None:
    """Parts with no level would bury their total under three readings each."""
    parts = {part.variable for one in variables if one.measure for part in one.measure.parts}
    unsettled = [one.name for one in variables if one.name in parts and one.level is None]
    for variable in variables:
        if variable.name not in unsettled:
            show_result(variable)
    if unsettled:
        say(f"\nFor {listed(unsettled)} singly, state the level with {flag('level')}.", "dim")


def show_result(whole: VariableResult) -> None:
    result = whole.shown
    raters = counted(whole.n_raters, "rater")
    raters += f" on {counted(result.n_raters, 'occasion')}" * bool(result.within_raters)
    items = counted(result.n_items, result.unit.name if result.unit else result.sampled_noun)
    counts = f": {items}, {raters}" if result.n_items else ""
    say(f"\n{result.name} ({result.level or 'level not stated'}){counts}", "bold")
    notes = [
        f"{note.text} ({note.count:,})"
        for note in result.notes
        if not note.text.startswith(LOOK_ALIKE)
    ]
    notes += [f"items with one rating left out ({result.n_single:,})"] if result.n_single else []
    if notes:
        say("; ".join(notes), "dim", 2)
    for reading in result.readings:
        say(f"If {reading.level} (--level {reading.level}):", "italic", 2)
        _show_estimates(reading.shown, most=2)
    if not result.readings:
        _show_estimates(result)
        show_facets(whole)
        show_validation(whole)
    _show_findings(selection.actionable(result))
    if sentence := summary_sentence(whole):
        say(sentence, "cyan", 2)


def _show_estimates(result: VariableResult, most: int | None = None) -> None:
    if not result.estimates:
        return
    estimates = selection.key_estimates(result)[: 2 if result.verdict == "undefined" else most]
    rows = [
        display.row(one, result)
        for one in estimates
        if one.estimate is not None or result.verdict == "undefined"
    ]
    if result.level == "multi":
        rows += [
            display.cells(one, result.category_standard)
            for one in result.estimates
            if one.statistic == "category_kappa"
        ][:MOST_CODES]
    for group in result.groups:
        rows += [
            (
                f"In {'group ' * group.group.isdecimal()}{group.group}",
                *display.cells(one, result.standard)[1:],
            )
            for one in group.estimates[:1]
        ]
    _table(rows, estimates[0], bold_first=most is None)


def _table(rows: Sequence[Sequence[str]], first: Estimate, *, bold_first: bool = False) -> None:
    header = ("Statistic", "Estimate", confidence_label(first), "p", "Interpretation")
    table(header, rows, bold_first)


def _show_findings(findings: Sequence[Finding]) -> None:
    for finding in findings[:MOST_FINDINGS]:
        say(f"! {finding.message}", "yellow" if finding.strength == "clear" else None, 2)
    say_more(len(findings) - MOST_FINDINGS)


def show_pooled(result: StudyResult) -> None:
    if result.pooled:
        say(f"\nAll of {listed(result.pooled.variables)} together", "bold")
        _table([display.cells(result.pooled.estimate)], result.pooled.estimate)


def show_items(name: str, found: "ItemAgreement") -> None:
    say(f"\n{name}: agreement on each item", "bold")
    rows = zip(found.items, map(str, found.n_ratings), map(percent, found.share), strict=True)
    table(("Item", "Ratings", "Pairs that agree"), list(rows))


def show_sample(result: StudyResult) -> None:
    unit = result.variables[0].unit
    if result.sample:
        noun = unit.source if unit else "item"
        has_pairs = any(one.n_items for one in result.variables)
        status = selection.sample_status(result.sample, noun, noun + "s", has_pairs=has_pairs)
        say(f"\n{status}", "dim")
