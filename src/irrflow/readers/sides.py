"""Ratings of one study that come in several layouts, such as exports, coding sheets and a key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from irrflow.model.ratings import Ints
from irrflow.model.segments import Segments
from irrflow.readers.entries import Entries
from irrflow.readers.gather import Gathered
from irrflow.readers.labels import fold, label_key, natural_key
from irrflow.readers.options import Reading
from irrflow.readers.table import Table


@dataclass(frozen=True)
class Side:
    """Files of one layout. ``rater`` claims all their ratings for one name.

    With ``sets_extents``, only the stretch of a recording that these files cover is compared.
    ``tables`` are the files' own, if the caller has loaded them already.
    """

    files: Mapping[str, Path]
    options: Reading
    rater: str | None = None
    sets_extents: bool = False
    tables: Sequence[Table] = ()


def _united(lists: Sequence[Sequence[str]], *, as_labels: bool) -> tuple[list[str], list[Ints]]:
    """Return the names of all lists, each once, and where each list's names stand among them."""
    key = label_key if as_labels else str
    names = (
        list({key(name): name for own in reversed(lists) for name in own}.values())
        if as_labels
        else []
    )
    names = sorted(names, key=natural_key) or list(
        dict.fromkeys(name for own in lists for name in own)
    )
    place = {key(name): number for number, name in enumerate(names)}
    return names, [np.array([place[key(name)] for name in own], np.intp) for own in lists]


def merged(sides: Sequence[Side], parts: Sequence[Gathered]) -> Gathered:
    firsts = [part.variables[0] for part in parts]
    items, item_places = _united([first.items for first in firsts], as_labels=False)
    own_raters = [
        [side.rater or name for name in first.raters]
        for side, first in zip(sides, firsts, strict=True)
    ]
    raters, rater_places = _united(own_raters, as_labels=True)
    groups, group_places = _united(
        [part.groups or ("(blank)",) * any(one.groups for one in parts) for part in parts],
        as_labels=True,
    )
    table_offsets = np.cumsum([0, *(len(part.tables) for part in parts)]).tolist()

    def renumbered(number: int, entries: Entries) -> Entries:
        group = np.zeros_like(entries.item) if entries.group is None else entries.group
        return replace(
            entries,
            items=items,
            raters=raters,
            item=item_places[number][entries.item],
            rater=rater_places[number][entries.rater],
            group=group_places[number][group] if groups else None,
            places=[
                replace(place, table=place.table + table_offsets[number])
                for place in entries.places
            ],
        )

    by_name: dict[str, list[Entries]] = {}
    one_each = all(len(part.variables) == 1 for part in parts)  # then their names need not match
    for number, part in enumerate(parts):
        for entries in part.variables:
            by_name.setdefault("" if one_each else fold(entries.name), []).append(
                renumbered(number, entries)
            )
    return Gathered(
        items=items,
        variables=list(map(Entries.stacked, by_name.values())),
        tables=[table for part in parts for table in part.tables],
        cluster=_clusters(parts, item_places, len(items)),
        groups=tuple(groups),
        respelled_raters=sum(part.respelled_raters for part in parts),
    )


def _clusters(parts: Sequence[Gathered], item_places: Sequence[Ints], n_items: int) -> Ints | None:
    """The first side that has clusters decides; an item that it lacks is a cluster of its own."""
    for part, places in zip(parts, item_places, strict=True):
        if part.cluster is not None:
            cluster = np.arange(n_items) + int(part.cluster.max(initial=0)) + 1
            cluster[places] = part.cluster
            return cluster
    return None


def united(sides: Sequence[Side], found: Sequence[Segments]) -> Segments:
    """Join several sides' spans or events, each side's under its one rater's name if it has one."""
    parts = [(part, side.rater) for side, part in zip(sides, found, strict=True)]
    extents: dict[str, tuple[int, int]] = {}
    for part, _ in parts:
        for source, (start, end) in part.extents.items():
            earlier = extents.get(source, (start, end))
            extents[source] = min(start, earlier[0]), max(end, earlier[1])
    for side, part in zip(sides, found, strict=True):
        extents |= part.extents if side.sets_extents else {}
    variables = list(dict.fromkeys(name for part in found for name in part.variables))
    return Segments(
        kind=parts[0][0].kind,
        segments=[
            replace(one, rater=rater) if rater else one
            for part, rater in parts
            for one in part.segments
            if one.start <= extents[one.source][1] and one.end >= extents[one.source][0]
        ],
        opened={(source, rater or name) for part, rater in parts for source, name in part.opened},
        lacking={
            (source, rater or name, variable)
            for part, rater in parts
            for source, name, variable in _lacking(part, variables)
        },
        extents=extents,
        variables=variables,
        texts={source: text for part, _ in parts for source, text in part.texts.items()},
        accounts=[account for part, _ in parts for account in part.accounts],
    )


def _lacking(part: Segments, variables: list[str]) -> set[tuple[str, str, str]]:
    absent = [name for name in variables if part.has_tiers and name not in part.variables]
    return part.lacking | {(*pair, name) for pair in part.opened for name in absent}
