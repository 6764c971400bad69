"""BORIS projects, plain or compressed.

One observer's observations of different intervals of a recording all count.
Observations of pictures without times are left out.
"""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from operator import itemgetter
from typing import Any

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.segments import OPEN_END
from irrflow.readers.formats import limits
from irrflow.readers.formats.archives import AGAIN
from irrflow.readers.formats.records import field_text, parsed
from irrflow.readers.formats.table import Origin, Table
from irrflow.readers.formats.text import decoded
from irrflow.readers.roles.filters import FILTERED_OUT, passes
from irrflow.readers.segments.times import of_seconds, seconds
from irrflow.readers.segments.tracks import (
    CodedSource,
    Export,
    OpenStates,
    Timing,
    Track,
    media_name,
)
from irrflow.readers.tools.event_tables import NO_SUBJECT
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions

NAME = "BORIS"
UNTIMED = "an observation of pictures, without times"
ID = "Observation id"
# With any of these, times are read off a clock, and nothing records when the observation began.
_BY_CLOCK = (
    "start_from_current_time",
    "start_from_current_epoch_time",
    "media_creation_date_as_offset",
)
Object = dict[str, Any]


def read(origin: Origin, data: bytes, options: ReadOptions) -> list[Export]:
    is_packed = origin.path.suffix.lower() == ".gz"
    unpacked = replace(origin, path=origin.path.with_suffix("")) if is_packed else origin
    project = _project(origin, _gunzipped(origin, data) if is_packed else data, options)
    observations = _object(origin, project, "observations")
    if not observations:
        raise origin.error("The project has no observations.", "Give the project that was coded.")
    behaviours = _object(origin, project, "behaviors_conf")
    is_state = {
        field_text(one.get("code")): "state" in field_text(one.get("type")).lower()
        for one in (_object(origin, behaviours, key) for key in behaviours)
    }
    about = _about(origin, observations)
    wanted = passes(about, options.where, options.exclude).tolist()
    raters = about[options.rater].cells() if options.rater else [""] * len(about)
    items = [about.columns[position].cells() for position in about.positions(options.item)]

    left_out: Counter[str] = Counter()
    coded_sources, rows = [], count(1)
    for index, name in enumerate(observations):
        observation = observations[name]
        events = observation.get("events", [])
        if not isinstance(events, list):
            raise _malformed(origin, f"The events of observation {quoted(name)}")
        if not wanted[index]:
            left_out[FILTERED_OUT] += len(events)
            continue
        if observation.get("type") == "IMAGES" and not all(map(_is_timed, events)):
            left_out[UNTIMED] += len(events)
            continue
        source = " / ".join(cells[index] for cells in items) if items else name
        if (options.rater and not raters[index]) or not all(cells[index] for cells in items):
            cause = f"Observation {quoted(name)} does not state its coder or its recording."
            raise origin.error(cause, f"Fill in its independent variables, {_or_leave(name)}.")
        coded = CodedSource(unpacked, source, raters[index], _timing(origin, observation))
        coded.tracks = _tracks(origin, name, events, is_state, rows)
        coded_sources.append(coded)
    return [Export(origin, NAME, "events", coded_sources, left_out, about)]


