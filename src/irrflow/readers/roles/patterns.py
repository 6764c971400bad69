"""Names built from parts, such as ``anxiety_R1`` or the sheet ``Q5 (primary)``."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Table
from irrflow.readers.roles.columns import profile
from irrflow.readers.roles.evidence import is_on_scale
from irrflow.readers.roles.profile import Profile
from irrflow.readers.roles.vocabulary import (
    RATER_TOKEN,
    RATERS,
    describes_the_item,
    is_derived,
    names_the_item,
)
from irrflow.settings.reading import ReadOptions

FIELDS = ("variable", "rater", "item", "occasion")
_PART = re.compile(r"(\{\w*\}|\*|[ _.-]+)")
_ATTACHED_RATER = rf"(?:(?i:{'|'.join(sorted(RATERS))})|(?<![A-Z])[RC])?\d+"


def split_name(pattern: str, name: str, raters: Sequence[str] = ()) -> dict[str, str] | None:
    """Return the parts of a name, or None if it does not fit. Any separator stands for any other."""
    match = _compiled(pattern, tuple(raters)).fullmatch(name[:300])
    return match and {field: text.strip() for field, text in match.groupdict().items()}


def split_headers(
    table: Table, pattern: str, keys: set[int], options: ReadOptions
) -> dict[int, dict[str, str]]:
    """Return the parts of each header of ratings, also where one part is left unsaid."""
    free = {p: name for p, name in enumerate(table.header) if p not in keys}
    found = {
        p: own for p, name in free.items() if (own := split_name(pattern, name, options.raters))
    }
    if options.bare_rater:
        variables = {
            fold(own.get("variable", "")): own.get("variable", "") for own in found.values()
        }
        found |= {
            p: {"variable": variables[fold(name)], "rater": options.bare_rater}
            for p, name in free.items()
            if name and fold(name) in variables
        }
    if "{variable}" in pattern or "{rater}" not in pattern:
        return dict(sorted(found.items()))
    # Such a pattern fits clip_id too, and misses a rater who rated only once.
    columns = {p: replace(profile(table, p), name=name) for p, name in free.items()}
    found = {p: own for p, own in found.items() if not _is_about_the_item(columns[p])}
    rated = [columns[position] for position in found]
    once = {
        p: {"rater": one.name}
        for p, one in columns.items()
        if "{occasion}" in pattern and rated and p not in found and is_on_scale(one, rated)
        if not (
            one.is_counter
            or _is_about_the_item(one)
            or describes_the_item(one.name)
            or is_derived(one.name)
        )
    }
    return found | once


def _is_about_the_item(column: Profile) -> bool:
    return column.unfit in ("free text", "dates or times") or names_the_item(column.name)


@lru_cache(maxsize=64)
def _compiled(pattern: str, raters: tuple[str, ...]) -> re.Pattern[str]:
    parts = [part for part in _PART.split(pattern.strip().replace("}{", "}{}{")) if part]
    fields = [part[1:-1] for part in parts if part.startswith("{") and part != "{}"]
    if (
        not fields
        or len(set(fields)) < len(fields)
        or set(fields) - set(FIELDS)
        or parts.count("*") > 2
    ):
        raise InputError(
            Problem(
                f"The pattern {quoted(pattern)} cannot be used.",
                "Build it from {variable}, {rater}, {item} and {occasion}, each at most once, with up to two * "
                "for any other text, as in '{variable}_{rater}'.",
            )
        )
    rater = rf"{RATER_TOKEN}|[^\W_]+"
    occasion = ".+?"
    if raters:
        rater = "(?i:" + "|".join(map(re.escape, raters)) + ")"
    elif "{rater}{occasion}" in pattern:
        rater, occasion = ".+?", r"\d+"
    elif "}{" in pattern:
        rater = _ATTACHED_RATER
    elif fields == ["rater"] or "({rater})" in pattern:
        rater = ".+?"
    pieces = {
        "{rater}": f"(?P<rater>{rater})",
        "{variable}": "(?P<variable>.+?)",
        "{item}": "(?P<item>.+?)",
        "{occasion}": f"(?P<occasion>{occasion})",
        "*": ".*",
        "{}": "[ _.-]*",  # between two parts that may touch
    }
    return re.compile(
        "".join(
            pieces.get(part) or ("[ _.-]+" if not part.strip(" _.-") else f"(?i:{re.escape(part)})")
            for part in parts
        )
    )
