"""Write docs/settings.md and config/config.schema.json from the config's own descriptions."""

import json
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from typer.main import get_command

from irrflow.cli import application
from irrflow.notation.statistics import STATISTICS
from irrflow.settings.config import SECTIONS, Config, Variable
from irrflow.settings.fields import Group, control_of
from irrflow.settings.options import OPTIONS, flag

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# Settings

`config/config.yaml` describes a study. Only `files` and `variables` are required, and `irrflow init`
writes both. A misspelt setting is an error. Values are read as typed, so `no` and `01` stay labels.
`config/config.schema.json` describes the same for editors.

Most top-level settings are also options of `check` and `init`: `rater_from` is `--rater-from`.
Other options are shown in brackets.
"""
NEVER_HEADLINES = (
    "light_kappa",
    "category_kappa",
    "cut_point_kappa",
    "icc_inter",
    "icc_intra",
    "g_coefficient",
    "phi_coefficient",
    "kappa_with_tolerance",
    "event_kappa",
    "count_icc",
    "duration_icc",
)
SET_BY_IRRFLOW = ("period", "may_wait")
ON_THE_COMMAND_LINE = {
    parameter.name.replace("__", ".")
    for command in get_command(application()).commands.values()
    for parameter in command.params
} & OPTIONS.keys()


def allowed(annotation: object) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(value for part in get_args(annotation) for value in allowed(part))


def entry(path: str, field: FieldInfo) -> str:
    option = flag(path) if path in ON_THE_COMMAND_LINE else None
    unexpected = option and option != "--" + path.replace("_", "-")
    name = f"`{path.rpartition('.')[2]}`" + (f" (`{option}`)" if unexpected else "")
    shown = field.default and isinstance(field.default, str | int | float)
    meaning = field.description.replace("*", "\\*")
    values = allowed(field.annotation)
    if any(isinstance(value, str) and value not in meaning for value in values):
        meaning += f" Values: {in_code(values)}."
    return f"- {name}: {meaning}" + (f" Default: {field.default}." if shown else "")


def entries(prefix: str, fields: dict[str, FieldInfo], but: tuple[str, ...] = ()) -> str:
    return "\n".join(entry(prefix + key, one) for key, one in fields.items() if key not in but)


def in_group(fields: dict[str, FieldInfo], group: Group | None) -> dict[str, FieldInfo]:
    return {
        key: one for key, one in fields.items() if getattr(control_of(one), "group", None) == group
    }


def page() -> str:
    top = Config.model_fields
    parts = [INTRODUCTION.rstrip()]
    for group in (*Group, None):
        if listed := entries("", in_group(top, group), but=(*SET_BY_IRRFLOW, *SECTIONS)):
            parts += [f"## {group or 'More at the top level'}", listed]
    shared = tuple(
        key
        for key, field in Variable.model_fields.items()
        if key in top and top[key].description == field.description
    )
    parts += [
        "## Under each of `variables`",
        f"As above, for one variable: {in_code(shared)}. Also:",
        entries("variables.", Variable.model_fields, but=(*SET_BY_IRRFLOW, *shared)),
    ]
    for key, model in SECTIONS.items():
        parts += [f"## Under `{key}`", entries(f"{key}.", model.model_fields)]
    headlines = tuple(
        key
        for key, statistic in STATISTICS.items()
        if statistic.family in ("kappa", "alpha", "icc", "concordance")
        and key not in NEVER_HEADLINES
    )
    return "\n\n".join([*parts, "## Values of `coefficient`", in_code(headlines) + ".\n"])


def in_code(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def generated() -> dict[Path, str]:
    schema = json.dumps(Config.model_json_schema(), indent=1) + "\n"
    return {ROOT / "docs/settings.md": page(), ROOT / "config/config.schema.json": schema}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
