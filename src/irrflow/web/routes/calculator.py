"""The calculator's screen, and its two requests."""

from flask import Blueprint, Response, jsonify
from pydantic import BaseModel

from irrflow.calculator import explanation
from irrflow.calculator.calculation import WITHHELD, Calculation, calculate
from irrflow.calculator.counts import ALL_ZERO, MOST_CATEGORIES, from_cells
from irrflow.calculator.pasted import read_table, read_totals
from irrflow.calculator.totals import from_totals
from irrflow.model.errors import InputError
from irrflow.notation import display, numbers
from irrflow.report.figures import Axis
from irrflow.report.sentences import rich_sentence
from irrflow.report.style import confidence_label, symbol
from irrflow.web.rendering import posted_json, render

routes = Blueprint("calculator", __name__)


class Typed(BaseModel):
    cells: list[list[str]]
    categories: list[str] = []
    ordered: bool = False
    totals: bool = False


class Clipboard(BaseModel):
    text: str
    totals: bool = False
    keep_margins: bool = False


@routes.get("/calculator")
def screen() -> str:
    return render("calculator.html", most_categories=MOST_CATEGORIES)


@routes.errorhandler(InputError)
def bad_input(error: InputError) -> Response:
    return jsonify(error=str(error))


@routes.post("/calculator/paste")
def paste() -> Response:
    copied = posted_json(Clipboard)
    if copied.totals:
        return jsonify(read_totals(copied.text))
    return jsonify(read_table(copied.text, keep_margins=copied.keep_margins))


@routes.post("/calculate")
def answer() -> Response:
    typed = posted_json(Typed)
    try:
        counts = (from_totals if typed.totals else from_cells)(typed.cells, typed.categories)
    except InputError as error:
        cells = [
            {
                "row": one.rows[0] - 1 if one.rows else 0,
                "column": int(one.column or 1) - 1,
                "message": one.cause,
            }
            for one in error.problems
            if one.rows or one == ALL_ZERO
        ]
        if not cells:
            raise
        return jsonify(cells=cells)
    calculation = calculate(counts, ordered=typed.ordered)
    return jsonify(html=_as_html(calculation), text=explanation.as_text(calculation))


def _as_html(calculation: Calculation) -> str:
    result, headline, counts = calculation.result, calculation.headline, calculation.counts
    name, value, limits, _, _ = display.cells(headline, result.standard)
    return render(
        "result.html",
        calculation=calculation,
        result=result,
        headline=headline,
        kappa=result["cohen_kappa"],
        name=name,
        symbol=symbol(headline.statistic),
        value=value,
        interval=limits and f"{confidence_label(headline)} {limits}",
        axis=Axis.around([0, 1, max(-1, min(headline.ci or [headline.estimate or 0]))], 4, 96),
        bars=list(zip(counts.categories, counts.agreed, calculation.by_chance, strict=True)),
        longest=max(*counts.agreed, *calculation.by_chance) or 1,
        sentence=rich_sentence(result),
        withheld=None if counts.cells_are_known else WITHHELD,
        working=explanation,
        numbers=numbers,
    )
