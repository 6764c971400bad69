"""Filling in the sentences of templates/prose/*.toml, whose syntax method.toml explains."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from markupsafe import Markup

from irrflow.locations import TEMPLATES
from irrflow.model.errors import InputError, Problem, closest, quoted
from irrflow.report.citations import cite, mention
from irrflow.report.english import capital, opening_numeral, series
from irrflow.report.references import works
from irrflow.report.style import APA, Style
from irrflow.report.text import isolated

_MARKED = re.compile(r"\[#(\w+)\]|\[(@\w+(?:; @\w+)*)\]|(?<!\w)@(\w+\d{4})")
_OPTIONAL = re.compile(r"\[([^\[\]]*\{[^\[\]]*)\]")
_FIELD = re.compile(r"\{(, )?(\w+)(?:\|([^{}|]*)\|([^{}|]*))?\}")
_MEND = "Correct it, or delete it to get irrflow's own wording back."


def _read(folder: Path) -> dict[str, object]:
    found: dict[str, object] = {}
    for path in sorted(folder.glob("prose/*.toml")):
        try:
            sections = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            cause = f"The wording cannot be read: {error}."
            raise InputError(Problem(cause, _MEND, f"templates/prose/{path.name}")) from None
        for name, section in sections.items():
            if isinstance(section, dict):
                found |= {f"{name}.{key}": text for key, text in section.items()}
            else:
                found[name] = section
    return found


@cache
def _shipped() -> dict[str, str]:
    return {key: str(text) for key, text in _read(TEMPLATES).items()}


def _problem(cause: str) -> InputError:
    return InputError(Problem(cause, _MEND, "templates/prose"))


def _own(folder: Path) -> dict[str, str]:
    own = _read(folder)
    for key, text in own.items():
        if key.removesuffix("_ama") not in _shipped() or not isinstance(text, str):
            near = closest(key, list(_shipped()))
            hint = f" Did you mean {quoted(near)}?" if near and near != key else ""
            raise _problem(f"{quoted(key)} is not one of the report's sentences.{hint}")
    return {key: str(text) for key, text in own.items()}


def _marker(found: re.Match[str]) -> str:
    table, aside, narrative = found.groups()
    if table:
        return mention(table)
    keys = re.findall(r"\w+", aside or narrative)
    if unknown := [key for key in keys if key not in works()]:
        raise _problem(f"The wording cites {quoted(unknown[0])}, which is no known work.")
    return cite(*keys) if aside else cite.narrative(narrative)


class Wording:
    """``nouns`` may be used in every sentence. A study's own sentences go before the package's."""

    def __init__(
        self,
        style: Style = APA,
        nouns: Mapping[str, str] | None = None,
        overrides: Path | None = None,
    ) -> None:
        self.style, self.nouns = style, nouns or {}
        self._texts: dict[str, str] = {}
        for texts in (_shipped(), _own(overrides) if overrides else {}):
            self._texts |= texts
            if style.is_ama:
                self._texts |= {k[:-4]: text for k, text in texts.items() if k.endswith("_ama")}

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def __call__(self, key: str, /, **values: object) -> Markup:
        known = {**self.nouns, **values}

        def value_of(field: re.Match[str]) -> object:
            if field[2].lower() not in known:
                raise _problem(f"The sentence {quoted(key)} has no value {quoted(field[2])}.")
            return known[field[2].lower()]

        def optional(part: re.Match[str]) -> str:
            return part[1] if all(map(value_of, _FIELD.finditer(part[1]))) else ""

        text = _MARKED.sub(_marker, " ".join(self._texts[key].split()))
        text = _OPTIONAL.sub(optional, text)
        return Markup(_FIELD.sub(lambda field: self._written(field, value_of(field)), text).strip())

    def _written(self, field: re.Match[str], value: object) -> str:
        is_aside, name, one, many = field.groups()
        if one is not None:
            return one if (len(value) if isinstance(value, list) else value) == 1 else many
        if isinstance(value, bool) or value is None or value == []:
            return ""
        opens = name[0].isupper()
        if isinstance(value, int):
            return opening_numeral(value) if opens else self.style.numeral(value)
        text = series(value) if isinstance(value, list) else isolated(value)
        if is_aside:
            return str(self.style.set_off(text)) if text else ""
        return capital(str(text)) if opens else str(text)
