"""The options that ``check`` and ``init`` share, each the twin of a config key."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.flags import flag

if TYPE_CHECKING:
    from irrflow.study.config import Config

TEXT, TEXTS, FLAG = str | None, list[str] | None, bool

# Panel -> config key -> (type, placeholder, help)
OPTIONS: dict[str, dict[str, tuple[Any, str | None, str]]] = {
    "Layout (found by itself where it is plain)": {
        "item": (TEXTS, "COL", "The item's id; repeat if it takes several columns."),
        "rater": (TEXT, "COL", "The column that names the rater."),
        "rater_columns": (TEXTS, "COL", "One rater's column; repeat for each."),
        "rater_from": (TEXT, "file|sheet|folder|row", "Each of these is one rater."),
        "variables": (TEXTS, "COL", "A variable to read; repeat for more."),
        "header_pattern": (TEXT, "PATTERN", "Such as '{variable}_{rater}'."),
        "item_columns": (TEXTS, "COL", "The items' columns, such as Q1..Q30."),
        "variable_column": (TEXT, "COL", "The column that names the variable."),
        "value": (TEXT, "COL", "The column with the rating."),
        "variable_from": (TEXT, "file|sheet", "Each of these is one variable."),
        "name_pattern": (TEXT, "PATTERN", "For file or sheet names: '{rater}_*'."),
        "batches": (FLAG, None, "The files hold different items of the same raters."),
        "column_pairs": (FLAG, None, "Each two columns are one variable (ReCal)."),
        "sheets": (TEXTS, "NAME", "A sheet to read."),
        "header": (TEXT, "ROW", "The header's row; 0 if there is none."),
        "tool": (TEXT, "none", "Read a tool's export as a plain table."),
    },
    "Codebook": {
        "level": (TEXTS, "[VAR=]LEVEL", "nominal, ordinal, interval, ratio or multi."),
        "categories": (TEXTS, "LABEL", "A category; repeat, in scale order."),
        "range": (tuple[str, str] | None, "LOW HIGH", "The possible scores."),
        "missing": (TEXTS, "TEXT", "A text that means no rating, such as 99."),
        "blank": (TEXT, "LABEL|missing", "What an empty cell means among x marks."),
        "separator": (TEXT, "TEXT", "Between several codes in one cell."),
        "recode": (TEXTS, "OLD=NEW", "Replace or merge a label."),
    },
    "Rows and names": {
        "where": (TEXTS, "COL=VALUE", "Keep only such rows."),
        "exclude": (TEXTS, "COL=VALUE", "Leave out such rows."),
        "duplicates": (TEXT, "first|last", "Which repeated rating counts."),
        "raters": (TEXTS, "NAME", "Read only these raters."),
        "rater_names": (TEXTS, "OLD=NEW", "Rename or merge a rater."),
        "loose_ids": (FLAG, None, "Match ids such as P01 and p1."),
        "as_typed": (FLAG, None, "Look-alike ids and labels are different."),
        "decimal": (TEXT, "point|comma", "The decimal mark, where unclear."),
        "encoding": (TEXT, "NAME", "The code page, such as cp1251."),
    },
    "Timed events and text spans": {
        "bin": (TEXT, "SECONDS", "The width of a time bin."),
        "unit": (TEXT, "UNIT", "document, paragraph, sentence or character."),
        "onset": (TEXT, "COL", "The column of an event's start."),
        "offset": (TEXT, "COL", "The column of an event's end."),
        "code": (TEXT, "COL", "The column of an event's code."),
        "time_unit": (TEXT, "seconds|milliseconds", "For plain numbers."),
        "raters_in_tiers": (FLAG, None, "Each tier or column is a rater."),
    },
    "Statistics": {
        "icc_form": (TEXT, "2,1", "The ICC to lead with."),
        "coefficient": (TEXT, "ID", "The headline, such as gwet_ac1."),
        "standard": (TEXT, "X", "The pass mark."),
        "tolerance": (TEXT, "X", "Scores this close count as agreeing."),
        "confidence": (TEXT, "X", "The confidence level."),
        "cluster": (TEXT, "COL", "The participant or transcript of each item."),
        "group_by": (TEXT, "COL", "Give results for each site, wave or round."),
    },
}
FLAGS = {key: flag(key) for panel in OPTIONS.values() for key in panel}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's ``settings`` parameter with the options, and hand it their values."""
    own = [
        parameter
        for parameter in inspect.signature(command).parameters.values()
        if parameter.name != "settings"
    ]
    shared = [
        inspect.Parameter(
            key,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if kind is FLAG else None,
            annotation=Annotated[
                kind, typer.Option(flag(key), metavar=metavar, help=text, rich_help_panel=panel)
            ],
        )
        for panel, options in OPTIONS.items()
        for key, (kind, metavar, text) in options.items()
    ]

    @wraps(command)
    def with_settings(**values: Any) -> None:
        given = {key: value for key in FLAGS if (value := values.pop(key))}
        command(settings=given, **values)

    with_settings.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    with_settings.__annotations__ = {
        parameter.name: parameter.annotation for parameter in (*own, *shared)
    }
    return with_settings


def as_config(given: dict[str, Any]) -> tuple["Config", dict[str, str]]:
    """Return the config, and the levels given as VAR=LEVEL, which must not narrow the variables."""
    from irrflow.study.config_file import validated

    settings = dict(given)
    for key in ("recode", "rater_names"):
        settings[key] = dict(_pair(key, text) for text in given.get(key, ()))
    settings |= {"where": {}, "exclude": {}}
    for key in ("where", "exclude"):
        for column, value in (_pair(key, text) for text in given.get(key, ())):
            target = "exclude" if column.endswith("!") else key
            settings[target].setdefault(column.removesuffix("!"), []).append(value)
    levels = {
        name: level
        for name, _, level in (text.rpartition("=") for text in settings.pop("level", ()))
    }
    if len(levels) < len(set(given.get("level", ()))):
        raise InputError(
            Problem(
                "--level is given twice.",
                "Name the variable each time, as in --level tone=ordinal.",
            )
        )

    def locate(place: tuple[str, ...], cause: str, mend: str) -> Problem:
        return Problem(f"{FLAGS.get(place[0], place[0]) if place else 'The command'} {cause}", mend)

    checked: dict[str, str] = {
        name: validated({"level": level}, locate).level or "" for name, level in levels.items()
    }
    return validated(settings | {"level": checked.pop("", None)}, locate), checked


def _pair(key: str, text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise InputError(
            Problem(f"{flag(key)} {quoted(text)} has no = sign.", "Write it as NAME=VALUE.")
        )
    return left.strip(), right.strip()
