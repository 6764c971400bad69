"""Ratings of one study that come in several layouts, such as exports, coding sheets and a key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from irrflow.model.design import Role
from irrflow.model.ratings import Ints
from irrflow.readers.formats.labels import fold, label_key, natural_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.facets import Facet
from irrflow.readers.ratings.gather import Gathered, in_order
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.settings.reading import ReadOptions


@dataclass(frozen=True)
class FileSet:
    """Files of one layout. ``rater`` claims all their ratings for one name, in a ``role``.

    With ``sets_extents``, only the stretch of a recording that these files cover is compared.
    ``tables`` are the files' own, if the caller has loaded them already.
    The ids of a sheet that ``is_returned`` were copied from elsewhere, and may have suffered.
    """

    files: Mapping[str, Path]
    options: ReadOptions
    rater: str | None = None
    role: Role = "coder"
    sets_extents: bool = False
    tables: Sequence[Table] = ()
    is_returned: bool = False


def _united(lists: Sequence[Sequence[str]]) -> tuple[list[str], list[Ints]]:
    """Return the names of all lists, each once, and where each list's names stand among them."""
    names = Column.of(chain.from_iterable(lists))
    return names.texts, np.split(names.codes.astype(np.intp), np.cumsum(list(map(len, lists)))[:-1])


def _united_raters(lists: Sequence[Sequence[str]]) -> tuple[list[str], list[Ints]]:
    """Raters stand in natural order, each as first spelled."""
    spelled = {label_key(name): name for own in reversed(lists) for name in own}
    names = sorted(spelled.values(), key=natural_key)
    place = {label_key(name): number for number, name in enumerate(names)}
    return names, [np.array([place[label_key(name)] for name in own], np.intp) for own in lists]


def respelled(
    file_sets: Sequence[FileSet], parts: Sequence[Gathered], listed: Sequence[str], n_exports: int
) -> list[Gathered]:
    """Spell each item as the list does, or else the exports, a key, or a sheet, in that order."""
    others = list(zip(file_sets, parts, strict=True))[n_exports:]
    spelled = IdSpellings().add(listed)
    for sources in (
        parts[:n_exports],
        [part for one, part in others if one.role != "coder"],
        [part for one, part in others if one.role == "coder"],
    ):
        spelled.add(item for part in sources for item in part.items)
    found = []
    for part in parts:
        items = spelled.of_distinct(part.items)
        variables = [replace(one, items=items) for one in part.variables]
        found.append(replace(part, items=items, variables=variables))
    return found


def merged(file_sets: Sequence[FileSet], parts: Sequence[Gathered]) -> Gathered:
    firsts = [part.variables[0] for part in parts]
    items, item_places = _united([first.items for first in firsts])
    own_raters = [
        [file_set.rater or name for name in first.raters]
        for file_set, first in zip(file_sets, firsts, strict=True)
    ]
    raters, rater_places = _united_raters(own_raters)
    groups, periods, occasions = Facet(), Facet(), Facet()
    table_offsets = np.cumsum([0, *(len(part.tables) for part in parts)]).tolist()

    def renumbered(number: int, entries: Entries) -> Entries:
        part = parts[number]
        named = [name if name in part.named_occasions else "" for name in part.occasions]
        return replace(
            entries,
            items=items,
            raters=raters,
            item=item_places[number][entries.item],
            rater=rater_places[number][entries.rater],
            group=groups.adopted(entries.group, part.groups),
            period=periods.adopted(entries.period, part.periods),
            occasion=occasions.adopted(entries.occasion, named),
            places=[
                replace(place, table=place.table + table_offsets[number])
                for place in entries.places
            ],
        )

    by_name: dict[str, list[Entries]] = {}
    # A study's only variable needs no matching name.
    one_each = all(len(part.variables) == 1 for part in parts)
    one_each &= all(len(one.options.variables) < 2 for one in file_sets)
    for number, part in enumerate(parts):
        for entries in part.variables:
            by_name.setdefault("" if one_each else fold(entries.name), []).append(
                renumbered(number, entries)
            )
    cluster, participants = _clusters(parts, item_places, items)
    found = Gathered(
        items=items,
        variables=list(map(Entries.stacked, by_name.values())),
        tables=[table for part in parts for table in part.tables],
        layouts=[layout for part in parts for layout in part.layouts],
        cluster=cluster,
        participants=participants,
        groups=groups.names(),
        periods=periods.names(),
        occasions=occasions.names(),
        rater_keys=frozenset(key for part in parts for key in part.rater_keys),
        respelled_raters=sum(part.respelled_raters for part in parts),
    )
    return in_order(found, file_sets[0].options)


def _clusters(
    parts: Sequence[Gathered], item_places: Sequence[Ints], items: Sequence[str]
) -> tuple[Ints | None, list[str]]:
    """The first set to name an item's cluster decides; an item with none is a cluster of its own."""
    if all(part.cluster is None for part in parts):
        return None, []
    participants, places = _united([part.participants for part in parts])
    cluster = np.full(len(items), -1)
    for part, own_items, own in reversed(list(zip(parts, item_places, places, strict=True))):
        if part.cluster is not None:
            cluster[own_items] = own[part.cluster]
    lacking = np.flatnonzero(cluster < 0)
    cluster[lacking] = len(participants) + np.arange(len(lacking))
    return cluster, [*participants, *(items[item] for item in lacking.tolist())]
