"""The tools whose exports are known: those that hold ratings, spans or events, and those refused."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from irrflow.model.errors import InputError, Problem, Problems, quoted
from irrflow.model.segments import Segments
from irrflow.readers.formats import opening
from irrflow.readers.formats.table import Grid, Origin, Table
from irrflow.readers.ratings.assemble import NothingToCompare
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.roles.header_row import find_table
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments import coders, joining, units
from irrflow.readers.segments.collect import collect
from irrflow.readers.segments.naming import CodersUnnamed
from irrflow.readers.segments.rulers import bin_question
from irrflow.readers.segments.tracks import Export
from irrflow.readers.suffixes import SUFFIXES as SUFFIXES
from irrflow.readers.suffixes import maker_of
from irrflow.readers.tools import (
    argilla,
    boris,
    boris_exports,
    brat,
    covidence,
    crowd,
    datavyu,
    doccano,
    elan,
    elan_exports,
    event_columns,
    event_tables,
    google_forms,
    kobo,
    label_studio,
    label_studio_spans,
    microsoft_forms,
    mturk,
    noldus,
    plain,
    praat,
    prodigy,
    qualtrics,
    rayyan,
    redcap,
    refi,
    shaping,
    unread,
    zooniverse,
)
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions


@dataclass(frozen=True)
class Tool:
    """A tool's own files are known by their suffixes, and read by ``project``.

    Its other exports are known by content. ``ratings`` gets all of them at once, since they share
    codes and a preset, and ``spans`` one at a time. A table of ``events`` is known by its header.
    ``refusal`` is the cause and the mend for an export that cannot be used.
    """

    name: str
    recognises: Callable[[Source], bool] = lambda _: False
    ratings: Callable[[Sequence[Source], ReadOptions], list[Table]] | None = None
    spans: Callable[[Source, ReadOptions], list[Export]] | None = None
    is_header: Callable[[list[str]], bool] = lambda _: False
    events: Callable[[Table, ReadOptions], list[Export]] | None = None
    project: Callable[[Origin, bytes, ReadOptions], list[Export]] | None = None
    refusal: tuple[str, str] | None = None


TOOLS = (
    Tool(argilla.NAME, argilla.recognises, argilla.read),
    Tool(
        boris.NAME,
        is_header=boris_exports.is_header,
        events=boris_exports.read,
        project=boris.read,
    ),
    Tool(brat.NAME, project=brat.read),
    Tool(covidence.NAME, covidence.recognises, covidence.read),
    Tool(
        datavyu.NAME,
        is_header=datavyu.is_header,
        events=datavyu.read_table,
        project=datavyu.read,
    ),
    Tool("Dedoose", unread.is_dedoose, refusal=unread.DEDOOSE),
    Tool(doccano.NAME, doccano.recognises, doccano.read, doccano.read_spans),
    Tool(
        elan.NAME,
        is_header=elan_exports.is_header,
        events=elan_exports.read,
        project=elan.read,
    ),
    Tool(google_forms.NAME, google_forms.recognises, google_forms.read),
    Tool(kobo.NAME, kobo.recognises, kobo.read),
    Tool(label_studio.NAME, label_studio.recognises, label_studio.read, label_studio_spans.read),
    Tool("MAXQDA", unread.is_maxqda, refusal=unread.MAXQDA),
    Tool(microsoft_forms.NAME, microsoft_forms.recognises, microsoft_forms.read),
    Tool(mturk.NAME, mturk.recognises, mturk.read),
    Tool(noldus.NAME, is_header=noldus.is_header, events=noldus.read),
    Tool(praat.NAME, project=praat.read),
    Tool(prodigy.NAME, prodigy.recognises, prodigy.read, prodigy.read_spans),
    Tool(qualtrics.NAME, qualtrics.recognises, qualtrics.read),
    Tool(rayyan.NAME, rayyan.recognises, rayyan.read),
    Tool(redcap.NAME, redcap.recognises, redcap.read),
    Tool(refi.NAME, project=refi.read),
    Tool("Taguette", unread.is_taguette, refusal=unread.TAGUETTE),
    Tool(zooniverse.NAME, zooniverse.recognises, zooniverse.read),
)
_PROJECT_READERS = {tool.name: tool.project for tool in TOOLS if tool.project}


def _tool_of(source: Source, options: ReadOptions) -> Tool | None:
    if options.tool not in (None, "none"):
        raise InputError(
            Problem(
                f"{quoted(options.tool or '')} is no setting of {option('tool')}.",
                "Leave it out, as tools are recognised by content, or use 'none' for a plain table.",
            )
        )
    header = source.header if isinstance(source, Table) else []
    for tool in () if options.tool else TOOLS:
        if tool.recognises(source) or tool.is_header(header):
            if tool.refusal:
                raise source.origin.error(*tool.refusal)
            return tool
    return None


def as_tables(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    found = [_tool_of(source, options) for source in sources]
    tables: dict[int, Table] = {}
    for tool in dict.fromkeys(found):
        places = [place for place, each in enumerate(found) if each is tool]
        if tool and tool.events and not (options.variables and options.item):
            raise InputError(bin_question(file=str(sources[places[0]].origin)))
        read = tool and tool.ratings
        own = (read or plain.read)([sources[place] for place in places], options)
        for place, table in zip(places, own, strict=True):
            tables[place] = replace(table, tool=tool.name) if tool and read else table
    return crowd.aliased([tables[place] for place in range(len(sources))], options)


def holds_segments(files: Mapping[str, Path], options: ReadOptions) -> bool:
    """Decide by names and options alone, without opening a file."""
    is_told = bool(options.bin or options.onset or options.unit)
    return any(is_told or maker_of(path.name) for path in files.values())


def study_segments(file_sets: Sequence[FileSet]) -> Segments:
    """Read a study's spans or events, and ask who the coders are if none shares a source."""
    are_parts = len(file_sets) > 1
    parts = [read_segments(one.files, one.options, is_part=are_parts) for one in file_sets]
    found = joining.united(file_sets, parts)
    if are_parts:
        chosen = file_sets[0].options.variables
        if absent := [name for name in chosen if name not in found.variables and "*" not in name]:
            cause = f"No file has the variable {quoted(absent[0])}."
            raise InputError(Problem(cause, f"Correct {option('variables')}."))
        return found
    read, options = partial(_exports, file_sets[0].files), file_sets[0].options
    if not found.is_shared:
        raise NothingToCompare(coders.with_choices(units.single_coders(found), read, options))
    return replace(
        found, questions=[coders.with_choices(one, read, options) for one in found.questions]
    )


