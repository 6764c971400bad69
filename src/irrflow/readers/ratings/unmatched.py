"""Settings that matched nothing. Each may be a slip, and one that is a list run together is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from irrflow.model.errors import Choice, InputError, Problem, Problems, closest, quoted
from irrflow.model.estimate import Finding
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import fold, label_key, loose_key, wildcard
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.complaints import all_quoted, finding
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.gather import Gathered
from irrflow.readers.ratings.sets import has_several_codes
from irrflow.readers.roles.filters import is_loose_id, passes
from irrflow.settings.codebook import Coding, listed_in
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

Occurs = Callable[[str], bool]
_PAIR = re.compile(r"(.+?)\s*(?:=>|->|[:=])\s*(.+)")


def _occurs(columns: Sequence[Column], text: str) -> bool:
    if not text.strip() or any(text in column.counts for column in columns):
        return True
    fits = wildcard(text)
    return any(
        fits(cell) or (cell in column.value_labels and fits(column.value_labels[cell]))
        for column in columns
        for cell in column.counts
    )


def _occurs_loosely(columns: Sequence[Column], text: str) -> bool:
    keys = (loose_key(cell) for column in columns for cell in column.counts)
    return _occurs(columns, text) or loose_key(text) in keys


def _is_rated(entries: Entries, options: ReadOptions, text: str) -> bool:
    """Among several codes, one is only a part of its cell."""
    return _occurs([entries.cells], f"*{text}*" if has_several_codes(entries, options) else text)


class Unmatched:
    """``findings`` go by variable; those about all variables are under the empty name."""

    def __init__(self, gathered: Gathered, options: ReadOptions) -> None:
        self.findings: dict[str, list[Finding]] = {}
        self.problems = Problems()
        self._tables = [layout.table for layout in gathered.layouts]
        self._options = options
        self._ids = [one.table.columns[at] for one in gathered.layouts for at in one.item]
        cells = {one.name: partial(_is_rated, one, options) for one in gathered.variables}
        self._check(options, None, lambda text: any(occurs(text) for occurs in cells.values()))
        for name, occurs in cells.items():
            self._check(options.own(name), name, occurs)
        named = {name for entries in gathered.variables[:1] for name in entries.raters}
        for key in ("raters", "rater_names"):
            names = [*getattr(options, key)]
            seen = {*gathered.rater_keys, *map(label_key, options.rater_names.values())}
            for name in (name for name in names if label_key(name) not in seen):
                near = closest(name, gathered.variables[0].raters)
                hint = f" Did you mean {quoted(near)}?" if near else ""
                self._note(None, key, f"No rater is called {quoted(name)}", hint)
        for key, patterns in (("models", options.models), ("reference", [options.reference])):
            for pattern in filter(None, patterns):  # only beside a key is this no error
                if not any(map(wildcard(pattern), gathered.rater_keys | named)):
                    self._note(None, key, f"No rater is called {quoted(pattern)}")

    def _note(self, variable: str | None, key: str, fact: str, hint: str = "") -> None:
        message = f"{fact}, so the setting '{key}' did nothing there.{hint}"
        self.findings.setdefault(variable or "", []).append(finding(message))

    def _check(self, coding: Coding, variable: str | None, is_rated: Occurs) -> None:
        def occurs(text: str) -> bool:
            return text in (coding.blank, *coding.recode.values()) or is_rated(text)

        for key in ("missing", "off_scale", "keep"):
            texts = getattr(coding, key)
            for text in self._absent(texts, occurs, variable, partial(_values, key)):
                self._note(variable, key, f"No rating is {quoted(text)}")
        if len(coding.categories) == 1:  # a label that no one used is no news
            list(self._absent(coding.categories, occurs, variable, partial(_values, "categories")))
        for old, new in coding.recode.items():
            if is_rated(old):
                continue
            pair = None if new else _PAIR.fullmatch(old)
            if not pair or not is_rated(pair[1]):
                self._note(variable, "recode", f"No rating is {quoted(old)}")
            elif pair[1] not in coding.recode:
                label = f"recode {quoted(pair[1])} to {quoted(pair[2])}"
                choice = Choice(label, {"recode": {pair[1]: pair[2]}}, variable, "as two values")
                cause = f"The recoding {quoted(old)} is read as one label, which no rating has."
                mend = f"Put a space after the colon in {option('recode')}."
                self.problems.append(Problem(cause, mend, choices=(choice,)))
        for name, texts in coding.exclude.items():
            columns = [table.columns[at] for table in self._tables for at in table.matches(name)]
            if [fold(name)] == list(map(fold, self._options.item)):  # sheets call it otherwise
                columns += self._ids
            test = _occurs_loosely if is_loose_id(name, self._options) else _occurs
            listed = partial(_exclusion, name)
            for text in self._absent(texts, partial(test, columns), variable, listed):
                self._note(variable, "exclude", f"No row has {quoted(text)} under {quoted(name)}")

    def _absent(
        self,
        texts: Sequence[str],
        occurs: Occurs,
        variable: str | None,
        setting: Callable[[list[str]], dict[str, object]],
    ) -> Iterator[str]:
        for text in (text for text in texts if not occurs(text)):
            parts = text.strip(" []").split()
            if "," in text or ";" in text:
                parts = listed_in(text)
            is_list = len(parts) > 1 and (parts != text.split() or all(map(occurs, parts)))
            if not (is_list and any(map(occurs, parts))):
                yield text
            elif not set(parts) <= set(texts):
                (key,) = setting(parts)
                choice = Choice(
                    f"they are {all_quoted(parts)}",
                    setting(parts),
                    variable,
                    counted(len(parts), "value"),
                )
                cause = f"{quoted(text)} in the setting '{key}' is read as one value, which no cell has."
                mend = f"List the values one by one in {option(key)}, as in [{', '.join(parts)}]."
                self.problems.append(Problem(cause, mend, choices=(choice,)))


def _values(key: str, values: list[str]) -> dict[str, object]:
    return {key: values}


def _exclusion(column: str, values: list[str]) -> dict[str, object]:
    return {"exclude": {column: values}}


def check_rows_left(tables: Iterable[Table], options: ReadOptions) -> None:
    """Name the filters that leave no row, before their consequences are reported."""
    filled = [table for table in tables if len(table)]
    if not filled or any(passes(table, options.where, options.exclude).any() for table in filled):
        return
    keys = " and ".join(option(key) for key in ("where", "exclude") if getattr(options, key))
    cause = f"The filters leave none of the {counted(sum(map(len, filled)), 'row')}."
    raise InputError(Problem(cause, f"Correct {keys}.", str(filled[0].origin)))
