"""Spans and timed events as ordinary ratings on a stated unit.

Neighbouring units on which no coder changes their mind are one item with a weight, so
the work follows the number of segments and not that of milliseconds or characters.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from irrflow.model.design import Unit
from irrflow.model.errors import Problem, Problems, listed, quoted
from irrflow.model.ratings import Ratings
from irrflow.model.segments import MICROSECONDS, UNLABELLED, Segment, Segments, Window
from irrflow.readers.formats.labels import natural_key
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings.assemble import NothingToCompare
from irrflow.readers.ratings.cleaning import as_notes
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.sets import as_sets, interpreted_codes
from irrflow.readers.segments import doubts
from irrflow.readers.segments.naming import where_coders_are
from irrflow.readers.segments.rulers import Ruler, ruler_of, unit_of
from irrflow.readers.segments.runs import OBSERVING, Mark, runs_of
from irrflow.readers.segments.windows import Observation
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions
from irrflow.stats.events import touching

# For each source, the numbers of its raters, with what each of them observed.
_Teams = list[dict[int, list[Window]]]


def unitise(found: Segments, options: ReadOptions) -> list[Ratings]:
    unit = unit_of(found, options)
    found = doubts.without_unbegun(found, options)
    if not found.is_shared:
        raise NothingToCompare(single_coders(found))
    doubts.check_spelling(found, options)
    Problems(found.questions).raise_any()
    if not found.segments:
        cause = f"No coder marked anything in any {unit.source}."
        raise NothingToCompare(Problem(cause, "Export the files again, once they are coded."))
    observation = Observation(found, options) if unit.name == "bin" else None
    if observation:
        observation.check()
    by_variable: dict[str, list[Segment]] = {name: [] for name in found.variables}
    for segment in found.segments:
        by_variable.setdefault(segment.variable, []).append(segment)
    # A tier that no one used, such as ELAN's "default", would show perfect agreement on nothing.
    if not (options.variables or found.key):
        by_variable = {name: segments for name, segments in by_variable.items() if segments}
    sources, names = (sorted(set(own), key=natural_key) for own in zip(*found.opened, strict=True))
    raters = tuple(names)
    rulers = {source: ruler_of(found, source, unit) for source in sources}

    variables, lone = [], []
    for name, segments in by_variable.items():
        teams = _teams(found, name, sources, raters, observation)
        ratings = _variable(name, segments, teams, raters, rulers, options)
        is_keyed = any(raters[rater] == found.key for team in teams for rater in team)
        if np.bincount(ratings.item, minlength=1).max() < 2 and not is_keyed:
            lone.append((name, max(map(len, teams)) > 1))
        else:
            watched = observation.findings(name) if observation else ()
            findings = (*found.findings, *watched, *doubts.different_codes(name, segments, options))
            variables.append(replace(ratings, findings=findings))
    if lone and (options.variables or not variables):
        raise NothingToCompare(_nothing_shared(lone, unit))
    # Beside a coder who marked nothing, the more sparing of two others would pass for a consensus.
    if found.key is None and {one.rater for one in found.segments} == {*raters}:
        doubts.check_independence(variables, options)
    return variables


def _teams(
    found: Segments,
    variable: str,
    sources: list[str],
    raters: tuple[str, ...],
    observation: Observation | None,
) -> _Teams:
    teams: dict[str, dict[int, list[Window]]] = {source: {} for source in sources}
    for source, rater in sorted(found.opened, key=lambda pair: raters.index(pair[1])):
        # A coder whose file lacks the tier did not code it, which is not marking nothing.
        if (key := (source, rater, variable)) not in found.lacking:
            own = observation.windows(key) if observation else [found.extents[source]]
            teams[source][raters.index(rater)] = own
    return list(teams.values())


def single_coders(found: Segments) -> Problem:
    seen = listed([f"{rater} coded {quoted(source)}" for source, rater in sorted(found.opened)], 4)
    what = "recording" if found.kind == "events" else "document"
    return Problem(
        f"At least two raters must code the same {what}, but none has two ({seen or 'nothing is coded'}).",
        f"Add the other coders' files, if they are missing. {where_coders_are()}",
        awaits_ratings=True,
    )


def _nothing_shared(lone: list[tuple[str, bool]], unit: Unit) -> Problem:
    names = listed([quoted(name) for name, _ in lone])
    if any(has_two_raters for _, has_two_raters in lone):
        cause = f"No two raters observed {names} at the same time."
        return Problem(cause, f"Check the observation intervals, and {option('window')}.")
    cause = f"No two raters coded {names} in the same {unit.source}."
    return Problem(cause, "Check that all coders spell the tiers' names alike.")


def _coded(
    name: str,
    segments: list[Segment],
    sources: dict[str, int],
    raters: tuple[str, ...],
    options: ReadOptions,
) -> tuple[tuple[str, ...], list[Mark], Counter[str]]:
    """Return the codes, and the segments as numbers, without those whose code means missing."""
    source = [sources[one.source] for one in segments]
    rater = [raters.index(one.rater) for one in segments]
    serial, cells = np.arange(len(segments)), Column.of(one.code for one in segments)
    entries = Entries(name, (), raters, serial, np.array(rater, np.intp), cells, serial)
    scale, notes = interpreted_codes(entries, options)
    values = scale.values[cells.codes]
    rows = compress(zip(source, rater, values.tolist(), segments, strict=True), ~np.isnan(values))
    return (
        scale.categories,
        [(s, r, int(code), one.start, one.end) for s, r, code, one in rows],
        notes,
    )


def _marks(
    coded: list[Mark], teams: _Teams, rulers: list[Ruler], notes: Counter[str]
) -> Iterator[Mark]:
    """Measure in units what each rater observed, and what they marked in it."""
    for source, team in enumerate(teams):
        for rater, windows in team.items():
            yield from ((source, rater, OBSERVING, *rulers[source].observed(w)) for w in windows)
    for source, rater, code, start, end in coded:
        first, last = rulers[source].covered(start, end)
        if first >= last:
            notes["segments that cover no unit"] += 1
        elif not touching(teams[source].get(rater, []), start, end):
            notes["events outside the time observed"] += 1
        else:
            yield source, rater, code, first, last
            # A window that ends just after a point may stop short of the middle of its bin.
            if start == end:
                for other, windows in teams[source].items():
                    if touching(windows, start, end):
                        yield source, other, OBSERVING, first, last


def _variable(
    name: str,
    segments: list[Segment],
    teams: _Teams,
    raters: tuple[str, ...],
    rulers: dict[str, Ruler],
    options: ReadOptions,
) -> Ratings:
    sources, measures = tuple(rulers), list(rulers.values())
    numbers = {source: number for number, source in enumerate(sources)}
    codes, coded, notes = _coded(name, segments, numbers, raters, options)
    runs = runs_of(list(_marks(coded, teams, measures, notes)))
    places = zip(runs.source.tolist(), runs.first.tolist(), runs.last.tolist(), strict=True)
    names = [measures[source].name(sources[source], first, last) for source, first, last in places]

    unit = measures[0].unit
    can_be_several = unit.name != "bin" and codes != (UNLABELLED,)
    is_multi = bool(codes) and (
        can_be_several
        or options.coding(name).level == "multi"
        or max(map(len, runs.sets), default=0) > 1
    )
    unused = [] if is_multi else [frozenset([code]) for code in range(len(codes))]
    labels, membership, value = as_sets(name, codes, [*runs.sets, *unused])
    ratings = Ratings(
        name,
        "nominal",
        labels,
        names,
        raters,
        runs.run,
        runs.rater,
        value[runs.held],
        notes=as_notes(notes),
        unit=unit,
        event_codes=codes,
    )
    if is_multi:
        ratings = replace(ratings, codes=codes, membership=membership)
    if unit.name != "document":
        weight = (runs.last - runs.first).astype(float)
        ratings = replace(
            ratings, cluster=runs.source, sources=sources, weight=weight, start=runs.first
        )
    return _with_whole_segments(ratings, coded, teams)


def _with_whole_segments(ratings: Ratings, coded: list[Mark], teams: _Teams) -> Ratings:
    """Keep the events or spans themselves, for the statistics that match them one to one."""
    whole = np.array(coded, float).reshape(-1, 5)
    if ratings.unit and ratings.unit.name != "bin":
        return replace(ratings, spans=whole)
    windows = [
        (source, rater, *window)
        for source, team in enumerate(teams)
        for rater, own in team.items()
        for window in own
    ]
    watched = np.array(windows, float).reshape(-1, 4)
    whole[:, 3:] /= MICROSECONDS
    watched[:, 2:] /= MICROSECONDS
    return replace(ratings, events=whole, watched=watched)
