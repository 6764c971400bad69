"""What a study folder holds for the stages: exports, coding sheets, a key and records."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from irrflow.cycle import coding_sheets, records, sheet_files
from irrflow.cycle.frame import Frame, exports_of, respelled, with_lone_coder, without
from irrflow.cycle.keys import KeyFile, key_set
from irrflow.cycle.roster import on_record
from irrflow.model.cycle import Draw
from irrflow.model.errors import InputError, Problem
from irrflow.model.ratings import Ratings
from irrflow.pipeline import waiting
from irrflow.pipeline.ingest import ingest
from irrflow.readers.files import expand
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.read import Intake
from irrflow.settings.config import Config
from irrflow.settings.options import by_door


def _waiting_for_sheets() -> InputError:
    mend = by_door(
        "Save the filled-in sheets in the study's sheets folder, under their own names.",
        "Drop the filled-in sheets under “Draw”.",
    )
    cause = "No coding sheet has been filled in yet, so no item has two ratings."
    return InputError(Problem(cause, mend, awaits_ratings=True))


def ingest_study(config: Config, study: Path) -> Intake:
    files = exports_of(config, study)
    if has_sheets := bool(sheet_files.for_coding(study)):
        config = with_lone_coder(config, files)
    options = config.reading()
    file_sets, findings = coding_sheets.read_back(study, config)
    is_waiting = has_sheets and not file_sets
    if not config.files and not file_sets:
        raise _waiting_for_sheets()
    if config.drift.key:
        key = KeyFile(expand([config.drift.key], study), options)
        file_sets.append(key_set(key, options, config))
    attempts = on_record(study, config)

    def read(*, may_wait: bool) -> Intake:
        own = config.updated(may_wait=may_wait)
        return ingest(files, own, *file_sets, study=study, attempts=attempts)

    try:
        return waiting.noted(read(may_wait=True), config, findings)
    except InputError as error:
        if not all(problem.awaits_ratings for problem in error.problems):
            raise
    if is_waiting:
        raise _waiting_for_sheets()
    try:
        return read(may_wait=False)  # which fails too, and shows the ids that do not meet
    except InputError as error:
        first, draw = error.problems[0], by_door("with 'irrflow sample'", "for coding sheets")
        mend = f"{first.mend} If second coding has not begun, draw its items {draw}."
        raise InputError(first if has_sheets else replace(first, mend=mend)) from None


def frame_in_use(
    config: Config, study: Path, variables: Sequence[Ratings]
) -> tuple[list[str] | None, list[Draw]]:
    """Return the list of items and the draws, without the items that have left the study."""
    draws = records.load_all(Draw, study)
    if not draws and not config.sample.items:
        return None, []
    frame = Frame(study, config)
    known = (item for one in variables for item in one.sampled[0])
    spelled = IdSpellings(known, loose=config.loose_ids)
    listed = list(map(spelled, frame.listed()))
    spelled.add(listed).add(frame.spelled(item) for one in draws for item in one.frame)
    draws = respelled(draws, spelled, config)
    rated = {one.sampled[0][at] for one in variables for at in np.unique(one.sampled[1]).tolist()}
    unrated = {*listed, *(item for one in draws for item in one.frame)} - rated
    gone = frame.has_left(unrated) & unrated if unrated else set()
    in_use = [item for item in listed if item not in gone] if config.sample.items else None
    return in_use, [without(one, gone) for one in draws]