def read_segments(
    files: Mapping[str, Path], options: ReadOptions, *, is_part: bool = False
) -> Segments:
    """``files`` maps the names that messages use to paths."""
    try:
        return collect(_exports(files, options), options, is_part=is_part)
    except CodersUnnamed as error:
        question = coders.with_choices(error.problems[0], partial(_exports, files), options)
        raise InputError(question) from None


def _exports(files: Mapping[str, Path], options: ReadOptions) -> list[Export]:
    problems, exports = Problems(), []
    texts = {path.with_suffix(".txt") for path in files.values() if path.suffix == ".ann"}
    for file, path in files.items():
        with problems.collecting():
            if maker := maker_of(path.name):
                opened = opening.opened(path, file, may_be_empty=maker == brat.NAME)
                exports += _PROJECT_READERS[maker](*opened, options)
            elif path not in texts:
                exports += (e for one in _sources(path, file, options) for e in _read(one, options))
        if problems and problems[-1].choices:  # its answer will serve the other files too
            break
    problems.raise_any()
    return exports


def _sources(path: Path, file: str, options: ReadOptions) -> list[Source]:
    """Sheets without a header of events are passed over, unless no sheet has one."""

    def is_header(row: list[str]) -> bool:
        return event_columns.is_header(row, options) or any(one.is_header(row) for one in TOOLS)

    contents = opening.contents(*opening.opened(path, file), options)
    grids = [one for one in contents if isinstance(one, Grid)]
    found: list[Source] = [one for one in contents if not isinstance(one, Grid)]
    for grid in grids:
        table = find_table(grid, options, is_header)
        if not table.has_header and not options.onset:
            table = elan_exports.with_header(table) or table
        if (table.has_header and (len(table) or any(table.header))) or (
            options.header == 0 and options.onset
        ):
            found.append(replace(table, left_out=Counter()))
    return found or [find_table(grid, options) for grid in grids[:1]]


def _read(source: Source, options: ReadOptions) -> list[Export]:
    tool = _tool_of(source, options)
    if tool and tool.spans and options.unit:
        return tool.spans(source, options)
    if tool and tool.ratings and not options.onset:
        cause = (
            f"This {tool.name} export is read as ratings of whole items, not as spans or events."
        )
        raise source.origin.error(cause, f"Remove {option('unit' if options.unit else 'bin')}.")
    return ((tool and tool.events) or event_tables.read)(shaping.as_table(source), options)
