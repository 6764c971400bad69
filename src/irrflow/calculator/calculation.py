"""The kappa calculator's results, which the command and the page both show."""

from dataclasses import dataclass, replace

from irrflow.assess.judge import judge
from irrflow.calculator.counts import Counts
from irrflow.model.estimate import Estimate, Note
from irrflow.model.results import FORMAT, StudyResult, VariableResult
from irrflow.notation import display, numbers
from irrflow.pipeline.stages import assess_variable
from irrflow.report import selection
from irrflow.report.style import confidence_label
from irrflow.settings.analysis import Analysis, Criteria

# A category against the rest is a 2 × 2 table, which its totals and agreed count do fix.
_FIXED_BY_TOTALS = ("percent_agreement", "category_kappa", "specific_agreement")
WITHHELD = (
    "Several tables have these totals. All give this kappa, but its interval, weighted kappa "
    "and the confusions depend on which it was, so they are left out."
)


@dataclass(frozen=True, slots=True)
class TextTable:
    """A table as text. The first cell of each row names it."""

    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Calculation:
    counts: Counts
    result: VariableResult

    @property
    def headline(self) -> Estimate:
        return self.result[self.result.primary or ""]

    @property
    def study(self) -> StudyResult:
        return StudyResult(FORMAT, (self.result,))

    @property
    def by_chance(self) -> list[float]:
        """How many agreements on each category the raters' totals alone would give."""
        totals = zip(self.counts.row_totals, self.counts.column_totals, strict=True)
        return [row * column / self.counts.n for row, column in totals]

    def coefficients(self) -> TextTable:
        rows = [display.row(one, self.result) for one in selection.key_estimates(self.result)]
        interval = confidence_label(self.headline)
        return TextTable(("Statistic", "Estimate", interval, "p", "Interpretation"), rows)

    def table(self) -> TextTable:
        counts = self.counts
        rows = [
            (
                name,
                *(
                    f"{count:,}" if counts.cells_are_known or row == column else "?"
                    for column, count in enumerate(cells)
                ),
                f"{sum(cells):,}",
            )
            for row, (name, cells) in enumerate(zip(counts.categories, counts.cells, strict=True))
        ]
        rows.append(("Total", *(f"{total:,}" for total in (*counts.column_totals, counts.n))))
        return TextTable(("", *counts.categories, "Total"), rows)

    def per_category(self) -> TextTable:
        rows: list[tuple[str, ...]] = []
        kappas = [one for one in self.result.estimates if one.statistic == "category_kappa"]
        for kappa, agreed, chance in zip(kappas, self.counts.agreed, self.by_chance, strict=True):
            _, value, limits, _, band = display.cells(kappa, self.result.category_standard)
            counts = f"{agreed:,}", numbers.number(chance, 1)
            rows.append((kappa.category or "", value, limits, band, *counts))
        interval = confidence_label(self.headline)
        return TextTable(
            ("Category", "Kappa", interval, "Interpretation", "Agreed", "By chance"), rows
        )


def calculate(counts: Counts, *, ordered: bool = False) -> Calculation:
    ratings = counts.ratings(ordered=ordered and counts.cells_are_known)
    result = assess_variable([ratings], True, Analysis(), Criteria())
    if not counts.cells_are_known:
        result = judge(_without_cells(result), Criteria(), None)
    return Calculation(counts, result)


def _without_cells(result: VariableResult) -> VariableResult:
    """Drop all that another table with the same totals and agreed counts would change."""
    estimates = tuple(
        one if one.statistic in _FIXED_BY_TOTALS else _bare(one)
        for one in result.estimates
        if one.statistic != "stuart_maxwell"
    )
    return replace(
        result,
        estimates=estimates,
        findings=(),
        confusions=(),
        raters=tuple(replace(rater, swapped=None) for rater in result.raters),
        notes=(Note(WITHHELD, 1),),
    )


def _bare(estimate: Estimate) -> Estimate:
    """Cohen's test against zero uses only the totals, so it keeps its p."""
    return replace(
        estimate,
        se=None,
        p=estimate.p if estimate.statistic == "cohen_kappa" else None,
        ci=None,
        ci_method=None,
        ci_conventional=None,
        ci_conventional_method=None,
        upper_adjusted=None,
    )
