"""Requests in and HTML out. Templates escape, so users' text stays text."""

import json
import re
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import chain, repeat
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from flask import abort, g, request
from jinja2 import Environment
from markupsafe import Markup, escape
from pydantic import TypeAdapter, ValidationError

from irrflow.model.errors import Choice
from irrflow.notation.numbers import counted
from irrflow.readers.suffixes import SUFFIXES
from irrflow.report.templates import environment
from irrflow.settings.fields import Group
from irrflow.web import fields, uploads
from irrflow.web.study import Study

T = TypeVar("T")
FOREIGN = "The request is not one that the page makes. Reload the page."
SCREENS = {
    "": "Overview",
    "codebook": "Codebook",
    "plan": "Plan",
    "training": "Training",
    "ratings": "Ratings",
    "draw": "Draw",
    "report": "Report",
    "settle": "Settle",
    "settings": "Settings",
}
_OF_VALUES = ("level", "categories", "missing")
_MOST_JSON_BYTES = 1_000_000


@cache
def _templates() -> Environment:
    jinja = environment(None)
    jinja.filters |= {"linked": _linked, "as_posted": _as_posted}
    jinja.globals |= {
        "address": address,
        "action": _action,
        "anchor": fields.anchor,
        "counted": counted,
        "limits": uploads,
        "screen": _screen,
        "screens": SCREENS,
        "suffixes": ",".join(sorted({Path(f"x{one}").suffix for one in SUFFIXES})),
        "version": version("irrflow"),
    }
    return jinja


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"web/{template}").render(study=g.get("study"), **values)


def address(screen: str = "", study: Study | None = None) -> str:
    return f"/studies/{quote((study or g.study).name, safe='')}/{quote(screen)}"


def _screen() -> str:
    return request.path.rpartition("/")[2]


def _action(name: str) -> str:
    """Return where a form goes, such that it comes back to this screen."""
    return f"{address(name)}?from={quote(_screen())}"


@cache
def _homes() -> dict[str, tuple[str, str]]:
    """Return the screen and the element of each control, by its title."""
    homes = {one.title: ("settings", one.id) for one in fields.PLAIN.values()}
    homes |= {one.field.title: ("settings", one.field.id) for one in fields.ENTRIES.values()}
    # What a value means is best said for one variable, though it can be said for all.
    of_values = {one.title for one in fields.in_group(Group.CODEBOOK) + fields.by_ids(_OF_VALUES)}
    titles = (one.title for one in fields.of_variable("").values())
    own = (title for title in titles if title in of_values or title not in homes)
    screens = {title: (screen, "") for screen, title in SCREENS.items()}
    return homes | dict.fromkeys((*own, "Variables"), ("codebook", "")) | screens


def _linked(message: str) -> Markup:
    """Make a link of each control that a message names."""

    def link(title: str) -> Markup:
        if title not in _homes() or "study" not in g:
            return escape(f"“{title}”")
        screen, element = _homes()[title]
        return Markup('<a href="{}#{}">{}</a>').format(address(screen), element, title)

    parts = re.split("“([^“”]*)”", message)
    return Markup().join(link(part) if at % 2 else part for at, part in enumerate(parts))


def _as_posted(value: object) -> str:
    if isinstance(value, Choice):
        value = {key: getattr(value, key) for key in ("settings", "variable", "is_order")}
        value["label"] = ""
    return json.dumps(value, default=dict)


def parsed(shape: type[T], text: str | bytes) -> T:
    try:
        return TypeAdapter(shape).validate_json(text)
    except ValidationError:
        abort(400, FOREIGN)


def posted_json(shape: type[T]) -> T:
    request.max_content_length = _MOST_JSON_BYTES
    return parsed(shape, request.get_data())


def posted_files() -> list[uploads.Upload]:
    sent = request.files.getlist("files")
    folders = chain(request.form.getlist("folder"), repeat(""))
    given = zip(sent, folders, strict=False)
    return uploads.checked(
        [
            uploads.Upload(file.filename, file.stream, folder)
            for file, folder in given
            if file.filename
        ]
    )


def posted_choices() -> list[Choice]:
    """An order comes as a field for each label, named after its variable."""
    choices = [parsed(Choice, text) for text in request.form.getlist("choice")]
    return [
        replace(one, settings={**one.settings, **_order(one)}) if one.is_order else one
        for one in choices
    ]


def _order(choice: Choice) -> dict[str, list[str]]:
    typed = request.form.getlist(fields.anchor("order", choice.variable))
    lists = (key for key, value in choice.settings.items() if isinstance(value, list))
    return {next(lists, "categories"): list(dict.fromkeys(filter(None, map(str.strip, typed))))}
