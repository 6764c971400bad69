"""The groups, periods or occasions of ratings, spelled alike across tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from irrflow.model.ratings import Ints
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key, tidy
from irrflow.readers.formats.table import Column, in_natural_order
from irrflow.readers.ratings.entries import UNSTATED, Entries
from irrflow.readers.ratings.occasions import Codes, occasions_in_order
from irrflow.readers.ratings.spellings import Spellings
from irrflow.readers.roles.layout import Layout
from irrflow.settings.reading import ReadOptions

BLANK = "(blank)"
FIRST = "first"


class Facet(Spellings):
    """An empty label is ``UNSTATED``."""

    def number(self, text: str, times: int = 1) -> int:
        return super().number(tidy(text), times) if label_key(text) else UNSTATED

    def of(self, column: Column) -> Ints:
        return column.numbered(self.number)

    def adopted(self, numbers: Ints | None, names: Sequence[str]) -> Ints | None:
        """Renumber what another facet has numbered."""
        if numbers is None:
            return None
        return np.array([*map(self.number, names), UNSTATED], np.intp)[numbers]


def codes_of(layouts: Iterable[Layout]) -> Codes:
    """Return the numbers behind the value labels of the tables' occasions."""
    codes: dict[str, frozenset[float]] = {}
    for layout in layouts:
        if layout.occasion is not None:
            labels = layout.table.columns[layout.occasion].value_labels
            numbers = numerals.parse(list(labels))[0]
            for key, number in zip(map(label_key, labels.values()), numbers, strict=True):
                if number is not None:
                    codes[key] = codes.get(key, frozenset()) | {number}
    return codes


def with_blank(
    numbers: Sequence[Ints | None], names: Sequence[str], sizes: Sequence[int]
) -> tuple[list[Ints | None], tuple[str, ...]]:
    """Put groups in natural order. Ratings without one form a group of their own."""
    if all(own is None for own in numbers):
        return list(numbers), ()
    filled = _filled(numbers, sizes)
    has_blank = any((own == UNSTATED).any() for own in filled)
    labels = [*names, *[BLANK] * (has_blank and BLANK not in names)]
    ordered, places = in_natural_order(labels)
    if has_blank:
        places = np.append(places, ordered.index(BLANK))
    return [places[own] for own in filled], tuple(ordered)


def with_first(
    variables: Sequence[Entries], names: Sequence[str], options: ReadOptions, codes: Codes
) -> tuple[list[Ints | None], tuple[str, ...]]:
    """Put occasions in time order. Ratings without one, such as a key's, are first readings."""
    if not names:
        return [None] * len(variables), ()
    ordered, places = occasions_in_order(names, options, codes)
    filled = _filled([one.occasion for one in variables], [len(one.item) for one in variables])

    def is_repeated(entries: Entries, own: Ints) -> bool:
        pairs = replace(entries, occasion=None).readings()
        return bool(np.isin(pairs[own == UNSTATED], pairs[own == places.argmin()]).any())

    has_unstated = any((own == UNSTATED).any() for own in filled)
    if has_unstated and any(map(is_repeated, variables, filled)):
        ordered, places = [FIRST, *ordered], places + 1
    return [np.append(places, 0)[own] for own in filled], tuple(ordered)


def _filled(numbers: Sequence[Ints | None], sizes: Sequence[int]) -> list[Ints]:
    return [
        np.full(size, UNSTATED) if own is None else own
        for own, size in zip(numbers, sizes, strict=True)
    ]
