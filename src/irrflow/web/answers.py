"""How the page's controls and buttons change a study's settings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import PureWindowsPath
from typing import Any

from pydantic import ValidationError

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config, Part, Place
from irrflow.settings.file import validated
from irrflow.settings.options import answered
from irrflow.web import fields
from irrflow.web.fields import Field, value_at
from irrflow.web.study import Study, dumped

NO_PATHS = Problem("The page takes no paths.", "Add the file itself.")
LAST_VARIABLE = Problem("A study needs a variable.", "Add or tick another first.")
_ORDERING = ("categories", "unordered", "order")
RATER_KEYS = ("rater", "rater_from", "rater_columns", "header_pattern")


def edit(study: Study, field: Field, typed: Sequence[str]) -> None:
    if field.is_path and any(typed):
        raise InputError(NO_PATHS)
    value, place, settings = field.parsed(typed), field.place, dumped(study.stated())
    if value and field.kind == "list" and field.values:  # ticks keep the order they were given in
        value = list(
            dict.fromkeys([*(one for one in field.held(settings) or () if one in value), *value])
        )
    if place[0] == "variables":
        settings, place = _for_one_variable(study, settings, place, value)
    _change(study, _put(settings, place, value))


def _for_one_variable(
    study: Study, settings: dict[str, Any], place: Place, value: Any
) -> tuple[dict[str, Any], Place]:
    """Where it can, leave the choice of variables open, so that later files can bring more."""
    _, name, key = place
    if key not in VariableOptions.model_fields or study.preview().awaited:
        settings = _with_variables_listed(study)
    own = ("variables" if name in settings.get("variables", ()) else "for_variable", name)
    if key == "categories":  # labels that were found in no order are in none until they are a scale
        held = study.written().coding(name)
        is_unordered = value and held.unordered and held.level != "ordinal"
        settings = _put(settings, (*own, "unordered"), is_unordered or None)
        settings = _put(settings, (*own, "order"), None)
    return settings, (*own, key)


def edited(
    kind: type[Part], settings: Mapping[str, Any], field: Field, typed: Sequence[str]
) -> Part:
    """Change settings that are not the study's own, such as those of a plan."""
    if field.is_path:
        raise InputError(NO_PATHS)
    changed = _put(settings, field.place, field.parsed(typed))
    _check_confined(settings, changed)
    return validated(kind, changed, lambda _, cause, mend: Problem(f"{field.title} {cause}", mend))


def attach(study: Study, field: Field, name: str) -> None:
    """Point a setting at a file that the server has just saved. In a list, it replaces its namesake."""
    settings = dumped(study.stated())
    value: str | list[str] = name
    if field.kind == "list":
        own = PureWindowsPath(name).name
        value = [
            *(one for one in field.held(settings) or () if PureWindowsPath(one).name != own),
            name,
        ]
    study.change(_valid(_put(settings, field.place, value)))


def answer(study: Study, choices: Sequence[Choice], clearing: Sequence[str] = ()) -> None:
    settings = dumped(study.stated())
    for key in clearing:
        settings = _put(settings, (key,), None)
    for choice in choices:
        if (
            choice.is_order and choice.settings.keys() & _ORDERING
        ):  # it replaces the labels that are there
            name = choice.variable
            homes = [()] if name is None else [("variables", name), ("for_variable", name)]
            for home, key in product(homes, _ORDERING):
                settings = _put(settings, (*home, key), None)
        settings = dumped(applied(_valid(settings), choice))
    _change(study, settings)


def applied(config: Config, choice: Choice) -> Config:
    if choice.is_order:
        ordered = {key: value for key, value in choice.settings.items() if key != "unordered"}
        choice = replace(choice, settings=ordered)
    try:
        result = answered(config, choice)
    except ValidationError as error:
        cause = f"This answer does not fit the study's settings: {error.errors()[0]['msg']}."
        raise InputError(Problem(cause, "Reload the page, and answer again.")) from None
    _check_confined(dumped(config), dumped(result))
    return result


