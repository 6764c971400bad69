"""Answers that hold several codes become one present/absent variable per code."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from irrflow.model.errors import Choice, InputError, Problem, Problems, listed, quoted
from irrflow.notation.numbers import agreeing, counted
from irrflow.readers.formats.labels import JOINER, fold, natural_key, tidy, wildcard
from irrflow.readers.formats.records import field_text
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.segments.rulers import unit_question
from irrflow.readers.tools.shaping import (
    FEW_LABELS,
    Preset,
    appended,
    as_variables,
    asked_variables,
    is_rating,
    pooled,
    with_columns,
    with_preset,
)
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NONE_CHOSEN = JOINER
# Stands where a question was not put, which no setting for blanks must turn into an answer.
NOT_ASKED = "NaN"
PRESENT, ABSENT = "present", "absent"
MOST_CODES = 500
_OTHER = re.compile(r"(?s)(?<![^\s;,])Other:.*")


def joined(codes: Iterable[str]) -> str:
    return JOINER.join(dict.fromkeys(filter(None, map(tidy, codes))))


def answer_text(value: object) -> str:
    """Write a JSON answer as a cell, where a list is the boxes that were ticked, even if none."""
    if not isinstance(value, list):
        return field_text(value)
    if any(isinstance(one, dict | list) for one in value):
        return field_text({"parts": len(value)})
    return joined(map(field_text, value)) + JOINER


def with_lists_marked(
    tables: Sequence[Table], names: Iterable[str], separators: Sequence[str], options: ReadOptions
) -> list[Table]:
    """Find the columns in which a tool wrote ticked boxes with punctuation between them."""
    marked = list(tables)
    for name in names:
        if is_one_value(name, options) or any(table.header.count(name) != 1 for table in tables):
            continue
        column = pooled(tables, name)
        separator = separator_of(name, column, separators, options)
        asked = any(
            f"{fold(each)}:".startswith(f"{fold(name)}:") for each in asked_variables(options)
        )
        if separator and (asked or _is_closed(column, separator)):
            mark = partial(_marked, separator=separator)
            marked = [_changed(table, name, table[name].mapped(mark)) for table in marked]
    return marked


def is_one_value(name: str, options: ReadOptions) -> bool:
    """Whether the settings rule out that punctuation in an answer sets codes apart."""
    coding = options.coding(name)
    return bool(options.as_typed or coding.categories or coding.level in ("interval", "ratio"))


def separator_of(
    name: str, column: Column, separators: Sequence[str], options: ReadOptions
) -> str | None:
    for separator in separators:
        if (separator == "," and options.decimal == "comma") or vocabulary.is_remark(name):
            continue
        cells = {text: _parts(text, separator) for text in column.counts}
        if _are_lists(list(cells.values()), separator):
            parts = (part for text, n in column.counts.items() for part in cells[text] * n)
            if is_rating(name, Column.of(parts)):
                return separator
    return None


def _is_closed(column: Column, separator: str) -> bool:
    """Boxes to tick are few, or recur; lists that people typed do neither."""
    uses = Counter(
        part for text, n in column.counts.items() for part in _parts(text, separator) * n
    )
    return len(uses) <= FEW_LABELS or 2 * sum(n == 1 for n in uses.values()) <= len(uses)


def _are_lists(cells: list[list[str]], separator: str) -> bool:
    """A comma is often part of a label ("Yes, partly"), so there every part must recur."""
    alone = {parts[0] for parts in cells if len(parts) == 1}
    uses = Counter(part for parts in cells for part in set(parts))
    lists = [parts for parts in cells if len(parts) > 1]
    if separator in ("|", "#"):
        return bool(lists)
    if separator == ", " or (separator == "," and all(map(str.isdecimal, uses))):
        return any(
            alone & set(parts) and (all(uses[part] > 1 for part in parts) or _are_titles(parts))
            for parts in lists
        )
    return any(uses[part] > 1 for parts in lists for part in parts)


def _are_titles(parts: list[str]) -> bool:
    return all(part[0].isupper() and not part.startswith(("I ", "I'")) for part in parts)


def _parts(text: str, separator: str) -> list[str]:
    """What follows "Other:" was typed freely, and a bare comma is never followed by a space."""
    other = _OTHER.search(text)
    ticked = text[: other.start()] if other else text
    parts = re.split(",(?! )" if separator == "," else re.escape(separator), ticked)
    return [*filter(None, map(str.strip, parts)), *(["Other"] if other else [])]


def _marked(text: str, separator: str) -> str:
    return joined(_parts(text, separator))


def _changed(table: Table, name: str, column: Column) -> Table:
    return with_columns(table, {table.header.index(name): column})


def expanded(
    tables: Sequence[Table], names: Iterable[str], options: ReadOptions
) -> tuple[list[Table], dict[str, list[str]]]:
    """Return the tables with a column for each code, and each list's new columns."""
    columns = {
        name: pooled(tables, name)
        for name in names
        if all(name in table.header for table in tables) and options.coding(name).level != "multi"
    }
    codes = {name: _codes(one) for name, one in columns.items() if JOINER in "".join(one.texts)}
    asked = set(map(fold, asked_variables(options)))
    uses = Counter(key for own in codes.values() for key in own)
    result, made = list(tables), {}
    for name, own in codes.items():
        if len(own) > MOST_CODES:
            raise tables[0].origin.error(
                f"{quoted(name)} holds {len(own):,} different codes, and the limit is {MOST_CODES}.",
                "Export it with fewer codes, or without this field.",
            )
        titles = {
            key: code
            if key in asked and uses[key] == 1 and code not in tables[0]
            else f"{name}: {code}"
            for key, code in own.items()
        }
        made[name] = list(titles.values())
        if is_asked_for(tables[0], name, options):
            raise _several_codes(tables[0], name, made[name])
        result = [_with_codes(table, name, titles) for table in result]
    return result, made


