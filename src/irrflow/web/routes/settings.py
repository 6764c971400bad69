"""The codebook, the plan and all other settings. Each control saves itself."""

from typing import Any

from flask import Blueprint, abort, g, redirect, request
from werkzeug import Response

from irrflow.model.errors import Problems
from irrflow.settings.config import Place
from irrflow.settings.cycle import Plan
from irrflow.settings.fields import Group
from irrflow.web import answers, fields, standing, uploads
from irrflow.web.fields import Field
from irrflow.web.rendering import FOREIGN, address, parsed, posted_files, render
from irrflow.web.study import dumped
from irrflow.web.titles import title_of

routes = Blueprint("settings", __name__)

ATTACHED = "attached"
_PLAN_TITLES = {
    "statistic": "Coefficient",
    "expected": "Expected reliability",
    "width": "Width of the interval",
    "exceeds": "Standard to exceed",
    "raters": "Ratings of each item",
    "prevalence": "Shares of the categories",
    "per_participant": "Items for each participant",
}
_PLAN: dict[Place, Field] = {
    (key,): Field((key,), _PLAN_TITLES.get(key) or title_of(key), info)
    for key, info in Plan.model_fields.items()
}


def back() -> Response:
    """Show the screen that the form was on."""
    screen = request.args.get("from", "")
    return redirect(address(screen if screen.isalpha() else ""), 303)


def controls() -> dict[str, Any]:
    """Return what a screen needs to show the study's settings."""
    return {"fields": fields, "Group": Group, "settings": dumped(g.study.written())}


def posted_place() -> Place:
    return parsed(tuple[str, ...], request.form["place"])


@routes.get("/settings")
def everything() -> str:
    return render("settings.html", columns=g.study.preview().columns, **controls())


@routes.get("/codebook")
def codebook() -> str:
    seen, shown = g.study.preview(), controls()
    settings = shown["settings"]
    listed, others = settings.get("variables", {}), settings.get("for_variable", {})
    names = dict.fromkeys([*listed, *seen.variables, *others])
    settings["variables"] = {name: listed.get(name, {}) | others.get(name, {}) for name in names}
    slips = standing.slips_in_conditions(g.study.written())
    return render("codebook.html", preview=seen, slips=slips, columns=seen.columns, **shown)


@routes.post("/set")
def change() -> Response:
    field = fields.field_at(posted_place()) or abort(400, FOREIGN)
    answers.edit(g.study, field, request.form.getlist("value"))
    return back()


@routes.post("/attach")
def attach() -> Response:
    field = fields.field_at(posted_place())
    if field is None or not field.may_name_a_file:
        abort(400, FOREIGN)
    path = uploads.keep(posted_files()[0], g.study.folder / ATTACHED)
    answers.attach(g.study, field, path.relative_to(g.study.folder).as_posix())
    return back()


@routes.post("/entries")
def add_or_remove() -> Response:
    if (place := posted_place()) not in fields.ENTRIES:
        abort(400, FOREIGN)
    if "remove" in request.form:
        answers.remove_entry(g.study, place, request.form["remove"])
    else:
        typed = request.form.to_dict()
        answers.add_entry(g.study, place, typed.pop("name", ""), typed)
    return back()


@routes.post("/undo")
def undo() -> Response:
    g.study.undo()
    return back()


@routes.get("/plan")
def plan() -> str:
    goal, planned, problems = g.study.notes.plan, None, Problems()
    with problems.collecting():
        planned = standing.planned(g.study)
    shown = {"own": _PLAN.values(), "goal": goal, "planned": planned, "problems": problems}
    return render("plan.html", **shown, **controls())


@routes.post("/plan")
def change_plan() -> Response:
    field = _PLAN.get(posted_place()) or abort(400, FOREIGN)
    goal = answers.edited(Plan, g.study.notes.plan, field, request.form.getlist("value"))
    g.study.note(plan=dumped(goal))
    return redirect(address("plan"), 303)
