"""The attempts on record, under today's names, and where each coder stands."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from irrflow.assess.roster import Terms, roster
from irrflow.cycle import records
from irrflow.cycle.codebook import variable_called
from irrflow.model.cycle import Attempt, Standing
from irrflow.readers.formats.labels import label_key
from irrflow.settings.config import Config


def terms(config: Config) -> Terms:
    settings = config.certification
    return Terms(settings.passes, settings.attempts, settings.valid_days)


def on_record(study: Path, config: Config) -> list[Attempt]:
    """Return the attempts under the names that coders and variables have today."""
    coders = {label_key(old): new for old, new in config.rater_names.items()}

    def today(attempt: Attempt) -> Attempt:
        card = attempt.scorecard
        names = {one.name: variable_called(one.name, config) or one.name for one in card.variables}
        scores = tuple(replace(one, name=names[one.name]) for one in card.variables)
        card = replace(card, coder=coders.get(label_key(card.coder), card.coder), variables=scores)
        answers = {names.get(name, name): own for name, own in attempt.answers.items()}
        return replace(attempt, scorecard=card, answers=answers)

    return list(map(today, records.load_all(Attempt, study)))


def current_roster(study: Path, config: Config) -> tuple[Standing, ...]:
    """Return each coder's standing, without the items that they missed."""
    day = config.certification.as_of or date.today()
    return tuple(
        replace(one, scorecard=one.scorecard and one.scorecard.in_brief())
        for one in roster(on_record(study, config), terms(config), day)
    )