def is_asked_for(table: Table, name: str, options: ReadOptions) -> bool:
    across = [
        each for coding in options.codings for each in (*coding.item_columns, *coding.rater_columns)
    ]
    position = table.header.index(name)
    return any(position in table.matches(each) for each in (*asked_variables(options), *across))


def _codes(column: Column) -> dict[str, str]:
    found = {code for text in column.counts for code in text.split(JOINER) if code} - {NOT_ASKED}
    codes: dict[str, str] = {}
    for code in sorted(found, key=natural_key):
        codes.setdefault(fold(code), code)
    return codes


def _with_codes(table: Table, name: str, titles: dict[str, str]) -> Table:
    column = table.columns[table.header.index(name)]
    chosen = {text: set(map(fold, text.split(JOINER))) for text in column.texts}

    def state(text: str, key: str) -> str:
        if text.strip() in ("", NOT_ASKED):
            return text.strip()
        return PRESENT if key in chosen[text] else ABSENT

    shown = column.mapped(lambda text: text.strip(JOINER).replace(JOINER, "; "))
    return appended(
        _changed(table, name, shown),
        {title: column.mapped(partial(state, key=key)) for key, title in titles.items()},
    )


def _several_codes(table: Table, name: str, titles: list[str]) -> InputError:
    return InputError(
        Problem(
            f"An answer to {quoted(name)} can hold several codes, so each code is a variable of "
            f"its own: {listed(list(map(quoted, titles)))}.",
            f"Name the ones you want with {option('variables')}, or pool them all with {option('level', 'multi')}.",
            str(table.origin),
            choices=tuple(
                Choice(title, {"variables": title}, preview="present or absent") for title in titles
            ),
        )
    )


def in_place_of_lists(names: Iterable[str], made: dict[str, list[str]]) -> list[str]:
    return [each for name in names for each in made.get(name, [name])]


def with_answers(
    tables: Sequence[Table], names: list[str], preset: Preset, options: ReadOptions
) -> list[Table]:
    """Make variables of those answers that are ratings, with one for each code of a list."""
    tables, made = expanded(tables, names, options)
    positions = map(tables[0].header.index, in_place_of_lists(names, made))
    variables = as_variables(tables, positions, options)
    return with_preset(tables, preset | {"variables": variables})


def check_blanks(
    tables: Sequence[Table],
    lists: dict[str, list[str]],
    variables: Collection[str],
    options: ReadOptions,
) -> None:
    """Ask what it means that nothing is ticked, where the tool writes the same for no answer.

    ``lists`` hold each question's columns, and ``variables`` are those read by default.
    """
    asked = list(map(wildcard, asked_variables(options)))
    problems = Problems()
    for name, own in lists.items():
        wanted = [
            one for one in own if (any(fits(one) for fits in asked) if asked else one in variables)
        ]
        unsettled = [one for one in wanted if not options.coding(one).blank]
        if not unsettled or name in options.ignore:
            continue
        if empty := int((~pooled(tables, unsettled[0]).filled).sum()):
            variable = None if set(variables) <= set(own) else name
            meanings = {
                ABSENT: ("none applies", f"{agreeing(empty, 'counts', 'count')} as absent"),
                "missing": ("not coded", f"{agreeing(empty, 'is', 'are')} left out"),
            }
            problems.append(
                Problem(
                    f"In {quoted(name)}, {counted(empty, 'answer')} {agreeing(empty, 'has', 'have')} no code. "
                    f"The coder may have found that none applies, or not have coded {agreeing(empty, 'it', 'them')}.",
                    f"Say which: {option('blank', 'absent|missing')}.",
                    str(tables[0].origin),
                    choices=tuple(
                        Choice(
                            label,
                            {"blank": value},
                            variable,
                            f"{counted(empty, 'answer')} {effect}",
                        )
                        for value, (label, effect) in meanings.items()
                    ),
                )
            )
    problems.raise_any()


def only_spans(table: Table, tool: str, what: str = "marked spans") -> InputError:
    cause = f"This {tool} export holds {what}, and no label or score for a whole item."
    return InputError(unit_question(None, cause, str(table.origin)))
