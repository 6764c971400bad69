"""Starting a study: a short, commented config."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem
from irrflow.model.ratings import Ratings
from irrflow.pipeline.study_files import reference_file
from irrflow.readers.files import expand
from irrflow.readers.formats import numerals
from irrflow.readers.ratings import scales
from irrflow.readers.read import Intake
from irrflow.settings.config import Config

_PLAIN = re.compile(r"[^\W\d][\w./-]*(?: [\w./-]+)*|-?(?:0|[1-9]\d*)")
_YAML_WORDS = {"yes", "no", "y", "n", "on", "off", "true", "false", "null"}
_SUGGESTIONS = """
# sample:
#   total: 250        # items in the whole study, to check the rule of 30 items or 20%
#   random: true      # only if the double-coded items were chosen at random

# study:              # the report claims nothing that you do not state here
#   raters: trained coders
#   items: interviews
#   independent: true
#   disagreements: discussion
"""
_ABOUT_THE_REFERENCE = "#   reference_standard: the biopsy\n"
_ABOUT_MODELS = """
# model_details:      # what the paper must say of each model
#   {}: {{name: GPT-4o, version: 2024-08-06, date: in March 2025, prompt: that in Supplement A}}
"""


def check_free(study: Path, *others: Path) -> None:
    if taken := [path for path in (Path(CONFIG), *others) if os.path.lexists(study / path)]:
        mend = "Edit it, or start a new study in another folder with --study DIR."
        raise InputError(
            Problem(
                "The file exists already, and init never overwrites.", mend, str(study / taken[0])
            )
        )


def _create(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        stream.write(content)


def settings_found(given: Config, intake: Intake) -> dict[str, Any]:
    """Return what the user gave and what was detected, nested as in a config, without the files."""
    settings = given.model_dump(exclude_defaults=True) | intake.options.model_dump(
        exclude_defaults=True, exclude={"variables", "period"}
    )
    if given.reference:  # reading names the reference's file by its stem
        settings["reference"] = given.reference
    for key in ("files", "variables", "level", "categories", "for_variable"):
        settings.pop(key, None)
    variables = {one.name: _variable(one, given, intake) for one in intake.settled()}
    return settings | {"variables": variables}


def _variable(ratings: Ratings, given: Config, intake: Intake) -> dict[str, Any]:
    stated = given.variables.get(ratings.name)
    own = stated.model_dump(exclude_defaults=True) if stated else {}
    own |= intake.options.own(ratings.name).model_dump(exclude_defaults=True)
    declared = intake.options.coding(ratings.name).categories
    # Open coding adds codes, and a model's refusals are no categories.
    is_open = ratings.codes or ratings.unit or (not declared and _only_models_rated(ratings))
    found = () if is_open else ratings.categories
    is_sorted = not declared and ratings.level == "nominal" and len(found) > 2
    steps = scales.in_scale_order(found) if is_sorted else None
    settings = {"level": "multi" if ratings.codes else ratings.level} | own
    settings["categories"] = list(steps or found or declared)
    if settings.pop("order", None):
        settings.pop("unordered", None)
    if is_sorted and not steps and not all(map(numerals.is_number, found)):
        settings["unordered"] = True
    return {key: value for key, value in settings.items() if value not in (None, [])}


def _only_models_rated(ratings: Ratings) -> bool:
    return set(ratings.raters) <= set(ratings.design.named("model"))


def write_config(study: Path, files: Mapping[str, Path], given: Config, intake: Intake) -> None:
    """Write down what the user gave and what was detected, so that later runs detect nothing."""
    settings = settings_found(given, intake)
    variables = settings.pop("variables")
    if given.join:
        settings["join"] = [_relative(path, study) for path in expand(given.join, Path()).values()]
    if reference := reference_file(given, Path()):
        settings["reference"] = _relative(reference, study)
    lines = [
        "# An irrflow study: 'irrflow run' turns it into a report. Paths start at the study folder.",
        "",
        "files:",
        *(f"  - {as_yaml(_relative(path, study))}" for path in files.values()),
        *(
            f"{key}: {as_yaml(value)}  # {Config.model_fields[key].description}"
            for key, value in settings.items()
        ),
        "",
        "# The codebook. Any other label is an error; list ordinal categories from low to high.",
        "variables:",
        *(line for name, own in variables.items() for line in _variable_lines(name, own)),
    ]
    if any(map(_only_models_rated, intake.settled())):
        lines.append("# The models' answers make no codebook. List the categories that you allow.")
    suggestions = _SUGGESTIONS + _ABOUT_THE_REFERENCE * bool(given.reference)
    suggestions += _ABOUT_MODELS.format(as_yaml(given.models[0])) if given.models else ""
    _create(study / CONFIG, ("\n".join(lines) + "\n" + suggestions).encode())


def _variable_lines(name: str, settings: dict[str, Any]) -> Iterator[str]:
    yield f"  {as_yaml(name)}:"
    for key, value in settings.items():
        advice = "  # For level: ordinal, put them in order and delete this line."
        yield f"    {key}: {as_yaml(value)}{advice * (key == 'unordered')}"
    if settings["level"] == "nominal" and scales.in_scale_order(settings.get("categories", ())):
        yield "    # These form a scale. For level: ordinal, add any step that no one used."


def _relative(path: Path, study: Path) -> str:
    """Keep a path absolute only where it shares no folder with the study."""
    file, folder = path.parent.resolve() / path.name, study.resolve()
    related = file.parts[:2] == folder.parts[:2]
    return Path(os.path.relpath(file, folder) if related else file).as_posix()


def as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{as_yaml(key)}: {as_yaml(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_yaml, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    return json.dumps(
        value, ensure_ascii=isinstance(value, str) and not value.isprintable() and value.isascii()
    )
