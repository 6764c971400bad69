"""Giving a command its options from the schema."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import starmap
from typing import Annotated, Any

import typer

from irrflow.model.errors import Problem
from irrflow.settings.config import Config
from irrflow.settings.fields import Settings
from irrflow.settings.file import validated
from irrflow.settings.options import OPTIONS, Option, as_settings, flag, options_of

Command = Callable[..., None]

_TYPES: dict[str, Any] = {"switch": bool, "value": str | None, "two": tuple[str, str] | None}


def with_options(*keys: str) -> Callable[[Command], Command]:
    """Replace a command's ``settings`` parameter with these options, and hand it their values."""
    by_flag = {flag(key): key for key in reversed(keys)}  # of two with one flag, the first has it
    return _with([OPTIONS[key] for key in keys if key in by_flag.values()], as_settings)


def with_options_of(model: type[Settings]) -> Callable[[Command], Command]:
    """Do the same for settings that are no part of a config."""
    return _with(list(options_of(model)), dict)


def _with(
    options: Sequence[Option], convert: Callable[[dict[str, Any]], dict[str, Any]]
) -> Callable[[Command], Command]:
    named = {one.key.replace(".", "__"): one for one in options}

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [one for one in own if one.name != "settings"]
        parameters += starmap(_parameter, named.items())

        @wraps(command)
        def with_settings(**values: Any) -> None:
            typed = {one.key: value for name, one in named.items() if (value := values.pop(name))}
            command(settings=convert(typed), **values)

        with_settings.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_settings.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_settings

    return decorate


def _parameter(name: str, option: Option) -> inspect.Parameter:
    # --level takes one value in a config, but repeats here, once for each variable.
    repeats = option.kind not in _TYPES or option.key == "level"
    metavar = option.control.metavar
    listed = metavar and not all(value in option.description for value in option.values)
    shown = (
        option.description,
        f"One of: {', '.join(option.values)}." if listed else "",
        "Repeat for more." if repeats and option.key != "level" else "",
        f"By default {option.default}." if option.default else "",
    )
    declared = typer.Option(
        option.flag,
        metavar=metavar or "|".join(option.values) or None,
        help=" ".join(filter(None, shown)),
        rich_help_panel=option.control.group.value,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if option.kind == "switch" else None,
        annotation=Annotated[list[str] | None if repeats else _TYPES[option.kind], declared],
    )


def as_config(settings: dict[str, Any]) -> Config:
    def locate(place: tuple[str, ...], cause: str, mend: str) -> Problem:
        if place[:1] == ("for_variable",) and len(place) > 2:
            return Problem(f"{flag(place[2])} for {place[1]} {cause}", mend)
        key = next((key for key in (".".join(place[:2]), *place[:1]) if key in OPTIONS), None)
        return Problem(f"{flag(key) if key else 'The command'} {cause}", mend)

    return validated(Config, settings, locate)
