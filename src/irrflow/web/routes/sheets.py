"""The two rounds of workbooks: coding sheets from a draw, and consensus sheets."""

from collections import Counter

from flask import Blueprint, g, request
from werkzeug import Response

from irrflow.cycle import sheet_files
from irrflow.cycle.draws import participants_of
from irrflow.cycle.roster import current_roster
from irrflow.model.cycle import Draw
from irrflow.model.errors import InputError, Problem, Problems
from irrflow.notation.numbers import counted
from irrflow.pipeline import drawing, settling
from irrflow.settings.config import Config
from irrflow.web import answers, returns
from irrflow.web.rendering import posted_choices, posted_files, render
from irrflow.web.routes.report import FINAL_DATA
from irrflow.web.routes.settings import back, controls

routes = Blueprint("sheets", __name__)


def _answered() -> Config:
    """Apply the answer that came with the form, and end a run that it would outdate."""
    if choices := posted_choices():
        answers.answer(g.study, choices)
    g.study.stop()
    return g.study.config()


@routes.get("/draw")
def draw_screen() -> str:
    folder, config = g.study.folder, g.study.written()
    sheets, certified, coming, problems, obstacles = [], [], [], Problems(), Problems()
    with problems.collecting():
        sheets = drawing.progress(folder, config)
        roster = current_roster(folder, config)
        certified = [one.coder for one in roster if one.status == "certified"]
        if config.variables and (config.files or config.sample.items):
            with obstacles.collecting():
                coming = drawing.foresee(folder, config)
    return render(
        "draw.html",
        sheets=sheets,
        certified=certified,
        forecast=" ".join(map(_forecast, coming)),
        obstacles=obstacles,
        problems=problems,
        preview=g.study.preview(),
        **controls(),
    )


def _forecast(new: Draw) -> str:
    """Say what a draw would be, since it cannot be taken back."""
    size = f"{len(new.drawn):,} of {counted(len(new.frame), 'item')}"
    if not new.frame:
        size = f"{counted(len(new.drawn), 'item')} in place of what has left the study"
    elif new.by:
        whose = participants_of([new])
        n_whole = len({whose[one.item] for one in new.drawn})
        size += f" (by {new.by}: {n_whole:,} of {len(set(new.participants)):,})"
    loads = Counter(coder for one in new.drawn for coder in one.coders)
    shares = ", ".join(f"{count:,} for {coder}" for coder, count in sorted(loads.items()))
    return f"This will draw {size}" + (f": {shares}." if shares else ".")


@routes.post("/draw")
def draw() -> Response:
    g.study.news = drawing.draw_in_study(g.study.folder, _answered()).lines
    return back()


@routes.post("/draw/again")
def draw_again() -> Response:
    if not (size := request.form["size"].strip()).isdecimal() or not 0 < len(size.lstrip("0")) < 8:
        raise InputError(Problem("That is no number of items.", "Type one, such as 30."))
    g.study.news = drawing.draw_again(g.study.folder, _answered(), int(size)).lines
    return back()


@routes.post("/draw/reassign")
def reassign() -> Response:
    g.study.news = drawing.reassign(g.study.folder, _answered(), [request.form["coder"]]).lines
    return back()


@routes.post("/sheets")
def take_back() -> Response:
    g.study.news = returns.take_back(g.study, posted_files())
    return back()


@routes.get("/settle")
def settle_screen() -> str:
    seen, state, problems = g.study.preview(), None, Problems()
    if seen.whole:
        with problems.collecting():
            state = settling.settlement(g.study.folder, g.study.config(), seen.whole)
    return render(
        "settle.html",
        preview=seen,
        columns=seen.columns,
        state=state,
        problems=problems,
        sheets=sheet_files.for_consensus(g.study.folder),
        final_data=FINAL_DATA,
        **controls(),
    )


@routes.post("/settle")
def settle() -> Response:
    settled = settling.settle(g.study.folder, _answered())
    wrote = "The sheet is ready." if settled.sheet else "Every disagreement is on a sheet already."
    g.study.news = [wrote, *settled.warnings]
    return back()
