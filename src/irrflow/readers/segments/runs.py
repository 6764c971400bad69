"""Overlapping marks as runs: stretches of units in which no coder's codes change."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from irrflow.model.ratings import Ints
from irrflow.stats.arrays import row_keys, spans

# The code of the marks that say what a rater observed.
OBSERVING = -1
# A source, a rater, a code, and the units from the first up to the last.
Mark = tuple[int, int, int, int, int]


class Runs(NamedTuple):
    """``source``, ``first`` and ``last`` say where each run lies.

    ``run``, ``rater`` and ``held`` have an entry for each rater who observed a run, in which
    ``held`` is the place of their codes in ``sets``.
    """

    source: Ints
    first: Ints
    last: Ints
    run: Ints
    rater: Ints
    held: Ints
    sets: list[frozenset[int]]


def runs_of(marks: list[Mark]) -> Runs:
    """Cut the sources wherever a mark starts or ends. What no one observed is left out."""
    source, rater, code, first, last = np.array(marks, np.intp).reshape(-1, 5).T
    sources, positions = np.tile(source, 2), np.concatenate([first, last])
    cuts = row_keys([sources, np.unique(positions, return_inverse=True)[1]])
    places = np.zeros((2, cuts.max(initial=0) + 1), np.intp)
    places[:, cuts] = sources, positions

    n_raters, n_codes = rater.max(initial=0) + 1, code.max(initial=0) + 1 - OBSERVING
    lane, cut = _covered(rater * n_codes + code - OBSERVING, *cuts.reshape(2, -1))
    cell, code = np.divmod(np.sort(cut * n_raters * n_codes + lane), n_codes)
    code += OBSERVING

    # A cell's codes are in order, so one that was observed starts with that mark.
    starts = np.flatnonzero(code == OBSERVING)
    ends = np.searchsorted(cell, cell[starts], "right")
    codes = tuple(code.tolist())
    sets: defaultdict[tuple[int, ...], int] = defaultdict(count().__next__)
    bounds = zip(starts.tolist(), ends.tolist(), strict=True)
    held = np.array([sets[codes[start + 1 : end]] for start, end in bounds], np.intp)
    cut, rater = np.divmod(cell[starts], n_raters)
    kept, run = np.unique(cut, return_inverse=True)
    (source, first), last = places[:, kept], places[1, kept + 1]
    return Runs(source, first, last, run, rater, held, list(map(frozenset, sets)))


def _covered(lane: Ints, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Return each lane and place that some stretch covers, once however many overlap there."""
    length = last.max(initial=0) + 1
    starts, ends = np.sort(lane * length + first), np.sort(lane * length + last)
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    return np.divmod(spans(starts, ends - starts), length)
