"""Who is who: raters' names, items' ids and clusters, and the slips that would split them."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.model.ratings import Ints
from irrflow.readers.formats.labels import fold, label_key, lookalikes, loose_key, tidy
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.spellings import Spellings
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.layout import Layout
from irrflow.readers.roles.rater_names import has_role
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

MOST_REPORTED = 20
LARGEST_TEAM_CHECKED = 200
_EXPONENT = re.compile(r"e(?<=[0-9]e)[+-]")
_LEADING_ZEROS = re.compile(r"0(?<![0-9]0)0*")
_PUNCTUATION = {code: None for code in range(128) if not (chr(code).isalnum() or chr(code) == "\n")}


class Roster:
    """The raters of all tables. Names that differ in case or space are one rater.

    Unless the raters ``are_tested`` for being a consensus, as those of tables are, the name decides.
    """

    def __init__(self, options: ReadOptions, *, are_tested: bool = False) -> None:
        self.options, self._are_tested = options, are_tested
        self._renamed = {label_key(old): new for old, new in options.rater_names.items()}
        keys = map(label_key, options.raters and [*options.raters, *options.keep_raters])
        self._wanted = {label_key(self._renamed.get(key, key)) for key in keys}
        self.seen: set[str] = set()
        self.spellings = Spellings()

    def _name(self, text: str) -> str:
        self.seen.add(key := label_key(text))
        return self._renamed.get(key, tidy(text))

    def why_unwanted(self, text: str) -> str:
        name = self._name(text)
        if has_role(text, self.options):
            return ""
        if not self._wanted:
            is_kept = self._are_tested or fold(text) in map(fold, self.options.keep_raters)
            is_verdict = not is_kept and vocabulary.is_verdict_on_raters(text)
            return "a consensus or key, not a rater" if is_verdict else ""
        is_wanted = label_key(name) in self._wanted
        return "" if is_wanted or not text.strip() else "another rater"

    def wanted_rows(self, table: Table, position: int | None) -> Table:
        if position is None:
            return table
        labels = table.columns[position].value_labels
        reasons = {
            text: self.why_unwanted(labels.get(text, text))
            for text in table.columns[position].texts
        }
        for reason in sorted(set(reasons.values()) - {""}):
            unwanted = {text for text, why in reasons.items() if why == reason}
            table = table.without(table.columns[position].test(unwanted.__contains__), reason)
        return table

    def number(self, text: str, times: int) -> int:
        name = self._name(text)
        return self.spellings.number(key if (key := label_key(name)).isdecimal() else name, times)

    def of_name(self, name: str, length: int) -> Ints | None:
        """Return None for a rater to leave out."""
        if self.why_unwanted(name):
            return None
        return np.full(length, self.number(name, length))

    def of_rows(self, layout: Layout) -> Ints | None:
        table = layout.table
        if layout.rater is not None:
            return table.columns[layout.rater].numbered(self.number)
        if self.options.rater_from != "row":
            return None
        first = len(self.spellings) + 1
        return np.array(
            [self.number(f"Respondent {first + i}", 1) for i in range(len(table))], np.intp
        )


class Membership(NamedTuple):
    """The item and the cluster of each row of a table."""

    table: Table
    item: Ints
    cluster: Ints


def cluster_of_items(
    memberships: Sequence[Membership],
    items: Sequence[str],
    clusters: Sequence[str],
    options: ReadOptions,
) -> Ints | None:
    if not memberships:
        return None
    cluster = np.zeros(len(items), np.intp)
    for _, item, of_row in memberships:
        cluster[item] = of_row
    for table, item, of_row in memberships:
        for row in np.flatnonzero(cluster[item] != of_row)[:1]:
            one, other = quoted(clusters[of_row[row]]), quoted(clusters[cluster[item[row]]])
            cause = f"Item {quoted(items[item[row]])} is in two clusters, {one} and {other}."
            mend = f"If ids start again in each cluster, add this column to {option('item')}; otherwise correct it."
            rows = (int(table.rows[row]),)
            raise InputError(Problem(cause, mend, str(table.origin), rows, options.cluster))
    return cluster


def alike_items(items: Sequence[str]) -> list[list[int]]:
    """Return the sets of ids that differ only as ``P01`` and ``p1`` do."""
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for item in _roughly_alike(items):
        alike[loose_key(items[item])].append(item)
    return [own for own in alike.values() if len(own) > 1]


def _roughly_alike(items: Sequence[str]) -> Sequence[int]:
    """Rule out, all at once, the plain ids that differ in more than case, punctuation and zeros."""
    text = "\n".join(items).lower()
    if not text.isascii() or _EXPONENT.search(text):
        return range(len(items))
    rough = _LEADING_ZEROS.sub("", text).translate(_PUNCTUATION).split("\n")
    if len(rough) != len(items):  # an id holds a line break
        return range(len(items))
    if len(set(rough)) == len(rough):
        return ()
    keys = Column.of(rough).codes
    return np.flatnonzero(np.bincount(keys)[keys] > 1).tolist()


def split_items(entries: Entries, alike: list[list[int]], n_exported: int) -> list[Problem]:
    """Find ids that different raters used for what may be one item.

    The first ``n_exported`` tables are the exports.
    """
    if not alike:
        return []
    size = np.bincount(entries.item, minlength=len(entries.items))
    full = max(size.max(initial=0), 2)
    rated = (
        sorted((item for item in items if size[item]), key=size.__getitem__) for items in alike
    )
    pairs = [(items[0], items[-1]) for items in rated if len(items) > 1 and size[items[0]] < full]
    mend = (
        f"Spell them alike, match all such ids with {option('loose_ids')}, "
        f"or keep them apart with {option('as_typed')}."
    )
    choices = (Choice("one item", {"loose_ids": True}), Choice("two items", {"as_typed": True}))
    problems = []
    forms = Counter(map(_form, entries.items if pairs else ()))

    def oddity(item: int) -> tuple[bool, int, int, int, str]:
        """The odd id is on a returned sheet, or is written like the fewest others, or is rarer."""
        text = entries.items[item]
        is_exported = any(
            one.table < n_exported for one, _ in entries.located(entries.item == item)
        )
        return is_exported, forms[_form(text)], size[item], len(text), text

    for pair in pairs[:MOST_REPORTED]:
        rare, usual = sorted(pair, key=oddity)
        rows = entries.item == rare
        if not np.isin(entries.rater[rows], entries.rater[entries.item == usual]).any():
            odd, name = quoted(entries.items[rare]), quoted(entries.items[usual])
            cause = f"Item {odd} may be the one that another rater calls {name}."
            problems.append(entries.problem_in_rows(rows, cause, mend, choices))
    return problems


def _form(item: str) -> str:
    return re.sub(r"\d", "0", item)


def split_raters(entries: Entries, named: Container[str] = ()) -> list[Problem]:
    """Find names such as ``Bne`` and ``Ben`` that never rate the same item, one of them rare.

    Those whom the user has ``named`` in a role are spelled as meant.
    """
    if len(entries.raters) > LARGEST_TEAM_CHECKED:
        return []
    numbers = {label_key(name): number for number, name in enumerate(entries.raters)}
    workload = np.bincount(entries.rater, minlength=len(numbers))
    problems = []
    for first, second in lookalikes(label_key(one) for one in entries.raters if one not in named):
        rare, usual = sorted((numbers[first], numbers[second]), key=workload.__getitem__)
        plausible = 4 * workload[rare] <= workload[usual] or loose_key(first) == loose_key(second)
        if not plausible or not workload[rare]:
            continue
        rows = entries.rater == rare
        if not np.isin(entries.item[rows], entries.item[entries.rater == usual]).any():
            odd, name = entries.raters[rare], entries.raters[usual]
            cause = f"Rater {quoted(odd)} may be {quoted(name)}, misspelt."
            mend = f"Correct it, or merge them with {option('rater_names')}."
            choices = (
                Choice(f"it is {quoted(name)}", {"rater_names": {odd: name}}),
                Choice("they are two raters", {"as_typed": True}),
            )
            problems.append(entries.problem_in_rows(rows, cause, mend, choices))
    return problems
