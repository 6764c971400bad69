"""How results show as text and in a notebook, and how they become a DataFrame."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS

if TYPE_CHECKING:
    import pandas as pd

    from irrflow.model.diagnostics import BiasTest, CarelessRater
    from irrflow.model.estimate import Estimate
    from irrflow.model.results import VariableResult

_COLUMNS = (
    "statistic",
    "pair",
    "category",
    "estimate",
    "se",
    "p",
    "band",
    "n_items",
    "ci_method",
    "undefined",
)


def as_frame(estimates: Sequence["Estimate"]) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for one in estimates:
        row = {name: getattr(one, name) for name in _COLUMNS}
        for name, limits in (("ci", one.ci), ("ci_conventional", one.ci_conventional)):
            row[f"{name}_lower"], row[f"{name}_upper"] = limits or (float("nan"), float("nan"))
        rows.append(row)
    return pd.DataFrame(rows)


def cells(estimate: "Estimate", standard: float | None = None) -> tuple[str, str, str, str, str]:
    """Return an estimate's name, value, interval, p and band, as text."""
    name = STATISTICS[estimate.statistic].name
    name = name[0].upper() + name[1:] + (f": {estimate.category}" if estimate.category else "")
    if estimate.estimate is None:
        return name, "undefined", "", "", estimate.undefined or ""
    value, limits = numbers.shown(estimate.statistic, estimate.estimate, estimate.ci, standard)
    return (
        name,
        value,
        limits,
        "" if estimate.p is None else numbers.p_value(estimate.p),
        estimate.band or "",
    )


def within_tolerance(result: "VariableResult") -> str:
    steps = " step" if result.tolerance == 1 else " steps"
    return f"Agreement within {numbers.plain(result.tolerance or 0)}{steps * (result.level == 'ordinal')}"


def bias_figures(test: "BiasTest", result: "VariableResult") -> list[str]:
    """Return the rater's rate, mean or SD, and the others'."""
    if test.aspect == "code_use":
        return [numbers.percent(one) for one in (test.own, test.others)]
    return [numbers.number(one, numbers.score_places(result.sd)) for one in (test.own, test.others)]


def careless_figures(found: "CarelessRater", result: "VariableResult") -> list[str]:
    """Return the distance or agreement of the pairs with this rater, and of the other pairs."""
    if not result.is_ordered:
        return [numbers.percent(1 - one) for one in (found.own, found.others)]
    places = numbers.score_places(result.sd)
    return [numbers.number(one, places) for one in (found.own, found.others)]


def row(estimate: "Estimate", result: "VariableResult") -> tuple[str, ...]:
    """Return the cells, by the variable's own standard and tolerance."""
    name, *rest = cells(estimate, result.standard_for(estimate))
    is_within = estimate.statistic == "agreement_within_tolerance"
    return within_tolerance(result) if is_within else name, *rest


def as_html(
    estimates: Sequence[tuple[str, "Estimate"]], caption: str = "", notes: Sequence[str] = ()
) -> str:
    """Each estimate comes with what it is of, unless that is all the coders."""
    level = numbers.plain(100 * estimates[0][1].confidence) if estimates else "95"
    head = "".join(
        f"<th>{name}</th>"
        for name in ("Statistic", "Estimate", f"{level}% CI", "<i>p</i>", "Interpretation")
    )
    texts = (
        (f"{name}, {of}" if of else name, *rest)
        for of, one in estimates
        for name, *rest in [cells(one)]
    )
    rows = ("".join(f"<td>{escape(text)}</td>" for text in row) for row in texts)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    remarks = "".join(f"<li>{escape(note)}</li>" for note in notes)
    table = f"<table><caption>{escape(caption)}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return table + (f"<ul>{remarks}</ul>" if remarks else "")
