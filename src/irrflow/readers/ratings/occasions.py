"""The order of occasions, which decides whose readings are the first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from irrflow.model.errors import Choice, Problem, listed, quoted
from irrflow.model.ratings import Ints
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key, natural_key
from irrflow.readers.ratings.complaints import all_quoted
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.periods import DATE, date_keys, differ_only_in_numbers, places_in
from irrflow.readers.ratings.sequences import numbers_in, sequence_keys
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

MOST_PERMUTED = 3
# What a coding sheet of items to code once more calls its occasion.
_AGAIN = re.compile(r"again \d+")

# The codes that files such as SPSS's give to each label, by the label's key.
Codes = Mapping[str, frozenset[float]]


def occasions_in_order(
    labels: Sequence[str], options: ReadOptions, codes: Codes | None = None
) -> tuple[list[str], Ints]:
    """Return the occasions in time order, and the place that each has there.

    Where nothing gives that order, they stand in the alphabet's, and ``order_problem`` asks.
    """
    early = _before_sheets(labels, options)
    ordered = _in_time(early, options, codes or {}) or sorted(early, key=natural_key)
    ordered += sorted(set(labels) - set(early), key=natural_key)
    place = {label: number for number, label in enumerate(ordered)}
    return ordered, np.array([place[label] for label in labels], np.intp)


def order_problem(
    labels: Sequence[str],
    variables: Sequence[Entries],
    options: ReadOptions,
    codes: Codes | None = None,
) -> Problem | None:
    """Ask for an order that is not known, if someone rated an item on two occasions."""
    early = sorted(_before_sheets(labels, options), key=natural_key)
    if not early or _in_time(early, options, codes or {}):
        return None
    if options.occasion_order:
        places = places_in(options.occasion_order, early)
        lacking = [label for label, place in zip(early, places, strict=True) if place is None]
        cause = f"The order of the occasions lacks {all_quoted(lacking, 12)}."
        return Problem(cause, f"List them all, earliest first, with {option('occasion_order')}.")
    if not any(map(_is_rated_again, variables)):
        return None
    cause = (
        f"Nothing says in which order the occasions {listed(list(map(quoted, early)), 12)} came. "
        "Raters are compared on their first readings, so it changes the result."
    )
    mend = f"List them, earliest first, with {option('occasion_order')}."
    return Problem(cause, mend, column=options.occasion, choices=_orders(early))


def _orders(labels: list[str]) -> tuple[Choice, ...]:
    if len(labels) > MOST_PERMUTED:
        label, settings = "rearrange this alphabetical list", {"occasion_order": labels}
        return (Choice(label, settings, preview="earliest first", is_order=True),)
    return tuple(
        Choice(
            ", then ".join(order),
            {"occasion_order": list(order)},
            preview=f"{quoted(order[0])} has the first readings",
        )
        for order in permutations(labels)
    )


def _is_rated_again(entries: Entries) -> bool:
    pairs = replace(entries, occasion=None).readings()
    return len(np.unique(pairs)) < len(np.unique(entries.readings()))


def _before_sheets(labels: Sequence[str], options: ReadOptions) -> list[str]:
    """Sheets to code once more follow all other occasions, unless the user has placed them."""
    places = places_in(options.occasion_order, labels)
    return [
        label
        for label, place in zip(labels, places, strict=True)
        if place is not None or not _AGAIN.fullmatch(label)
    ]


def _in_time(labels: list[str], options: ReadOptions, codes: Codes) -> list[str] | None:
    keys = _keys(labels, options, codes) if labels else None
    if keys is None or None in keys or len(set(keys)) < len(keys):
        return None
    return [label for _, label in sorted(zip(keys, labels, strict=True))]


def _keys(labels: list[str], options: ReadOptions, codes: Codes) -> Sequence[Any] | None:
    if options.occasion_order:
        return places_in(options.occasion_order, labels)
    if None not in (numbers := numerals.parse(labels)[0]):
        return numbers
    if all(map(DATE.fullmatch, labels)):
        return date_keys(labels, options)
    if differ_only_in_numbers(labels):
        dates = [found[0] for label in labels if (found := DATE.search(label))]
        is_dated = len(set(dates)) == len(labels)
        return (is_dated and date_keys(dates, options)) or list(map(numbers_in, labels))
    # Words go before codes, which a program may have given by the alphabet: 1 = post, 2 = pre.
    coded = [codes.get(label_key(label), ()) for label in labels]
    return sequence_keys(labels) or [min(own) if len(own) == 1 else None for own in coded]
