"""The attempts on record, under today's names, and where each coder stands."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path, PureWindowsPath

from irrflow.assess.roster import Terms, roster
from irrflow.cycle import records
from irrflow.cycle.codebook import variable_called
from irrflow.model.cycle import Attempt, Standing
from irrflow.model.errors import InputError
from irrflow.readers.files import expand
from irrflow.readers.formats.labels import label_key
from irrflow.readers.roles.rater_names import current_name
from irrflow.settings.config import Config


def terms(config: Config) -> Terms:
    settings = config.certification
    return Terms(settings.passes, settings.attempts, settings.valid_days)


def on_record(study: Path, config: Config) -> list[Attempt]:
    """Return the attempts under the names that coders and variables have today."""

    def today(attempt: Attempt) -> Attempt:
        card = attempt.scorecard
        names = {one.name: variable_called(one.name, config) or one.name for one in card.variables}
        scores = tuple(replace(one, name=names[one.name]) for one in card.variables)
        card = replace(card, coder=current_name(card.coder, config), variables=scores)
        answers = {names.get(name, name): own for name, own in attempt.answers.items()}
        return replace(attempt, scorecard=card, answers=answers)

    return list(map(today, records.load_all(Attempt, study)))


def current_roster(study: Path, config: Config) -> tuple[Standing, ...]:
    """Return each coder's standing, without the items that they missed."""
    if not (attempts := on_record(study, config)):
        return ()
    day = config.certification.as_of or date.today()
    tested = [
        replace(one, scorecard=one.scorecard and one.scorecard.in_brief())
        for one in roster(attempts, terms(config), day)
    ]

    def masters(names: Sequence[str]) -> list[Standing]:
        return [Standing(current_name(name, config), "master", 0, 0) for name in names]

    # Of two standings of one person, the later counts.
    found = masters(_named_by_keys(attempts, study, config))
    every = (*found, *tested, *masters(config.certification.master))
    by_name = {one.coder.casefold(): one for one in every}
    return tuple(by_name[name] for name in sorted(by_name))


def _named_by_keys(attempts: Sequence[Attempt], study: Path, config: Config) -> list[str]:
    """A key may name its maker or, where each file is a coder, have the name of one."""
    keys = {
        label_key(PureWindowsPath(name).stem) for one in attempts for name in [*one.inputs][-1:]
    }
    coders: list[str] = []
    if config.rater_from == "file":
        with suppress(InputError):  # training comes before any export
            coders = [path.stem for path in expand(config.files, study).values()]
    named = (one.master for one in attempts if one.master)
    return [*named, *(name for name in coders if label_key(name) in keys)]
