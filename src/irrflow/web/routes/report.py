"""Making the report, and every download. The browser can only choose among the files on offer."""

import io
import zipfile
from pathlib import Path

from flask import Blueprint, abort, g, redirect, send_file
from werkzeug import Response

from irrflow.cycle import records, sheet_files
from irrflow.cycle.attempts import PAGES
from irrflow.model.errors import InputError, Problem
from irrflow.pipeline import settling
from irrflow.pipeline.study_files import rating_files, subset_files
from irrflow.web import answers, exports
from irrflow.web.job import Job
from irrflow.web.rendering import address, posted_choices, render
from irrflow.web.routes.settings import controls
from irrflow.web.study import Study
from irrflow.workflow.runner import is_current

routes = Blueprint("report", __name__)

RESULTS = "results"
FINAL_DATA = {
    "final_data_wide.csv": "One row for each item (CSV)",
    "final_data.sav": "The same for SPSS",
    "final_data.csv": "Each value with its origin (CSV)",
}
NOT_READY = Problem(
    "The ratings are not ready for a report.", "Settle what is marked under “Ratings”."
)
# A study's pages may come from its own templates, so they run apart from the page's origin.
FILE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
    "font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
    "sandbox allow-scripts allow-modals allow-downloads"
)


@routes.get("/report")
def screen() -> str:
    study = g.study
    job = study.job
    if job and job.is_running:
        return render("running.html", job=job)
    return render(
        "report.html",
        preview=study.preview(),
        is_current=is_current(study.folder),
        has_pdf=(study.folder / RESULTS / "report.pdf").exists(),
        problems=job.problems if job and not job.succeeded else [],
        **controls(),
    )


@routes.post("/report")
def make() -> Response:
    study = g.study
    if choices := posted_choices():
        answers.answer(study, choices)
    if not (intake := study.preview().whole) or exports.arrivals(study):
        raise InputError(NOT_READY)
    study.config()
    study.stop()
    study.job = Job(study.folder, len(intake.readings))
    return redirect(address("report"), 303)


@routes.get(f"/{RESULTS}/<name>")
def result(name: str) -> Response:
    study = g.study
    if name in FINAL_DATA:
        return _as_file(name, settling.final_files(study.folder, study.config())[name])
    if not is_current(study.folder):
        abort(404, "The report is not up to date. Make it again.")
    return _send(study.folder / RESULTS, name)


@routes.get(f"/{sheet_files.SHEETS}/<name>")
def sheet(name: str) -> Response:
    return _send(g.study.folder / sheet_files.SHEETS, name)


@routes.get(f"/{PAGES}/<name>")
def handout(name: str) -> Response:
    return _send(g.study.folder / PAGES, name)


def _is_own(path: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(g.study.folder.resolve())


def _send(folder: Path, name: str) -> Response:
    """Send a copy, since Windows cannot replace a file that is open."""
    on_offer = {path.name: path for path in folder.glob("[!.]*") if _is_own(path)}
    path = on_offer.get(name) or abort(404, "There is no such file.")
    return _as_file(name, path.read_bytes())


def _as_file(name: str, content: bytes) -> Response:
    is_page = name.endswith(".html")
    response = send_file(io.BytesIO(content), download_name=name, as_attachment=not is_page)
    response.headers["Content-Security-Policy"] = FILE_POLICY
    return response


@routes.get("/study.zip")
def as_zip() -> Response:
    """The outputs go in ``report``: in ``results``, the next run would discard them."""
    folder, buffer, with_results = g.study.folder, io.BytesIO(), is_current(g.study.folder)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(filter(_is_own, _packed(g.study))):
            first, *rest = path.relative_to(folder).parts
            if first != RESULTS:
                archive.write(path, Path("study", first, *rest))
            elif with_results and rest[0] not in ("work", "logs"):
                archive.write(path, Path("study", "report", *rest))
    buffer.seek(0)
    return send_file(buffer, as_attachment=True, download_name="study.zip")


def _packed(study: Study) -> set[Path]:
    """The study's folder may hold much else, such as the videos."""
    parts = (
        "config",
        "attached",
        "training",
        "templates",
        records.RECORDS,
        sheet_files.SHEETS,
        PAGES,
        RESULTS,
    )
    found = {path for part in parts for path in (study.folder / part).rglob("[!.]*")}
    config = study.written()
    used = (*rating_files(config, study.folder), *subset_files(config, study.folder))
    return found | {path for path in used if ".." not in path.parts}
