"""Reading config.yaml. Every value stays the text that was typed, so ``no`` and ``01`` are labels."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from irrflow import storage
from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem, closest, quoted
from irrflow.settings.config import MODELS, Config, Part, Place, Variable, standard_key
from irrflow.settings.cycle import PassCriterion
from irrflow.settings.measures import Measure
from irrflow.settings.models import ModelDetails

MOST_BYTES = 50_000_000
MOST_VALUES = 200_000
_NAMED: dict[str, type[BaseModel]] = {
    "certification": PassCriterion,
    "measures": Measure,
    "model_details": ModelDetails,
}


def required_config(study: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    if not (study / CONFIG).is_file():
        mend = "Start one with 'irrflow init FILES', or name its folder with --study DIR."
        raise InputError(
            Problem("There is no such file, so this is not a study.", mend, str(study / CONFIG))
        )
    return load_config(study / CONFIG, CONFIG, overrides)


def study_config(study: Path, *, required: bool) -> Config | None:
    return required_config(study) if required or (study / CONFIG).is_file() else None


def load_config(path: Path, file: str, overrides: Mapping[str, Any] | None = None) -> Config:
    config = parse_config(config_text(path, file), file, overrides)
    if not config.variables:
        mend = "Add it, or let 'irrflow init FILES' write a config for you."
        raise InputError(Problem('The setting "variables" is missing or empty.', mend, file))
    return config


def config_text(path: Path, file: str) -> str:
    if path.stat().st_size > MOST_BYTES or not (decoded := storage.decode(path.read_bytes())):
        cause = "This is not a text file of settings."
        raise InputError(Problem(cause, "Save it as plain UTF-8 text.", file))
    return decoded[0]


def parse_config(text: str, file: str, overrides: Mapping[str, Any] | None = None) -> Config:
    def refusal(cause: str, mend: str) -> InputError:
        return InputError(Problem(cause, mend, file))

    text = text.replace("\u00a0", " ")
    walker = _Walker(file)
    try:
        root = _composed(text, file)
        settings = {} if root is None else walker.value(root, ())
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        mend = "Indent with spaces, not tabs, and put quotation marks around text with : # { } [ ] or *."
        cause = f"This is not valid YAML: {problem or 'it holds a control character'}."
        raise InputError(Problem(cause, mend, file, line=mark and mark.line + 1)) from None
    except RecursionError:
        raise refusal(
            "The settings are nested without end.", "Remove the YAML alias that refers to itself."
        ) from None
    if not isinstance(settings, dict):
        raise refusal(
            "This is not a list of settings.", "Write each on its own line, as 'name: value'."
        )

    def locate(place: Place, cause: str, mend: str) -> Problem:
        keys = tuple(map(standard_key, place))
        known = (
            walker.lines[keys[:depth]]
            for depth in range(len(keys), 0, -1)
            if keys[:depth] in walker.lines
        )
        return Problem(
            f"{'.'.join(place) or 'The config'} {cause}", mend, file, line=next(known, None)
        )

    return validated(Config, _merged(settings, overrides or {}), locate)


def _composed(text: str, file: str) -> yaml.Node | None:
    loader = yaml.BaseLoader(text)
    try:
        return loader.get_single_node()
    except (ValueError, OverflowError):  # the library converts these numbers unchecked
        cause = "This is not valid YAML: the number of an escape or a directive is out of range."
        mend = "Use single quotation marks around text with a backslash."
        raise InputError(Problem(cause, mend, file, line=loader.line + 1)) from None


def validated(
    kind: type[Part], settings: Mapping[str, Any], locate: Callable[[Place, str, str], Problem]
) -> Part:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        problems = []
        for found in error.errors():
            place = tuple(part for part in found["loc"] if isinstance(part, str))
            problems.append(
                locate(place, *_explained(found["type"], found["msg"], found["input"], place))
            )
        raise InputError(*problems) from None


def _explained(kind: str, message: str, given: object, place: Place) -> tuple[str, str]:
    if kind == "extra_forbidden":
        known = MODELS.get(place[:-1], _NAMED.get(place[0], Variable)).model_fields
        near = closest(place[-1], known)
        if home := [key for key, model in MODELS.items() if place[-1] in model.model_fields]:
            return (
                "is in the wrong place.",
                f"Move it {f'under {home[0][0]}' if home[0] else 'to the top level'}.",
            )
        return (
            "is not a setting.",
            f"Did you mean {quoted(near)}?" if near else f"Use one of: {', '.join(known)}.",
        )
    if kind in ("model_type", "dict_type"):
        return (
            "should hold settings of its own.",
            "Write them on the lines below it, indented, as 'name: value'.",
        )
    cause = message.removeprefix("Value error, ").removeprefix("Input ").split(", unable to")[0]
    if kind == "string_type":
        return "should be one piece of text.", "Put quotation marks around it."
    return (
        f"{cause}{f', not {quoted(given)}' if isinstance(given, str) else ''}.",
        "Correct the value.",
    )


def _merged(base: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overrides.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if nested else value
    return merged


def _text(node: yaml.Node) -> str:
    """JSON, which is YAML too, escapes an emoji as two halves, and the library leaves them apart."""
    return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Walker:
    def __init__(self, file: str) -> None:
        self.file = file
        self.lines: dict[Place, int] = {}
        self._seen = count()

    def value(self, node: yaml.Node, place: Place) -> Any:
        if next(self._seen) > MOST_VALUES:
            raise InputError(
                Problem(
                    f"The config holds over {MOST_VALUES:,} values.",
                    "Remove its YAML aliases.",
                    self.file,
                )
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.value(child, place) for child in node.value]
        return self._mapping(node, place) if isinstance(node, yaml.MappingNode) else _text(node)

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        found: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key_node, child in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                cause = "A name before a colon is read as a list, because of its brackets."
                raise InputError(
                    Problem(cause, "Put quotation marks around it.", self.file, line=line)
                )
            key = _text(key_node)
            if key in found:
                raise InputError(
                    Problem(f"{quoted(key)} is set twice.", "Keep one.", self.file, line=line)
                )
            own = (*place, standard_key(key))
            self.lines[own] = line
            value = self.value(child, own)
            if key == "<<" and isinstance(value, dict):
                inherited = value
            elif place == ("variables",):
                found[key] = {"level": value} if value and isinstance(value, str) else value or {}
            elif value != "" or place[-1:] in (("where",), ("exclude",), ("recode",)):
                found[key] = value
        return inherited | found
