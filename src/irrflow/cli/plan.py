"""``irrflow plan``."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from irrflow.cli.options import with_options_of
from irrflow.locations import CONFIG
from irrflow.model.errors import Problem
from irrflow.settings.cycle import Plan
from irrflow.settings.fields import flag_of
from irrflow.settings.file import required_config, validated


@with_options_of(Plan)
def plan(
    study: Annotated[Path, typer.Option(metavar="DIR", help="The study folder.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the plan as JSON.")] = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Say how many items give a wanted precision, or show that a standard is exceeded."""
    from irrflow.cli import terminal
    from irrflow.pipeline import planning

    def locate(place: tuple[str, ...], cause: str, mend: str) -> Problem:
        return Problem(f"{flag_of(place[0], Plan.model_fields[place[0]])} {cause}", mend)

    if "per_participant" not in settings and (study != Path() or Path(CONFIG).is_file()):
        from irrflow.pipeline.drawing import items_per_participant

        settings["per_participant"] = items_per_participant(study, required_config(study))
    goal = validated(Plan, settings, locate)
    found = planning.plan(goal)
    if as_json:
        sizes = {"n_items": found.n_items, "n_participants": found.n_participants, "ci": found.ci}
        print(json.dumps(goal.model_dump(include={"statistic", "expected", "raters"}) | sizes))
        return
    terminal.say(found.premise)
    for answer in found.answers:
        terminal.say(answer, "bold", 2)
    terminal.table(found.header, found.rows)
