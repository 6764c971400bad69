"""Write docs/settings.md and config/config.schema.json from the config's own descriptions."""

import json
from pathlib import Path

from typer.main import get_command

from irrflow.cli import application
from irrflow.notation.statistics import STATISTICS
from irrflow.settings.config import SECTIONS, Config, Variable
from irrflow.settings.options import OPTIONS, flag

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# Settings

`config/config.yaml` describes a study. Only `files` and `variables` are required, and
`irrflow init` writes both. A misspelt setting is an error. Every value is read as typed, so
`no` and `01` stay labels. A setting with an option can also be given to `check` and `init`.
`config/config.schema.json` describes the same for editors; `make settings` rewrites both.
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
TITLES = {"Top level": ("", Config), "Under each of `variables`": ("variables.", Variable)} | {
    f"Under `{key}`": (f"{key}.", model) for key, model in SECTIONS.items()
}
ON_THE_COMMAND_LINE = {
    parameter.name.replace("__", ".")
    for command in get_command(application()).commands.values()
    for parameter in command.params
} & OPTIONS.keys()


def page() -> str:
    parts = [INTRODUCTION]
    for title, (prefix, model) in TITLES.items():
        rows = [f"## {title}\n", "| Setting | Option | Default | Meaning |", "|---|---|---|---|"]
        for key, field in model.model_fields.items():
            if key in SET_BY_IRRFLOW:
                continue
            option = f"`{flag(prefix + key)}`" if prefix + key in ON_THE_COMMAND_LINE else ""
            shown = field.default and isinstance(field.default, str | int | float)
            meaning = field.description.replace("*", "\\*").replace("|", "\\|")
            rows.append(f"| `{key}` | {option} | {field.default if shown else ''} | {meaning} |")
        parts.append("\n".join(rows) + "\n")
    return "\n".join([*parts, coefficients()])


def coefficients() -> str:
    rows = [
        "## Values of `coefficient`\n",
        "Which of these fit depends on the level and the number of raters. One that does not fit",
        "is refused with a list of those that do.\n",
        "| Id | Coefficient |",
        "|---|---|",
    ]
    rows += [
        f"| `{key}` | {statistic.name} |"
        for key, statistic in STATISTICS.items()
        if statistic.family in ("kappa", "alpha", "icc", "concordance")
        and key not in NEVER_HEADLINES
    ]
    return "\n".join(rows) + "\n"


def generated() -> dict[Path, str]:
    schema = json.dumps(Config.model_json_schema(), indent=1) + "\n"
    return {ROOT / "docs/settings.md": page(), ROOT / "config/config.schema.json": schema}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
