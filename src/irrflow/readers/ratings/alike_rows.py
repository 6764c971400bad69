"""Shrinking a large table in memory to one item of each kind, with the number of its copies.

A coefficient of the kappa family needs no more. Each column is encoded once, in its own type.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from irrflow.model.errors import InputError, Problem
from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.readers.formats import limits
from irrflow.stats.arrays import renumbered

FEWEST_CELLS = 5000
LARGEST_KEY = 2**62
# Items are alike if each rater gave the same or, where it does not matter who gave which, if
# they have the same ratings in any order.
Alike = Literal["by_rater", "in_any_order"]


class Encoded(NamedTuple):
    """A code is 0 for a gap, or else a place among the ``labels``, from 1."""

    codes: NDArray[Any]
    labels: Sequence[Any]


def factorized(column: Any) -> tuple[Ints, Any]:
    """Number the distinct values, with −1 for a missing one. Text is quicker as a plain array."""
    import pandas as pd

    is_text = getattr(getattr(column, "dtype", None), "storage", None) == "python"
    try:
        return pd.factorize(np.asarray(column) if is_text else column)
    except TypeError:
        cause = "Some cells hold a list or a set, where one value belongs."
        mend = 'For several codes on an item, call reliability() with level="multi".'
        raise InputError(Problem(cause, mend)) from None


def distinct_rows(table: Any, alike: Alike) -> tuple[Any, Floats] | None:
    """Return None for a table that is small, or whose rows are too varied to gain."""
    is_frame = hasattr(table, "iloc")
    if not (is_frame or isinstance(table, np.ndarray)):  # another library's frame
        return None
    if table.size < FEWEST_CELLS or table.shape[1] > len(table):
        return None
    columns = []
    for column in (own for _, own in table.items()) if is_frame else table.T:
        columns.append(_encoded(column))
        if len(columns[-1].labels) > limits.CATEGORIES:
            return None
    if not (found := _kinds(columns, alike)):
        return None
    return (table.iloc if is_frame else table)[found[0]], found[1]


def distinct_items(
    item: Ints, rater: Ints, values: Any, alike: Alike
) -> tuple[Bools, Floats] | None:
    """For a long table, return which rows to keep, and for each item the copies that it stands for."""
    n_items, n_raters = int(item.max(initial=0)) + 1, int(rater.max(initial=0)) + 1
    if len(item) < FEWEST_CELLS or n_raters > min(n_items, 8 * len(item) / n_items):
        return None
    codes, labels = _encoded(values)
    if len(labels) > limits.CATEGORIES:
        return None
    cell = rater * n_items + item
    table = np.zeros(n_raters * n_items, np.min_scalar_type(len(labels) + 1))
    table[cell] = codes + 1
    if np.count_nonzero(table) < len(item):  # a repeated rating, which must be seen as one
        return None
    table -= table > 0
    if not (found := _kinds([Encoded(own, labels) for own in table.reshape(n_raters, -1)], alike)):
        return None
    weight = np.zeros(n_items)
    weight[found[0]] = found[1]
    return (weight > 0)[item], weight


def _encoded(column: Any) -> Encoded:
    if hasattr(column, "cat"):
        return Encoded(column.cat.codes.to_numpy() + np.int16(1), list(column.cat.categories))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        values = np.ascontiguousarray(column)
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if high - low < limits.CATEGORIES and abs(low) < 2**23:
            # A gap becomes the value below all others.
            filled = np.fmax(values, low - 1) if values.dtype.kind == "f" else values
            whole = filled.astype(np.int32)
            if filled is values or (whole == filled).all():
                whole -= int(low - 1)
                labels = np.arange(low, high + 1).astype(values.dtype).tolist()
                return Encoded(whole, labels)
    codes, found = factorized(column)
    codes += 1
    return Encoded(codes, found)


def _kinds(columns: Sequence[Encoded], alike: Alike) -> tuple[Ints, Floats] | None:
    """Return one row of each kind, and how many there are of it."""
    n, bound = len(columns[0].codes), math.prod(len(one.labels) + 1 for one in columns)
    keys = _counted(columns) if alike == "in_any_order" and bound > n else None
    if keys is None and bound < LARGEST_KEY:
        keys = np.zeros(n, np.min_scalar_type(bound) if bound < 2**32 else np.int64)
        for codes, labels in columns:
            keys *= len(labels) + 1
            np.add(keys, codes, out=keys, casting="unsafe")
    if keys is None:
        return None
    if keys.max() > 4 * n:
        keys = renumbered(keys.astype(np.intp))[1]
    counts = np.bincount(keys)
    present, example = np.flatnonzero(counts), np.full(len(counts), -1)
    if 2 * len(present) > n:
        return None
    for end in (n // 100, n):  # the first rows often hold every kind
        example[keys[:end]] = np.arange(end)
        if (example[present] >= 0).all():
            break
    return example[present], counts[present].astype(float)


def _counted(columns: Sequence[Encoded]) -> Ints | None:
    """Return a key for each row whose digits count its labels, unless it would be too long."""
    # The type is part of a label, as True equals 1.
    own = [[(type(label), label) for label in one.labels] for one in columns]
    labels, base = dict.fromkeys(label for column in own for label in column), len(columns) + 1
    if base ** len(labels) >= LARGEST_KEY:
        return None
    digits = {label: base**place for place, label in enumerate(labels)}
    keys = np.zeros(len(columns[0].codes), np.intp)
    for column, its_labels in zip(columns, own, strict=True):
        keys += np.array([0, *map(digits.__getitem__, its_labels)]).take(column.codes)
    return keys
