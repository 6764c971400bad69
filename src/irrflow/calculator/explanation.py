"""The calculator's words: the working, what to do next, and the assumptions."""

from dataclasses import dataclass

from irrflow.calculator.calculation import WITHHELD, Calculation, TextTable
from irrflow.calculator.counts import RATERS
from irrflow.model.estimate import Estimate
from irrflow.notation import numbers
from irrflow.report import selection
from irrflow.report.sentences import apa_sentence, is_perfect
from irrflow.report.style import confidence_label

_NEXT = {
    "met": "Go on coding, and report the sentence above. Settle the disagreements, if any, and "
    "double-code a few items now and then to catch drift.",
    "met_uncertain": "You can go on coding, but these data do not rule out that reliability is "
    "below the standard. Discuss the disagreements, and double-code more items to be surer.",
}


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    arithmetic: str


def working(calculation: Calculation) -> list[Step]:
    """The results in these lines are the analysis's own; nothing is estimated again."""
    counts, kappa = calculation.counts, calculation.result["cohen_kappa"]
    if kappa.estimate is None:
        return [Step("Kappa is undefined", f"It has no value because {kappa.undefined}.")]
    totals = zip(counts.row_totals, counts.column_totals, strict=True)
    agreed = " + ".join(f"{count:,}" for count in counts.agreed)
    products = " + ".join(f"{row:,} × {column:,}" for row, column in totals)
    steps = [
        Step(
            "Observed agreement: the share of items on the diagonal",
            f"({agreed}) / {counts.n:,} = {_figure(kappa.observed, kappa)}",
        ),
        Step(
            "Chance agreement: each row total times its column total, over N²",
            f"({products}) / {counts.n:,}² = {_figure(kappa.expected, kappa)}",
        ),
        Step("Kappa: (observed − chance) / (1 − chance)", _correction(kappa)),
    ]
    headline = calculation.headline
    if headline is not kappa and headline.estimate is not None:
        title = (
            "Weighted kappa: the same, but ratings d steps apart earn "
            f"1 − (d / {len(counts.categories) - 1})² of an agreement"
        )
        steps.append(Step(title, _correction(headline)))
    if headline.se is not None and headline.ci_conventional:
        limits = numbers.shown(headline.statistic, 0, headline.ci_conventional)[1]
        steps.append(
            Step(
                "The conventional interval, as other programs print it. "
                "The one reported here holds its level better in small samples",
                f"SE = {numbers.number(headline.se, 4)}, {confidence_label(headline)} {limits}",
            )
        )
    return steps


def _figure(value: float | None, kappa: Estimate) -> str:
    """Near certain chance agreement, four decimals would read as a division by zero."""
    places = numbers.score_places(1 - (kappa.expected or 0)) + 2
    return numbers.coefficient(value or 0, places)


def _correction(kappa: Estimate) -> str:
    observed, chance = _figure(kappa.observed, kappa), _figure(kappa.expected, kappa)
    return (
        f"({observed} − {chance}) / (1 − {chance}) = {numbers.coefficient(kappa.estimate or 0, 3)}"
    )


def band(calculation: Calculation) -> str:
    return "perfect" if is_perfect(calculation.headline) else calculation.headline.band or ""


def verdict(calculation: Calculation) -> str:
    result = calculation.result
    standard = f"the standard of {numbers.mark(result.standard or 0)}"
    if result.verdict == "undefined":
        return f"Kappa is undefined because {calculation.headline.undefined}."
    if result.verdict == "missed":
        return f"Below {standard}."
    dips = result.verdict == "met_uncertain" and calculation.headline.ci
    return f"Meets {standard}{', though the interval dips below it' if dips else ''}."


def next_steps(calculation: Calculation) -> list[str]:
    """Below the standard, the findings themselves say what to do."""
    result = calculation.result
    first = _NEXT.get(result.verdict or "")
    if first and not calculation.counts.cells_are_known:
        first = "Find the whole table if you can: without an interval, the estimate's precision is unknown."
    return [*filter(None, [first]), *(one.message for one in selection.actionable(result))]


def assumptions(calculation: Calculation) -> list[str]:
    return [
        "The same two raters coded every item, without seeing each other’s codes.",
        "The items are independent: not, say, many turns from a few interviews.",
        "Each item belongs to exactly one category.",
        "The categories are listed in order, and are evenly spaced."
        if calculation.result.level == "ordinal"
        else "The categories have no order, so every disagreement counts the same.",
        "The items resemble those of the study. Kappa falls when one category dominates.",
    ]


def as_text(calculation: Calculation) -> str:
    """Everything, for the clipboard. Tabs make the tables paste into a spreadsheet."""

    def lines(grid: TextTable) -> list[str]:
        return ["\t".join(row) for row in (grid.header, *grid.rows)]

    caveat = [] if calculation.counts.cells_are_known else [WITHHELD]
    parts = [
        [apa_sentence(calculation.result), verdict(calculation), *caveat],
        lines(calculation.coefficients()),
        [f"Counts (rows: {RATERS[0]}; columns: {RATERS[1]})", *lines(calculation.table())],
        ["Working", *(f"{step.title}: {step.arithmetic}" for step in working(calculation))],
        lines(calculation.per_category()),
        ["What to do next", *next_steps(calculation)],
        ["Assumptions", *assumptions(calculation)],
    ]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"
