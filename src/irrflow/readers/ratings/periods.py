"""Dates, batches or rounds as periods in time order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import label_key, natural_key
from irrflow.settings.options import by_door
from irrflow.settings.reading import ReadOptions

MOST_PERIODS = 16
DATE = re.compile(r"(\d{4}|\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{1,2})(?:[ T,].*)?")


def in_time_order(
    ratings: Ratings, column: str, dates: str | None, order: Sequence[str]
) -> Ratings:
    """Order the periods, merging many dates into weeks, months, quarters or years.

    Ratings that have no other groups are grouped by period.
    """
    if ratings.period is None:
        ratings = replace(ratings, period=ratings.group, periods=ratings.groups, group=None)
    if ratings.period is None:
        return ratings
    period, key = ratings.period, ratings.given_by("key")
    if key.any():  # it stands outside time, so its ratings join a period that exists
        period = np.where(key, period[~key][0], period)
    used = np.flatnonzero(np.bincount(period)).tolist()
    labels = [ratings.periods[number] for number in used]
    if order:
        periods = _declared(labels, order, column)
    elif any(map(DATE.fullmatch, labels)):
        binned = _binned(_dates(labels, column, dates))
        rising = sorted(set(binned))
        periods = [(rising.index(label), label) for label in binned]
    else:
        periods = _numbered(labels, column)
    names = [name for _, name in sorted(set(periods))]
    place = np.zeros(len(ratings.periods), np.intp)
    place[used] = [names.index(name) for _, name in periods]
    ratings = replace(ratings, period=place[period], periods=tuple(names))
    return ratings.by_period() if ratings.group is None else ratings


def places_in(order: Sequence[str], labels: Sequence[str]) -> list[int | None]:
    """Return each label's place in a stated order, or None where that lacks it."""
    places = {label_key(name): place for place, name in enumerate(order)}
    return [places.get(label_key(label)) for label in labels]


def differ_only_in_numbers(labels: list[str]) -> bool:
    return len({re.sub(r"[\d\W_]+", "", label.casefold()) for label in labels}) <= 1


def _readings(labels: list[str], stated: str | None) -> dict[str, list[date]]:
    """Return the labels as dates, in each order of day and month that they and the user allow."""
    styles = [stated] if stated else ["day-first", "month-first"]
    found = {style: _parsed(labels, day_first=style == "day-first") for style in styles}
    return {style: days for style, days in found.items() if days}


def date_keys(labels: list[str], options: ReadOptions) -> list[int] | None:
    """Rank dates. Whether the day or the month comes first matters only if it changes the order."""
    times = [natural_key("".join(re.split(r"[ T,]", label, maxsplit=1)[1:])) for label in labels]
    orders = {
        style: [number for *_, number in sorted(zip(days, times, range(len(labels)), strict=True))]
        for style, days in _readings(labels, options.date_order).items()
    }
    if len(set(map(tuple, orders.values()))) < 2:
        return next((np.argsort(order).tolist() for order in orders.values()), None)
    choices = tuple(
        Choice(
            f"the {style.removesuffix('-first')} comes first, so the order is "
            + listed([labels[number] for number in order], 4),
            {"date_order": style},
            preview=counted(len(labels), "occasion"),
        )
        for style, order in orders.items()
    )
    cause = f"Occasions such as {quoted(labels[0])} could have the day or the month first."
    raise InputError(Problem(cause, "Say which.", column=options.occasion, choices=choices))


def _setting(key: str) -> str:
    return by_door(f"drift.{key}", f"the periods' {key}")


def _refusal(column: str, cause: str, mend: str) -> InputError:
    return InputError(Problem(cause, mend, column=column))


def _declared(labels: list[str], order: Sequence[str], column: str) -> list[tuple[int, str]]:
    placed = list(zip(places_in(order, labels), labels, strict=True))
    if unknown := [quoted(label) for place, label in placed if place is None]:
        raise _refusal(
            column,
            f"{_setting('order')} lacks the periods {listed(unknown)}.",
            "Add them, in time order.",
        )
    return [(place, label) for place, label in placed if place is not None]


def _numbered(labels: list[str], column: str) -> list[tuple[int, str]]:
    """Labels such as "week 2" and "week 10" are in order already; words need one stated."""
    if not differ_only_in_numbers(labels):
        cause = f"Nothing says in which order the periods {listed(list(map(quoted, labels)))} came."
        raise _refusal(
            column,
            cause,
            f"Fill in any that are blank, or list them in time order with {_setting('order')}.",
        )
    return list(enumerate(labels))


def _dates(labels: list[str], column: str, style: str | None) -> list[date]:
    possible = list(_readings(labels, style).values())
    if not possible:
        odd = next((label for label in labels if not _readings([label], None)), labels[0])
        raise _refusal(
            column,
            f"{quoted(odd)} is not a date like the others.",
            "Write every date in one way, best as 2027-01-31.",
        )
    if possible[0] != possible[-1]:
        raise _refusal(
            column,
            f"Dates such as {quoted(labels[0])} could have the day or the month first.",
            f"Set {_setting('dates')} to day-first or month-first.",
        )
    return possible[0]


def _parsed(labels: list[str], *, day_first: bool) -> list[date] | None:
    found = []
    for label in labels:
        if not (match := DATE.fullmatch(label)):
            return None
        first, second, third = map(int, match.group(1, 3, 4))
        year = third if third > 99 else 2000 + third
        try:
            if first > 99:
                found.append(date(first, second, third))
            else:
                found.append(
                    date(year, second, first)
                    if day_first or match[2] == "."
                    else date(year, first, second)
                )
        except ValueError:
            return None
    return found


def _binned(days: list[date]) -> list[str]:
    for name in (
        date.isoformat,
        lambda day: f"week of {day - timedelta(day.weekday())}",
        lambda day: f"{day:%Y-%m}",
        lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    ):
        if len(set(labels := list(map(name, days)))) <= MOST_PERIODS:
            return labels
    return [str(day.year) for day in days]
