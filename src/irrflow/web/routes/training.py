"""Certification: a key and trainees' files in, feedback and certificates out."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request
from werkzeug import Response

from irrflow.cycle import records
from irrflow.cycle.attempts import PAGES
from irrflow.cycle.roster import current_roster
from irrflow.model.cycle import Attempt, Standing
from irrflow.model.errors import InputError, Problem
from irrflow.pipeline.certifying import certify
from irrflow.report.certification import VERDICTS, scores
from irrflow.report.filenames import personal_names
from irrflow.settings.config import Config
from irrflow.settings.fields import Group
from irrflow.web import answers, exports, fields, uploads
from irrflow.web.rendering import FOREIGN, address, posted_choices, posted_files, render
from irrflow.web.routes.settings import controls, posted_place
from irrflow.web.study import OWN_FOLDER, dumped

routes = Blueprint("training", __name__)

KEYS, SCORED, WAITING = "training/keys", "training/attempts", f"{OWN_FOLDER}/trainees"
_READING = {
    one.place: one
    for group in (Group.COMMON, Group.LAYOUT, Group.ROWS, Group.SEGMENTS)
    for one in fields.in_group(group)
}
_PAGE = re.compile(r"(?P<coder>.+)_attempt_(?P<number>\d+)_.*")


@dataclass(frozen=True, slots=True)
class Handout:
    coder: str
    attempt: int
    is_certificate: bool
    name: str


def _handouts(roster: Sequence[Standing]) -> list[Handout]:
    names = {personal_names([one.coder])[0]: one.coder for one in roster}
    found = (
        Handout(
            names.get(parts["coder"], parts["coder"]),
            int(parts["number"]),
            path.stem.endswith("certificate"),
            path.name,
        )
        for path in (g.study.folder / PAGES).glob("*")
        if (parts := _PAGE.fullmatch(path.name))
    )
    return sorted(found, key=lambda one: (one.coder, one.attempt, one.is_certificate))


def _whose(waiting: Mapping[str, Path], roster: Sequence[Standing]) -> dict[str, str]:
    """Suggest a coder of the roster whom a file's name holds, or else what sets that name apart."""
    stems = {key: exports.unversioned(uploads.split(path.name)[0]) for key, path in waiting.items()}
    words = {key: re.split(r"[\s_]+", stem) for key, stem in stems.items()}
    found = {}
    for key, own in words.items():
        apart = [word for word in own if not all(word in other for other in words.values())]
        known = [one.coder for one in roster if exports.has_words(stems[key], one.coder)]
        is_a_name = apart != own and any(len(word) > 1 and word.isalpha() for word in apart)
        found[key] = max(known, key=len, default=" ".join(apart) if is_a_name else stems[key])
    return found


def _here() -> Response:
    return redirect(address("training"), 303)


@routes.get("/training")
def screen() -> str:
    folder = g.study.folder
    waiting = uploads.kept_in(folder / WAITING)
    roster = current_roster(folder, g.study.written())
    return render(
        "training.html",
        keys=uploads.kept_in(folder / KEYS),
        waiting=waiting,
        whose=_whose(waiting, roster),
        reading=_READING.values(),
        given=g.study.notes.training,
        roster=roster,
        attempts=records.load_all(Attempt, folder)[::-1],
        handouts=_handouts(roster),
        scores=scores,
        words=VERDICTS,
        **controls(),
    )


@routes.post("/training/key")
def add_key() -> Response:
    for upload in posted_files():
        uploads.keep(upload, g.study.folder / KEYS)
    return _here()


@routes.post("/training/files")
def add_trainees() -> Response:
    for upload in posted_files():
        uploads.keep(upload, g.study.folder / WAITING)
    return _here()


@routes.post("/training/set")
def change_reading() -> Response:
    field = _READING.get(posted_place()) or abort(400, FOREIGN)
    given = answers.edited(Config, g.study.notes.training, field, request.form.getlist("value"))
    g.study.note(training=dumped(given))
    return _here()


@routes.post("/training/remove")
def remove_trainee() -> Response:
    if path := uploads.kept_in(g.study.folder / WAITING).get(request.form["number"]):
        uploads.set_aside(path, g.study.folder)
    return _here()


@routes.post("/training/score")
def score() -> Response:
    study = g.study
    key = uploads.kept_in(study.folder / KEYS).get(request.form.get("key", ""))
    if key is None or not (files := _named_trainees()):
        raise InputError(Problem("Scoring needs a key and a trainee’s file.", "Add them above."))
    given = Config.model_validate(study.notes.training)
    for choice in posted_choices():
        given = answers.applied(given, choice)
    study.note(training=dumped(given))
    study.stop()
    found = certify(files, {key.name: key}, given, study.folder, study.config())
    study.news = [
        " ".join([f"{one.card.coder}: {VERDICTS[one.card.verdict]}.", one.card.reason, *one.lines])
        for one in found
    ]
    home = uploads.new_folder(study.folder / SCORED)
    for path in files.values():
        path.rename(home / path.name)
    shutil.rmtree(study.folder / WAITING)
    return _here()


def _named_trainees() -> dict[str, Path]:
    """A file is named after its trainee, so the name that was typed for it becomes its name."""
    files: dict[str, Path] = {}
    waiting = uploads.kept_in(g.study.folder / WAITING)
    whose = _whose(waiting, current_roster(g.study.folder, g.study.written()))
    for number, path in waiting.items():
        stem = uploads.safe_stem(request.form.get(f"name-{number}", "")) or whose[number]
        if stem.casefold() in (uploads.split(name)[0].casefold() for name in files):
            cause = "Two files have one trainee."
            raise InputError(Problem(cause, "Say whose each is.", path.name))
        name = stem + uploads.split(path.name)[1]
        files[name] = path.rename(path.with_name(name))
    return files
