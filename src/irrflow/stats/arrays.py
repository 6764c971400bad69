"""Grouping operations whose cost follows the length of the arrays."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.ratings import Floats, Ints


def sums(index: Ints, values: NDArray[Any] | None, length: int) -> Floats:
    return np.bincount(index, values, length).astype(np.float64, copy=False)


def distinct(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """Return the distinct keys in ``range(bound)``, rising, and how often each occurs."""
    if _is_sparse(keys, bound):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys, minlength=bound)
    present = np.flatnonzero(counts)
    return present, counts[present]


def occurrences(keys: Ints, bound: int) -> Ints:
    """Return how often each entry's key occurs."""
    if _is_sparse(keys, bound):
        keys = renumbered(keys, bound)[1]
    return np.bincount(keys)[keys]


def _is_sparse(keys: Ints, bound: int) -> bool:
    return bound > 8 * len(keys) + 1024


def renumbered(index: Ints, bound: int | None = None) -> tuple[Ints, Ints]:
    """Return the values in ``range(bound)`` that occur, and ``index`` as positions among them."""
    bound = int(index.max(initial=-1)) + 1 if bound is None else bound
    if _is_sparse(index, bound):
        return np.unique(index, return_inverse=True)
    present = np.zeros(bound, bool)
    present[index] = True
    if present.all():
        return np.arange(bound), index
    return np.flatnonzero(present), (np.cumsum(present) - 1)[index]


def row_keys(columns: Iterable[Ints]) -> Ints:
    """Number the distinct combinations of one or more columns of codes."""
    keys = np.zeros(1, np.intp)
    for codes in columns:
        lowest = int(codes.min(initial=0))
        keys = renumbered(keys * (int(codes.max(initial=0)) - lowest + 1) + codes - lowest)[1]
    return keys


def follows_from(keys: Ints, codes: NDArray[Any]) -> bool:
    """Test whether entries with one key never differ in their code."""
    one_code = np.zeros(keys.max(initial=0) + 1, codes.dtype)
    one_code[keys] = codes
    return np.array_equal(one_code[keys], codes)


def members(index: Ints, length: int) -> list[Ints]:
    """Return, for each value of ``index``, the positions that hold it."""
    narrow = index.astype(np.min_scalar_type(length))  # small integers sort in linear time
    order = np.argsort(narrow, kind="stable")
    return np.split(order, np.cumsum(np.bincount(index, minlength=length))[:-1])


def spans(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate ``range(start, start + length)`` for each pair."""
    offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - offsets, lengths) + np.arange(int(lengths.sum()))


def pairs_within(row: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield, in batches, every pair of positions that share a value of the sorted ``row``."""
    first = np.flatnonzero(row[1:] == row[:-1])
    lag = 1
    while len(first):
        yield first, first + lag
        lag += 1
        first = first[first + lag < len(row)]
        first = first[row[first] == row[first + lag]]


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """Divide, with 0 where the denominator is 0."""
    quotient = np.zeros(np.broadcast(numerator, denominator).shape)
    np.divide(numerator, denominator, out=quotient, where=denominator != 0)
    return quotient