def _gunzipped(origin: Origin, data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.JSON_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise origin.error("The compressed project is damaged or cut off.", AGAIN) from None


def _project(origin: Origin, data: bytes, options: ReadOptions) -> Object:
    if len(data) > limits.JSON_BYTES:
        raise limits.exceeded(origin.file, f"{limits.JSON_BYTES // limits.MEGABYTE} MB for JSON")
    text = decoded(origin, data, options.encoding).removeprefix("\ufeff")
    project = parsed(text)
    if not isinstance(project, dict):
        raise origin.error("The file is damaged, cut off or not a BORIS project.", AGAIN)
    return project


def _malformed(origin: Origin, what: str) -> InputError:
    return origin.error(f"{what} cannot be read: BORIS writes that differently.", AGAIN)


def _object(origin: Origin, parent: Object, name: str) -> Object:
    value = parent.get(name, {})
    if not isinstance(value, dict):
        raise _malformed(origin, f"The entry {quoted(name)}")
    return value


def _or_leave(name: str) -> str:
    return f"or leave it out with {option('exclude', typed(f'{ID}={name}'))}"


def _about(origin: Origin, observations: Object) -> Table:
    """Give each observation a row, with the columns that BORIS's own exports have."""
    rows = []
    for name in observations:
        one = _object(origin, observations, name)
        known = {ID: name, "observation": name, "Description": one.get("description")}
        rows.append(known | _object(origin, one, "independent_variables") | {ID: name})
    header = list(dict.fromkeys(name for row in rows for name in row))
    return Table.of(origin, header, ([field_text(row.get(n)) for n in header] for row in rows))


def _is_timed(event: object) -> bool:
    return isinstance(event, list) and bool(event) and of_seconds(event[0]) is not None


def _timing(origin: Origin, observation: Object) -> Timing:
    """The first player's files run one after the other, and the offset is added to every time."""
    players = observation.get("file")
    files = players.get("1") if isinstance(players, dict) else None
    names = list(map(field_text, files)) if isinstance(files, list) else []
    lengths = _object(origin, _object(origin, observation, "media_info"), "length")
    length = sum(of_seconds(lengths.get(name)) or 0 for name in names)
    offset = of_seconds(observation.get("time offset")) or 0
    timing = timing_of(names, length, offset)
    timing.observed = "whole"
    if observation.get("type") == "IMAGES" or any(map(observation.get, _BY_CLOCK)):
        timing = Timing(timing.media, observed="coded")
    interval = observation.get("observation time interval")
    if isinstance(interval, list) and len(interval) == 2 and not observation.get(_BY_CLOCK[-1]):
        start, stop = (of_seconds(time) or 0 for time in interval)
        if start or stop:
            timing.windows = [(start + offset, stop + offset if stop else OPEN_END)]
        if stop and not length:
            timing.end = stop + offset
    return timing


def timing_of(files: list[str], length: int, offset: int) -> Timing:
    media = " + ".join(map(media_name, files))
    return Timing(media, offset, offset, offset + length if length else OPEN_END, offset + length)


def _tracks(
    origin: Origin, name: str, events: list[Any], is_state: dict[str, bool], rows: Iterator[int]
) -> list[Track]:
    """A state's events carry no marker: in order of time, they start it and stop it by turns."""
    timed = []
    for number, event in enumerate(events, 1):
        if not isinstance(event, list) or len(event) < 3 or (time := of_seconds(event[0])) is None:
            raise _malformed(origin, f"Event {number} of observation {quoted(name)}")
        subject, code, modifier = map(field_text, [*event, ""][1:4])
        timed.append((time, subject.strip() or NO_SUBJECT, code, modifier))
    timed.sort(key=itemgetter(0))
    tracks = {one: Track(one, "subject") for one in dict.fromkeys(map(itemgetter(1), timed))}
    states, unknown = OpenStates(), set()
    for time, subject, code, modifier in timed:
        track, row = tracks[subject], next(rows)
        if code not in is_state:
            if (subject, code) not in unknown:
                cause = f"Observation {quoted(name)} uses {quoted(code)}, which the ethogram lacks."
                mend = f"Add the behaviour to the ethogram in BORIS, {_or_leave(name)}."
                track.refuse(Problem(cause, mend, origin.file), row)
            track.rows.append(row)
            unknown.add((subject, code))
        elif not is_state[code]:
            track.add(code, time, time, row)
        elif states.is_open(track, code, modifier):
            states.stop(track, code, modifier, time, row)
        else:
            states.start(track, code, modifier, time, row)
    for track, code, time, row in states.unclosed():
        cause = (
            f"In observation {quoted(name)}, the state {quoted(code)} starts at {seconds(time)} "
            "and never stops."
        )
        track.refuse(Problem(cause, f"Add its stop in BORIS, {_or_leave(name)}.", origin.file), row)
    return list(tracks.values())
