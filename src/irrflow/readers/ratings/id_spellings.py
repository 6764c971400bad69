"""Where ids are matched loosely, a key does the matching, and one typed spelling stands for the item."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from irrflow.model.ids import BETWEEN, joined, parts_of
from irrflow.readers.formats.labels import loose_key
from irrflow.readers.formats.table import Column

_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")


def id_key(item: str) -> str:
    """Return what all spellings of an id share. Seeds and digests go by this, and no one sees it."""
    return joined(map(loose_key, parts_of(item))) if BETWEEN in item else loose_key(item)


class IdSpellings:
    """Gives each id the spelling of its item. The ``known`` ids are those of different items.

    An id of no known item stays as it is, and so does every id unless they are ``loose``.
    """

    def __init__(self, known: Iterable[str] = (), *, loose: bool = True) -> None:
        self._loose = loose
        self._met: dict[str, str] = {}
        self._by_key: dict[str, str] = {}
        self._by_whole_key: dict[str, str] = {}
        for item in known if loose else ():
            self._keep(item, id_key(item))

    def __call__(self, item: str) -> str:
        if not self._loose:
            return item
        return self._met.get(item) or self._find(item, id_key(item)) or item

    def add(self, typed: Iterable[str]) -> "IdSpellings":
        """Learn the items that are not known yet, each by the best of its spellings here.

        Spreadsheets drop leading zeros and never add them, so those count before frequency.
        """
        times = Counter(typed if self._loose else ())

        def merit(item: str) -> tuple[int, int, str]:
            return len(_LEADING_ZEROS.sub("", item)) - len(item), -times[item], item

        for item in sorted(times.keys() - self._met.keys(), key=merit):
            if found := self._find(item, key := id_key(item)):
                self._met[item] = found
            else:
                self._keep(item, key)
        return self

    def of_distinct(self, items: Sequence[str]) -> list[str]:
        """Items that their own table tells apart, as by its headers, stay apart."""
        spelled = list(map(self, items))
        times = Counter(spelled)
        return [new if times[new] == 1 else old for old, new in zip(items, spelled, strict=True)]

    def _keep(self, item: str, key: str) -> None:
        self._met[item] = item
        self._by_key.setdefault(key, item)
        if BETWEEN in item:
            self._by_key.setdefault(_but_for_header(item), item)
            self._by_whole_key.setdefault(loose_key(item), item)

    def _find(self, item: str, key: str) -> str | None:
        """An id with a slash may be made of several columns, or be the text of one."""
        if BETWEEN not in item:
            return self._by_key.get(key) or self._by_whole_key.get(key)
        keys = _but_for_header(item), key, loose_key(item)
        return next(filter(None, map(self._by_key.get, keys)), None)


def _but_for_header(item: str) -> str:
    """The last part of an id may be a column's header, which tells ``happy+`` from ``happy-``."""
    row, _, header = item.rpartition(BETWEEN)
    return f"{id_key(row)}{BETWEEN}\n{header}"


def spelled_alike(column: Column) -> Column:
    """Give one spelling to a part of the id, such as the participant, that several items share."""
    return column.mapped(str.strip).mapped(IdSpellings().add(column.cells()))
