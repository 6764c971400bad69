"""The list of studies, starting one, and a study's overview."""

from datetime import date

from flask import Blueprint, abort, g, redirect, request
from werkzeug import Response

from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem
from irrflow.pipeline.examples import examples, write_example
from irrflow.report.selection import VERDICTS
from irrflow.web import exports, standing
from irrflow.web.rendering import FOREIGN, address, posted_files, render
from irrflow.web.study import Study

routes = Blueprint("home", __name__)


@routes.get("/")
def studies() -> str:
    changed = {one: (one.folder / CONFIG).stat().st_mtime for one in g.studies.all().values()}
    latest_first = sorted(changed, key=changed.__getitem__, reverse=True)
    listing = [(one, date.fromtimestamp(changed[one]), _data_of(one)) for one in latest_first]
    return render("home.html", studies=listing, folder=g.studies.root, examples=list(examples()))


def _data_of(study: Study) -> list[str]:
    """Studies that began with a drop are only numbered, so their files tell them apart."""
    return sorted(path.name for path in (study.folder / exports.DATA).glob("[!.~]*"))


@routes.post("/start")
def start() -> Response:
    if not (name := request.form["name"].strip()):
        raise InputError(Problem("The study has no name.", "Type one. It names its folder."))
    study = g.studies.start(name)
    study.begin()
    return redirect(address("", study), 303)


@routes.post("/try")
def try_files() -> Response:
    dropped = posted_files()
    g.study = study = g.studies.start("Study", numbered=True)
    with study.lock:
        study.begin()
        exports.add(study, dropped)
    return redirect(address("ratings"), 303)


@routes.post("/example")
def example() -> Response:
    name = request.form.get("name") or next(iter(examples()))
    if name not in examples():
        abort(400, FOREIGN)
    study = g.studies.start("Example", numbered=True)
    write_example(study.folder, name)
    return redirect(address("ratings", study), 303)


@routes.get("/studies/<study>/")
def overview() -> str:
    results = standing.headlines(g.study)
    steps = standing.steps(g.study, results)
    return render(
        "overview.html",
        steps=steps,
        next=standing.next_screen(steps),
        headlines=results or [],
        words=VERDICTS,
    )
