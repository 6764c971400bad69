"""The tools whose exports are known: those that hold ratings, spans or events, and those refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.readers.formats.table import Origin, Table
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments.rulers import bin_question
from irrflow.readers.segments.tracks import Export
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


def tool_of(source: Source, options: ReadOptions) -> Tool | None:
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
    found = [tool_of(source, options) for source in sources]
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
