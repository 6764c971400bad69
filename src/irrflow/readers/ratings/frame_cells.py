"""The cells of a wide or long table in memory, each with its item and rater."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.errors import listed
from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.readers.ratings.frame_keys import (
    Names,
    joint_ids,
    joint_names,
    named_codes,
    refusal,
    trimmed_ids,
)

MANY_RATERS, ROWS_EXAMINED = 20, 40
FLOAT32_DIGITS = 7


def widened(narrow: Any) -> Floats:
    """Return float32 values as they were typed. Widened as it is, such a 0.1 is not a float's."""
    wide = np.asarray(narrow, float)
    with np.errstate(all="ignore"):  # 0, gaps and infinities stay as they are
        scale = 10 ** (FLOAT32_DIGITS - np.ceil(np.log10(np.abs(wide))))
        short = np.round(wide * scale) / scale
        return np.where(short.astype(np.float32) == wide, short, wide)


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    items: Sequence[str]
    raters: list[str]
    item: Ints
    rater: Ints
    values: NDArray[Any]
    group: Ints | None = None
    occasion: Ints | None = None

    def take(self, keep: Bools | Ints) -> "Cells":
        arrays = {name: one for name, one in vars(self).items() if isinstance(one, np.ndarray)}
        changes: dict[str, Any] = {name: one[keep] for name, one in arrays.items()}
        return replace(self, **changes)


def declared_order(data: Any, value: Hashable | None) -> list[Any] | None:
    """Return the scale of ratings that pandas holds as ordered categoricals."""
    if not hasattr(data, "columns") or not hasattr(data, "dtypes"):
        return None
    kinds = [
        kind for name, kind in zip(data.columns, data.dtypes, strict=True) if value in (None, name)
    ]
    if kinds and getattr(kinds[0], "ordered", False) and all(kind == kinds[0] for kind in kinds):
        return list(kinds[0].categories)
    return None


def as_table(data: Any) -> Any:
    """Return items × raters as a DataFrame or a plain array."""
    if isinstance(data, dict):
        import pandas as pd

        data = pd.DataFrame(data)
    if isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), None, data.data)  # type: ignore[call-overload]
    if hasattr(data, "columns"):
        return data
    table = np.asarray(data, None if isinstance(data, np.ndarray) else object)
    if table.ndim != 2:
        raise refusal(
            "The data are not a table.",
            "Pass one row per item and one column per rater, or a long DataFrame with item=, rater= and value=.",
        )
    return table


def wide_cells(data: Any) -> Cells:
    is_frame = hasattr(data, "columns")
    table = _in_one_type(data) if is_frame else data
    n, k = table.shape
    names = (
        [str(name) for name in data.columns]
        if is_frame
        else [f"Rater {number + 1}" for number in range(k)]
    )
    if len(set(names)) < k:
        raise refusal("Two raters' columns have the same name.", "Rename one of them.")
    if {"item", "rater"} <= {name.casefold() for name in names}:
        raise refusal(
            "The data look like a long table, with one row per rating.",
            "Name its columns with item=, rater= and value=.",
        )
    items = Names(getattr(data, "index", range(n)) if is_frame else range(1, n + 1))
    return Cells(
        "rating",
        items,
        names,
        np.repeat(np.arange(n), k),
        np.tile(np.arange(k), n),
        np.asarray(table).ravel(),
    )


def _in_one_type(frame: Any) -> NDArray[Any]:
    """Widened as it is, a float32 0.1 would no longer equal another column's 0.1."""
    if hasattr(frame, "iloc") and set(frame.dtypes) != {np.dtype(np.float32)}:
        frame = frame.copy(deep=False)
        for at, kind in enumerate(frame.dtypes):
            own = kind.categories.dtype if hasattr(kind, "categories") else kind
            if own.kind == "f" and own.itemsize == np.float32().itemsize:
                frame.isetitem(at, widened(frame.iloc[:, at].to_numpy(float, na_value=np.nan)))
    return frame.to_numpy()


def warn_of_layout(table: Any) -> None:
    """Such tables could be meant as they are, but seldom are."""
    n, k = table.shape
    if isinstance(table, np.ndarray) and k >= MANY_RATERS and k >= 5 * n:
        doubt = (
            f"The table has {n:,} rows, which count as items, and {k:,} columns, which count as "
            "raters. If its rows are the raters, transpose it."
        )
    elif hasattr(table, "iloc") and k > 2 and _starts_with_ids(table.iloc[:ROWS_EXAMINED]):
        doubt = f"Column {table.columns[0]!r} counts as a rater. If it holds ids, move it into the index."
    else:
        return
    warnings.warn(doubt, stacklevel=2)


def _starts_with_ids(frame: Any) -> bool:
    """A running number, or texts that never repeat, beside a column that is no ranking."""
    first, last = frame.iloc[:, 0], frame.iloc[:, -1]
    if not all(isinstance(cell, Hashable) for cell in (*first, *last)):
        return False
    if (
        len(frame) < ROWS_EXAMINED // 2
        or not first.is_unique
        or (last.isin(first).all() and last.is_unique)
    ):
        return False
    return (
        bool((first.diff().iloc[1:] == 1).all())
        if first.dtype.kind in "iuf"
        else not last.is_unique
    )


def long_cells(data: Any, columns: Sequence[Any]) -> Cells:
    import pandas as pd

    frame = pd.DataFrame(data)
    ids, named = (one if isinstance(one, list) else [one] for one in columns[:2])
    if absent := [one for one in (*ids, *named, columns[2]) if one not in frame.columns]:
        cause = (
            f"The long table has no column {absent[0]!r} (found: {listed(list(frame.columns))})."
        )
        raise refusal(cause, "Name all three of item=, rater= and value=.")
    item, items = joint_ids([trimmed_ids(frame[name], str(name)) for name in ids])
    rater, raters = named_codes(frame[named[0]]) if len(named) == 1 else joint_names(frame[named])
    return Cells(str(columns[2]), items, raters, item, rater, frame[columns[2]].to_numpy())
