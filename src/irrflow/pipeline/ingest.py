"""The first stage: from files to the ratings that are analysed. Every door comes through here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from irrflow.cycle.frame import listed_ids
from irrflow.cycle.training import Training, training_items
from irrflow.model.cycle import TRAINING, Attempt
from irrflow.model.errors import InputError, Problem, listed
from irrflow.model.estimate import Finding, Note
from irrflow.model.ratings import Bools, Ratings
from irrflow.notation.numbers import agreeing, counted
from irrflow.pipeline.adjudicator import absent, called_in
from irrflow.pipeline.side_files import side_files
from irrflow.pipeline.waiting import is_double_coded
from irrflow.readers.formats.labels import fold, label_key, natural_key
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.ratings.periods import in_time_order
from irrflow.readers.read import Intake, read
from irrflow.settings.config import Config
from irrflow.settings.options import switched_on


def ingest(
    files: Mapping[str, Path],
    config: Config,
    *more: FileSet,
    study: Path = Path(),
    attempts: Sequence[Attempt] = (),
) -> Intake:
    """``more`` are a study's coding sheets and key, and ``attempts`` those of its certification."""
    if name := config.consensus.adjudicator:  # whose ratings rightly follow from the others'
        config = config.updated(keep_raters=[*config.keep_raters, name])
    side = side_files(files, config, study)
    ids = listed_ids(study, config) if config.loose_ids else []
    intake = read(side.exports, side.options, *side.sets, *more, lists=side.lists, listed_ids=ids)
    variables = [own[0] for own in intake.readings.values()]
    training = _training(variables, config, attempts, [one.sha256 for one in intake.sources])
    adjudicator, drift = called_in(variables, config), config.drift
    doubts = absent(variables, config)

    def analysed(ratings: Ratings) -> Ratings:
        ratings = _without_training(ratings, training)
        if adjudicator:
            ratings = adjudicator.set_apart(ratings)
        if doubts and ratings.name == variables[0].name:
            ratings = replace(ratings, findings=(*ratings.findings, *doubts))
        if not drift.by:
            return ratings
        if config.group_by in (None, drift.by):  # then the ordered periods are the groups
            ratings = replace(ratings, group=None)
        return in_time_order(ratings, drift.by, drift.dates, drift.order)

    readings = {name: list(map(analysed, own)) for name, own in intake.readings.items()}
    if not any(is_double_coded(own[0]) for own in readings.values()):
        raise _nothing_double_coded(bool(training.left_out))
    return replace(intake, readings=readings)


def _training(
    variables: Sequence[Ratings], config: Config, attempts: Sequence[Attempt], digests: list[str]
) -> Training:
    """A key to all that was double-coded checked the study's own ratings, and trained no one."""

    def given(coder: str, variable: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for ratings in (one for one in variables if fold(one.name) == fold(variable)):
            is_own = np.array([label_key(name) == label_key(coder) for name in ratings.raters])
            own = ratings.take(is_own[ratings.rater])
            pairs = zip(own.item.tolist(), own.value.tolist(), strict=True)
            found |= {own.items[item]: own.label(value) for item, value in pairs}
        return found

    if not attempts:
        return Training()
    items = {one.sampled[0][at] for one in variables for at in np.unique(one.sampled[1]).tolist()}
    found = training_items(attempts, config, items, digests, given)
    rest = (one.take(~_among(one, found.left_out)) for one in variables)
    if config.certification.same_ids or any(map(is_double_coded, rest)):
        return found
    return Training(unclear=found.left_out | found.unclear)


def _among(ratings: Ratings, items: Collection[str]) -> Bools:
    ids, place = ratings.sampled
    return np.array([item in items for item in ids], bool)[place]


def _without_training(ratings: Ratings, training: Training) -> Ratings:
    if training.unclear:
        ids = sorted(training.unclear, key=natural_key)
        message = (
            f"A key in certification had the {agreeing(len(ids), 'id', 'ids')} of {counted(len(ids), 'study item')} "
            f"({listed(ids, 5)}), which {agreeing(len(ids), 'was', 'were')} kept. If trainees saw "
            f"{agreeing(len(ids), 'that very item', 'those very items')}, set "
            f"{switched_on('certification.same_ids')}; if not, set "
            f"{switched_on('certification.separate_ids')}."
        )
        finding = Finding("assumption", "clear", message, topic="shared_ids")
        ratings = replace(ratings, findings=(*ratings.findings, finding))
    if not training.left_out or not (drop := _among(ratings, training.left_out)).any():
        return ratings
    return replace(ratings.take(~drop), notes=(*ratings.notes, Note(TRAINING, int(drop.sum()))))


def _nothing_double_coded(has_training: bool) -> InputError:
    without = "the training items and the key" if has_training else "the key"
    mend = "Double-code some study items." + has_training * (
        " If training items only share their ids with those, "
        f"set {switched_on('certification.separate_ids')}."
    )
    cause = f"Without {without}, no item has two ratings."
    return InputError(Problem(cause, mend, awaits_ratings=True))
