"""Settings as command-line options and page fields, and answers to questions as settings."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from irrflow.model.errors import Choice, InputError, Problem, closest, quoted
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import MODELS, Place, standard_key
from irrflow.settings.fields import Control, Group, control_of, flag_of, overlaid
from irrflow.settings.reading import ReadOptions

Options = TypeVar("Options", bound=ReadOptions)
Kind = Literal["switch", "value", "two", "list", "pairs", "conditions"]

_TYPED_AS_LISTS = ("variables", "for_variable", "rater")
_namers: list[Callable[[str, str], str]] = []
_SETTING_IN_NAME = re.compile(r"\.([a-z_-]+)=")


@dataclass(frozen=True, slots=True)
class Option:
    """A setting as the doors offer it. ``key`` is its place in the config, such as sample.seed."""

    key: str
    flag: str
    description: str
    default: Any
    kind: Kind
    values: tuple[str, ...]
    control: Control


def _types(annotation: Any) -> Iterator[Any]:
    yield annotation
    for inner in get_args(annotation):
        yield from _types(inner)


def kind_of(field: FieldInfo) -> Kind:
    containers = [get_origin(one) for one in _types(field.annotation)]
    if dict in containers:
        return "conditions" if list in containers else "pairs"
    if list in containers:
        return "list"
    return "two" if tuple in containers else "switch" if field.annotation is bool else "value"


def values_of(field: FieldInfo) -> tuple[str, ...]:
    """Return the words that a setting may be, if it has a fixed list."""
    literals = (one for one in _types(field.annotation) if get_origin(one) is Literal)
    return get_args(next(literals, None))


def options_of(model: type[BaseModel], section: Place = ()) -> Iterator[Option]:
    for name, field in model.model_fields.items():
        if control := control_of(field):
            key = ".".join((*section, name))
            yield Option(
                key,
                flag_of(name, field),
                field.description or "",
                field.default,
                "list" if key in _TYPED_AS_LISTS else kind_of(field),
                values_of(field),
                control,
            )


_DECLARED = [one for section, model in MODELS.items() for one in options_of(model, section)]
OPTIONS = {
    one.key: one for one in sorted(_DECLARED, key=lambda one: list(Group).index(one.control.group))
}
TOP_LEVEL = [key for key in OPTIONS if "." not in key]


def flag(key: str) -> str:
    return OPTIONS[key].flag if key in OPTIONS else key


def option(key: str, value: str = "") -> str:
    """Name an option both ways, because a message may answer a command or a config."""
    if _namers:
        return _namers[-1](key, value)
    if key not in OPTIONS:
        return f"{key} in the config"
    return f"{flag(key)} {value}".rstrip() + f" (config: {key})"


def config_key(key: str) -> str:
    """Name a setting for which no command has an option."""
    return by_door(f"{key} in the config", option(key))


def switched_on(key: str) -> str:
    """End the words "set ..." for a switch that no command has an option for."""
    return by_door(f"{key} to true", option(key))


def typed(text: str) -> str:
    """Quote an argument so that it can be pasted. cmd.exe knows only double quotation marks."""
    if re.fullmatch(r"[\w.:/=+-]+", text):
        return text
    if os.name != "nt" and re.search(r'["$`\\!]', text):
        return shlex.quote(text)
    return '"' + text.replace('"', '""') + '"'


def as_command(parts: Sequence[str]) -> str:
    return " ".join(map(typed, parts))


def by_door(command: str, page: str) -> str:
    """Choose between two wordings of advice that names no setting."""
    return page if _namers else command


@contextmanager
def named_by(namer: Callable[[str, str], str]) -> Iterator[None]:
    """Let messages, in every thread, name a setting as a door without options does."""
    _namers.append(namer)
    try:
        yield
    finally:
        _namers.pop()


def as_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Turn what was typed for each option into settings, nested as in a config."""
    settings: dict[str, Any] = {}
    for key, value in given.items():
        section, _, name = key.rpartition(".")
        if key == "level":
            found = _levels([value] if isinstance(value, str) else value)
        elif key == "for_variable":
            found = {key: _of_single_variables(value)}
        else:
            found = _setting(name, OPTIONS[key].kind, value, flag(key))
        settings = overlaid(settings, {section: found} if section else found)
    return settings


