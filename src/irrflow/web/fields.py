"""The page's controls, made from the one schema. A control is known by its place in the config."""

import csv
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.readers.formats.numerals import readings
from irrflow.settings.config import MODELS, SECTIONS, Place
from irrflow.settings.fields import Group, control_of
from irrflow.settings.options import OPTIONS, Kind, kind_of, values_of
from irrflow.web.titles import NOTES, title_of

# The other screens hold these: the files, and the variables with their own settings.
_ELSEWHERE = ("files", "format", "variables", "for_variable")
_COMMONEST = ("label", "only_if", "recode", "standard", "tolerance")
# One of these is seldom meant alone, so a single line is taken for a list of them.
_SEVERAL = ("categories", "order", "occasion_order", "coders")
HEADINGS = {
    Group.COMMON: "Raters, items and values",
    Group.LAYOUT: "Other layouts",
    Group.CODEBOOK: "Values of all variables",
}


def anchor(*parts: object) -> str:
    """Return an element's id, which stays the same while others come and go."""
    return "x" + hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


@dataclass(frozen=True, slots=True)
class Field:
    place: Place
    title: str
    info: FieldInfo

    @property
    def id(self) -> str:
        key = ".".join(self.place)
        return key if key in OPTIONS else anchor(*self.place)

    @property
    def note(self) -> str:
        """Return the description, unless it only repeats the title."""
        note = (
            NOTES.get(".".join(self.place))
            or NOTES.get(self.place[-1])
            or self.info.description
            or ""
        )
        own, known = (
            set(re.findall(r"\w+", text.lower())) for text in (note, f"the of {self.title}")
        )
        return "" if own <= known else note

    @property
    def kind(self) -> Kind:
        return kind_of(self.info)

    @property
    def values(self) -> tuple[str, ...]:
        return values_of(self.info)

    @property
    def is_path(self) -> bool:
        return bool((control := control_of(self.info)) and control.is_path)

    @property
    def may_name_a_file(self) -> bool:
        """A reference is a rater or a column as a rule."""
        return self.is_path or self.place == ("reference",)

    @property
    def metavar(self) -> str:
        control = control_of(self.info)
        return (control and control.metavar) or ""

    @property
    def default(self) -> Any:
        return None if self.info.is_required() else self.info.default

    def held(self, settings: Mapping[str, Any]) -> Any:
        return value_at(settings, self.place)

    def text(self, settings: Mapping[str, Any]) -> str:
        return "\n".join(self._lines(self.held(settings)))

    def _lines(self, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            yield from (
                f"{name} = {one}" for name, own in value.items() for one in self._lines(own or "")
            )
        elif isinstance(value, list) and self.kind == "two" and not isinstance(value[0], list):
            between = " to " if self.place[-1] == "range" else " "
            yield between.join(line for one in value for line in self._lines(one))
        elif isinstance(value, list):
            yield from (line for one in value for line in self._lines(one))
        elif value is not None:
            yield str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def parsed(self, typed: Sequence[str]) -> Any:
        """Return the setting as a config would hold it, or None for its default."""
        lines = [line.strip() for text in typed for line in text.splitlines() if line.strip()]
        if self.kind == "switch":
            return None if bool(lines) == self.default else bool(lines)
        if self.kind == "list" and self.values:
            return None if sorted(lines) == sorted(self.default) else lines
        if not lines:
            return None
        if self.place[-1] in _SEVERAL and not lines[1:]:
            lines = _listed_in(lines[0])
        if float in (self.info.annotation, *get_args(self.info.annotation)):
            lines = list(map(self._number, lines))
        if self.kind == "two":
            rows = [line.replace(" to ", " ").split() for line in lines]
            return rows if rows[1:] else rows[0]
        if self.kind in ("pairs", "conditions"):
            return self._pairs(lines)
        return lines if self.kind == "list" else " ".join(lines)

    def _number(self, text: str) -> str:
        """Take 0,3 for 0.3, and 60% for a share. What is no one number is left to be refused."""
        values = set(readings(text)) - {None}
        if len(values) != 1 or (value := values.pop()) is None:
            return text
        if not text.endswith("%") or self.place[-1] == "percent":
            return str(value)
        limits = (getattr(one, key, None) for one in self.info.metadata for key in ("le", "lt"))
        is_share = self.place[-1] == "prevalence" or any(one and one <= 1 for one in limits)
        return f"{value / 100:.12g}" if is_share else text

    def _pairs(self, lines: Sequence[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        mend = "Write each line as in: this = that."
        for line in lines:
            name, equals, value = map(str.strip, line.partition("="))
            if not equals:
                raise InputError(Problem(f"{quoted(line)} has no = sign.", mend))
            if not value and self.kind == "pairs" and self.place[-1] != "recode":
                raise InputError(Problem(f"{quoted(line)} has nothing after its = sign.", mend))
            given = [value] if value or not self.values else []
            found[name] = [*found.get(name, ()), *given] if self.kind == "conditions" else value
        return found


@dataclass(frozen=True, slots=True)
class Entries:
    """A setting that holds named entries, each with settings of its own."""

    field: Field
    model: type[BaseModel]

    def fields(self, name: str) -> list[Field]:
        place = (*self.field.place, name)
        return [
            Field((*place, key), title_of(self._key(key)), info)
            for key, info in self.model.model_fields.items()
        ]

    def _key(self, key: str) -> str:
        section = self.field.place[:-1]
        is_like_section = self.field.place[-1] in ("variables", "for_variable")
        return ".".join((*section, key)) if is_like_section else f"entry.{key}"


def _listed_in(line: str) -> list[str]:
    separator = next((one for one in "\t;" if one in line), ",")
    parts = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(filter(None, map(str.strip, parts)))


def value_at(settings: Any, place: Place) -> Any:
    for key in place:
        settings = settings.get(key) if isinstance(settings, Mapping) else None
    return settings


def _entry_model(annotation: Any) -> type[BaseModel] | None:
    held = get_args(annotation)[1] if get_origin(annotation) is dict else None
    while get_args(held):
        held = get_args(held)[0]
    return held if isinstance(held, type) and issubclass(held, BaseModel) else None


def _declared() -> Iterator[Field]:
    for section, model in MODELS.items():
        for key, info in model.model_fields.items():
            if section or key not in SECTIONS:
                yield Field((*section, key), title_of(".".join((*section, key))), info)


_DECLARED = {one.place: one for one in _declared()}
ENTRIES = {
    place: Entries(one, model)
    for place, one in _DECLARED.items()
    if (model := _entry_model(one.info.annotation))
}
PLAIN = {
    place: one
    for place, one in _DECLARED.items()
    if place not in ENTRIES and place[0] not in _ELSEWHERE and (place[1:] or control_of(one.info))
}


def group_of(field: Field) -> Group:
    """A setting without a group of its own stands with its section's others."""
    kin = (one for key, one in OPTIONS.items() if key.startswith(f"{field.place[0]}."))
    control = control_of(field.info) or next((one.control for one in kin), None)
    return control.group if control else Group.DESIGN


def in_group(group: Group) -> list[Field]:
    return [one for one in PLAIN.values() if group_of(one) == group]


def entries_in_group(group: Group) -> list[Entries]:
    return [
        one
        for place, one in ENTRIES.items()
        if place[-1] not in _ELSEWHERE and group_of(one.field) == group
    ]


def of_variable(name: str) -> dict[str, Field]:
    own = {one.place[-1]: one for one in ENTRIES["variables",].fields(name)}
    return {key: own[key] for key in (*_COMMONEST, *own)}


def field_at(place: Place) -> Field | None:
    entries = ENTRIES.get(place[:-2])
    own = (one for one in entries.fields(place[-2]) if one.place == place) if entries else iter(())
    return PLAIN.get(place) or next(own, None)


def n_set(own: Sequence[Field], settings: Mapping[str, Any]) -> int:
    return sum(one.held(settings) not in (None, one.default) for one in own)


def by_ids(keys: Sequence[str]) -> list[Field]:
    return [PLAIN[tuple(key.split("."))] for key in keys]
