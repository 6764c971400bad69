"""The ids and names of a table in memory: its items, raters, clusters and groups."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.ids import joined
from irrflow.model.ratings import Ints
from irrflow.readers.formats.cells import cell_text
from irrflow.readers.formats.labels import tidy
from irrflow.readers.formats.table import Column, in_natural_order
from irrflow.readers.ratings.alike_rows import factorized
from irrflow.readers.ratings.spellings import Spellings
from irrflow.stats.arrays import row_keys


class Names(Sequence[str]):
    """Values that turn into text only when asked for, as few of a million ids ever are."""

    def __init__(self, values: Any) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if isinstance(index, slice):
            return Names(self._values[index])
        return _text(self._values[index])

    def __iter__(self) -> Iterator[str]:
        return map(_text, self._values)


def _text(value: object) -> str:
    if isinstance(value, np.float32):  # its 0.1 is not a float's
        return cell_text(float(str(value)))
    return cell_text(value.item() if isinstance(value, np.generic) else value)


def refusal(cause: str, mend: str) -> InputError:
    return InputError(Problem(cause, mend))


def trimmed_ids(column: Any, name: str) -> tuple[Ints, Sequence[str]]:
    """As in a file, the space around an id does not count, and 7 is "7"."""
    codes, found = factorized(column)
    if (codes < 0).any():
        raise refusal(
            f"Column {quoted(name)} has missing ids.", "Fill them in, or drop those rows."
        )
    if found.dtype.kind != "O":
        return codes, Names(found)
    typed = found.tolist()
    try:
        trimmed = list(map(str.strip, typed))
    except TypeError:
        trimmed = list(map(str.strip, Names(typed)))
    if trimmed == typed:
        return codes, trimmed
    ids = Column.of(trimmed)
    return ids.codes.astype(np.intp)[codes], ids.texts


def joint_ids(parts: list[tuple[Ints, Sequence[str]]]) -> tuple[Ints, Sequence[str]]:
    if len(parts) == 1:
        return parts[0]
    item, kinds = factorized(row_keys(codes for codes, _ in parts))
    rows = np.empty(len(kinds), np.intp)
    rows[item] = np.arange(len(item))
    cells = (np.array(list(names), object)[codes[rows]] for codes, names in parts)
    return item, list(map(joined, zip(*cells, strict=True)))


def joint_names(frame: Any) -> tuple[Ints, list[str]]:
    """Name each rater by several columns, such as model and prompt, of which people lack some."""
    codes = frame.groupby(list(frame.columns), dropna=False, sort=False).ngroup().to_numpy()
    rows = frame.iloc[np.unique(codes, return_index=True)[1]]
    names = [" / ".join(filter(None, Names(list(row.dropna())))) for _, row in rows.iterrows()]
    places, raters = named_codes(np.array([name or None for name in names], object))
    return places[codes], raters


def named_codes(values: Any) -> tuple[Ints, list[str]]:
    """As in a file, raters, clusters or groups that differ only in case or space are one."""
    codes, found = factorized(values)
    if (codes < 0).any():
        raise refusal(
            "A rater, cluster or group is missing in some rows.",
            "Fill them in, or drop those rows.",
        )
    spellings, texts = Spellings(), list(map(tidy, Names(found)))
    numbers = list(map(spellings.number, texts))
    if len(spellings) < len(texts):  # only then does it matter which spelling is the commonest
        spellings = Spellings()
        numbers = list(map(spellings.number, texts, np.bincount(codes).tolist()))
    names, places = in_natural_order(list(spellings.names()))
    return places[numbers][codes], names


def clusters_of(values: NDArray[Any], item: Ints, n_items: int) -> tuple[Ints, list[str]]:
    """Return each item's cluster, and their ids."""
    (codes, names), cluster = named_codes(values), np.zeros(n_items, np.intp)
    cluster[item] = codes
    if (cluster[item] != codes).any():
        raise refusal(
            "An item lies in two clusters.", "Give each item an id that no other cluster uses."
        )
    return cluster, names


def per_row(data: Any, given: Any, long: bool, n_items: int, item: Ints) -> NDArray[Any]:
    """Return a cluster or group for each cell, from a long table's column or one value per row."""
    if long and isinstance(given, Hashable) and given in data:
        return np.asarray(data[given])
    values = np.asarray(_aligned(given, data))
    if values.shape != (len(item) if long else n_items,):
        raise refusal(
            "cluster=, group= and occasion= need one value for each row of the data.",
            "Pass such a sequence, or a column's name for a long table.",
        )
    return values if long else values[item]


def _aligned(given: Any, data: Any) -> Any:
    """Match a Series to a DataFrame by their index, unless one of them has only row numbers."""
    if not (hasattr(given, "iloc") and hasattr(data, "iloc")) or given.index.equals(data.index):
        return given
    is_shared = data.index.isin(given.index)
    if is_shared.all() and given.index.is_unique:
        return given.reindex(data.index)
    is_numbered = any(np.array_equal(one.index, np.arange(len(one))) for one in (given, data))
    if is_shared.any() and (is_shared.all() or not is_numbered):
        raise refusal(
            "The index of the cluster=, group= or occasion= does not match that of the data.",
            "Give both the same index or, to match them by position, pass .to_numpy().",
        )
    return given