def _setting(key: str, kind: Kind, given: Any, shown: str) -> dict[str, Any]:
    if kind not in ("pairs", "conditions"):
        return {key: given}
    found: dict[str, Any] = {}
    for text in given:
        name, equals, value = map(str.strip, text.partition("="))
        if not equals:
            cause = f"{shown} {quoted(text)} has no = sign."
            raise InputError(Problem(cause, "Write it as NAME=VALUE."))
        if key in ("where", "exclude") and name.endswith("!"):
            found = overlaid(found, {"exclude": {name[:-1]: [value]}})
        else:
            found = overlaid(found, {key: {name: [value] if kind == "conditions" else value}})
    return found


def _levels(given: Sequence[str]) -> dict[str, Any]:
    levels = {name: level for name, _, level in (text.rpartition("=") for text in given)}
    if len(levels) < len(set(given)):
        mend = "Name the variable each time, as in --level tone=ordinal."
        raise InputError(Problem("--level is given twice.", mend))
    shared = {"level": levels.pop("")} if "" in levels else {}
    return shared | {"for_variable": {name: {"level": level} for name, level in levels.items()}}


def _of_single_variables(given: Sequence[str]) -> dict[str, Any]:
    fields, found = VariableOptions.model_fields, dict[str, Any]()
    for text in given:
        candidates = list(_SETTING_IN_NAME.finditer(text))  # a name may hold dots itself
        parts = next((one for one in candidates if standard_key(one[1]) in fields), None)
        if parts is None:
            near = closest(candidates[0][1], fields) if candidates else None
            mend = (
                f"Write it as in --for tone.{near or 'missing'}=VALUE. A variable's own coefficient, "
                "tolerance or standard goes under its name in the config."
            )
            raise InputError(
                Problem(f"--for {quoted(text)} names no setting for reading a variable.", mend)
            )
        key, value = standard_key(parts[1]), text[parts.end() :]
        kind = kind_of(fields[key])
        one = tuple(value.split()) if kind == "two" else value
        own = _setting(key, kind, one if kind in ("switch", "value", "two") else [one], "--for")
        found = overlaid(found, {text[: parts.start()]: own})
    return found


def _texts(value: Any) -> list[str]:
    """Return a setting's value as it is typed, once for each time that the option is repeated."""
    if isinstance(value, Mapping):
        return [f"{name}={text}" for name, own in value.items() for text in _texts(own)]
    return list(map(str, value)) if isinstance(value, list | tuple) else [str(value)]


def arguments(choice: Choice) -> list[str]:
    """Return what to add to a command to give this answer."""
    found: list[str] = []
    for key, value in choice.settings.items():
        texts = _texts(value)
        if key == "for_variable":
            for name, own in value.items():
                found += arguments(Choice(choice.label, own, name))
        elif choice.variable is not None and key == "level":
            found += [flag(key), f"{choice.variable}={value}"]
        elif choice.variable is not None:
            is_two = kind_of(VariableOptions.model_fields[key]) == "two"
            for text in [" ".join(texts)] if is_two else texts:
                found += [flag("for_variable"), f"{choice.variable}.{key}={text}"]
        elif (kind := OPTIONS[key].kind) in ("switch", "two"):
            found += [flag(key), *(texts if kind == "two" else ())]
        else:
            found += [part for text in texts for part in (flag(key), text)]
    return found


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Return a choice's settings as a config holds them."""
    settings: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        settings = overlaid(settings, {section: {name: value}} if section else {name: value})
    if "variables" in settings:
        settings["variables"] = {name: {} for name in _texts(settings["variables"])}
    return settings


def answered(options: Options, choice: Choice) -> Options:
    """Apply an answer, just as adding its arguments to the command would."""
    settings = nested(choice.settings)
    is_shared = choice.variable is None
    return options.extended(
        settings if is_shared else {"for_variable": {choice.variable: settings}}
    )
