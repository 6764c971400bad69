"""Coded stretches of recordings or texts, before they are cut into units."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from irrflow.model.errors import Problem
from irrflow.model.estimate import Finding
from irrflow.model.results import SourceAccount

MICROSECONDS = 1_000_000
# Later than any time that a file can state.
OPEN_END = 10**17
UNLABELLED = "annotated"

Window = tuple[int, int]
Observed = Literal["whole", "coded", "overlap", "cells"]
# Source, rater and variable.
Key = tuple[str, str, str]


class Segment(NamedTuple):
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
    ``lacking`` holds each key whose tier or column that rater's file does not have at all: not
    coded, as opposed to coded and empty.

    Of a recording, ``windows`` are what the files say that a rater observed, and ``playable`` is
    the part that a rater's media held. ``observed`` is what the kind of file implies for the
    rest. ``other_tiers`` hold the cells, by source, of tiers that might mark what was observed.
    ``questions`` arise once there are raters to compare. ``key`` is the rater whose coding is
    the test that the others take.
    """

    kind: Literal["events", "spans"]
    segments: list[Segment]
    opened: set[tuple[str, str]]
    extents: dict[str, Window]
    variables: list[str]
    texts: dict[str, str] = field(default_factory=dict)
    accounts: list[SourceAccount] = field(default_factory=list)
    lacking: set[Key] = field(default_factory=set)
    windows: dict[Key, list[Window]] = field(default_factory=dict)
    playable: dict[tuple[str, str], Window] = field(default_factory=dict)
    observed: dict[str, Observed] = field(default_factory=dict)
    other_tiers: dict[str, dict[str, list[Window]]] = field(default_factory=dict)
    questions: list[Problem] = field(default_factory=list)
    key: str | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        """Whether some source has two raters."""
        return len({source for source, _ in self.opened}) < len(self.opened)
