"""A study's ratings: its exports, its coding sheets and its key, less the training items."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from irrflow.model.cycle import TRAINING, Draw
from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.ratings import Ratings
from irrflow.model.results import Note, SourceAccount
from irrflow.readers.options import Reading
from irrflow.readers.periods import in_time_order
from irrflow.readers.read import read
from irrflow.study.config import Config
from irrflow.study.cycle import draws, records
from irrflow.study.cycle.keys import KeyFile, key_side
from irrflow.study.files import digest, expand


def ingest_settings(config: Config, study: Path) -> dict[str, Any]:
    """Return all that the ratings depend on, contents of files included."""
    sheets = [study / path for path in draws.sheet_paths(records.load_all(Draw, study))]
    if not config.files and not sheets:
        mend = "List the coders' exports under files, or write coding sheets with 'irrflow sample'."
        raise InputError(
            Problem('The setting "files" is missing or empty.', mend, "config/config.yaml")
        )
    exports = expand([*config.files, *filter(None, [config.drift.key])], study)
    return {
        "files": config.files,
        "reading": config.reading() | {"group_by": config.drift.by or config.group_by},
        "drift": config.drift.model_dump(),
        "training": sorted(draws.training_items(study, config)),
        "contents": digest([*exports.values(), *sheets]),
    }


def read_study(
    settings: Mapping[str, Any], study: Path
) -> tuple[list[Ratings], list[SourceAccount]]:
    options, drift = Reading.model_validate(settings["reading"]), settings["drift"]
    sides = draws.sheet_sides(study, options)
    key = expand([drift["key"]], study) if drift["key"] else {}
    sides += [key_side(KeyFile(key, options), options)] if key else []
    taken = {path.resolve() for side in sides for path in side.files.values()}
    files = {
        name: path
        for name, path in expand(settings["files"], study).items()
        if path.resolve() not in taken
    }
    intake = read(files, options, *sides)
    found = {one.name: one for one in intake.settled()}
    variables = [
        _without_training(found[name], set(settings["training"])) for name in options.variables
    ]
    if drift["by"]:
        variables = [_by_period(one, drift) for one in variables]
    return variables, intake.sources


def _by_period(ratings: Ratings, drift: Mapping[str, Any]) -> Ratings:
    """The key stands outside time, so its ratings join the first period."""
    key = ratings.is_key
    if ratings.group is not None and key.any():
        ratings = replace(ratings, group=np.where(key, ratings.group[~key][0], ratings.group))
    return in_time_order(ratings, drift["by"], drift["dates"], drift["order"])


def _without_training(ratings: Ratings, training: set[str]) -> Ratings:
    if training:
        ids, place = ratings.sampled
        drop = np.array([item in training for item in ids])[place]
        notes = (*ratings.notes, Note(TRAINING, int(drop.sum()))) if drop.any() else ratings.notes
        ratings = replace(ratings.take(~drop), notes=notes)
    if np.bincount(ratings.independent().item, minlength=1).max() < 2:
        cause = f"Without the training items and the key, no item has two ratings of {quoted(ratings.name)}."
        mend = (
            "Double-code some study items. If training items only share their ids with those, "
            "set certification.separate_ids to true."
        )
        raise InputError(Problem(cause, mend))
    return ratings