def add_entry(study: Study, place: Place, name: str, typed: Mapping[str, str]) -> None:
    """Add a variable, or another named entry, with what was typed for its settings."""
    if not (name := " ".join(name.split())):
        raise InputError(Problem("The name is empty.", "Type one."))
    settings = _with_variables_listed(study) if place == ("variables",) else dumped(study.stated())
    if name.casefold() in map(str.casefold, value_at(settings, place) or ()):
        raise InputError(Problem(f"{quoted(name)} is there already.", "Choose another name."))
    own = {
        one.place[-1]: value
        for one in fields.ENTRIES[place].fields(name)
        if one.place[-1] in typed and (value := one.parsed([typed[one.place[-1]]])) is not None
    }
    _change(study, _put(settings, (*place, name), typed.get("formula") or own))


def remove_entry(study: Study, place: Place, name: str) -> None:
    settings = dumped(study.stated())
    if place == ("variables",):
        if name in study.preview().variables and not settings.get("variables"):
            settings = _with_variables_listed(study)
            if len(settings["variables"]) == 1:
                raise InputError(LAST_VARIABLE)
        settings = _put(settings, ("for_variable", name), None)
        settings = _put(settings, ("certification", "variables", name), None)
    _change(study, _put(settings, (*place, name), None))


def use_only(study: Study, names: Sequence[str]) -> None:
    """An unticked variable's settings are kept, in case it is ticked again."""
    if not names:
        raise InputError(LAST_VARIABLE)
    settings = dumped(_folded(_valid(_with_variables_listed(study))))
    known = study.notes.unticked | settings.get("variables", {})
    _change(study, settings | {"variables": {name: known.get(name, {}) for name in names}})
    study.note(unticked={name: own for name, own in known.items() if name not in names})


def _with_variables_listed(study: Study) -> dict[str, Any]:
    """Name every variable that was found: one that is named alone would be the only one."""
    settings = dumped(study.stated())
    if settings.get("variables"):
        return settings
    return settings | {"variables": study.preview().implied()}


def _put(settings: Mapping[str, Any], place: Place, value: Any) -> dict[str, Any]:
    """Return the settings with this value at this place, or with nothing there for None."""
    key, *rest = place
    if rest:
        if value is None and key not in settings:
            return dict(settings)
        value = _put(settings.get(key, {}), tuple(rest), value)
    return {name: own for name, own in (dict(settings) | {key: value}).items() if own is not None}


def _change(study: Study, settings: dict[str, Any]) -> None:
    config = _valid(settings)
    _check_confined(dumped(study.stated()), dumped(config))
    study.change(_folded(config))


def _valid(settings: Mapping[str, Any]) -> Config:
    def locate(place: Place, cause: str, mend: str) -> Problem:
        found = (fields.field_at(place[:depth]) for depth in range(len(place), 0, -1))
        title = next((one.title for one in found if one), "The study")
        return Problem(f"{title} {cause}", mend)

    return validated(Config, settings, locate)


def _folded(config: Config) -> Config:
    """Keep a listed variable's settings in one place."""
    settings = dumped(config)
    for name, own in config.for_variable.items():
        more = own.model_dump(exclude_unset=True)
        if name in config.variables:
            whole = config.variables[name].extended(more).model_dump(exclude_unset=True)
            settings = _put(settings, ("variables", name), whole)
        if name in config.variables or not more:
            settings = _put(settings, ("for_variable", name), None)
    return _valid({key: value for key, value in settings.items() if value != {}})


def _check_confined(before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    """The browser may name no file but one within the study."""
    known = set(_file_names(before, ()))
    for place, name in set(_file_names(after, ())) - known:
        is_outside = PureWindowsPath(name).anchor or name.startswith("~")
        if place == ("files",) or is_outside or ".." in re.split(r"[/\\]", name):
            raise InputError(NO_PATHS)


def _file_names(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    field = fields.field_at(place) if place else None
    if place == ("files",) or (field and field.may_name_a_file):
        names = value.values() if isinstance(value, dict) else value
        yield from (
            (place, str(one)) for one in ([value] if isinstance(value, str) else names or ())
        )
    elif isinstance(value, dict):
        for key, own in value.items():
            yield from _file_names(own, (*place, key))
