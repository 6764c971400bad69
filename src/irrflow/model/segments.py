"""Coded stretches of recordings or texts, before they are cut into units."""

from dataclasses import dataclass, field
from typing import Literal

from irrflow.model.results import SourceAccount

MICROSECONDS = 1_000_000


@dataclass(frozen=True, slots=True)
class Segment:
    """``start`` to ``end`` is half-open: microseconds, or code points of the source's text.

    A point event has ``start == end``. ``source`` is the recording or the document.
    """

    source: str
    rater: str
    variable: str
    code: str
    start: int
    end: int


@dataclass(frozen=True)
class Segments:
    """``opened`` holds each (source, rater) who coded a source, even if they marked nothing in it.

    ``extents`` are the start and end of each source, as far as the files tell.
    ``variables`` also lists those without segments, such as an empty tier.
    ``lacking`` holds each (source, rater, variable) whose tier or column that rater's file does
    not have at all: not coded, as opposed to coded and empty. ``has_tiers`` says that the files
    list even their empty tiers.
    """

    kind: Literal["events", "spans"]
    segments: list[Segment]
    opened: set[tuple[str, str]]
    extents: dict[str, tuple[int, int]]
    variables: list[str]
    texts: dict[str, str] = field(default_factory=dict)
    accounts: list[SourceAccount] = field(default_factory=list)
    lacking: set[tuple[str, str, str]] = field(default_factory=set)
    has_tiers: bool = False
