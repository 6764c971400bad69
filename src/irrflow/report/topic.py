"""What a part of the analysis adds to the report. ``topics.py`` lists them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from irrflow.model.estimate import Verdict
from irrflow.model.results import VariableResult
from irrflow.report.context import ReportContext
from irrflow.report.document import Figure, PrintedTable
from irrflow.report.figures import Canvas
from irrflow.report.text import Text
from irrflow.settings.report import Appendix

Sentences = Callable[[ReportContext], Iterable[Text]]


@dataclass(frozen=True, slots=True)
class TableSpec:
    """Every table is on the lab's page and in a CSV file; ``place`` is where the manuscript has it.

    A table that ``names_people``, or holds anything else for the lab alone, is made a second
    time for the manuscript, which has a table only if it ``fits``.
    """

    make: Callable[[ReportContext], PrintedTable]
    place: Appendix | Literal["main", "lab"]
    names_people: bool = False
    fits: Callable[[ReportContext], bool] = lambda _: True


@dataclass(frozen=True, slots=True)
class LabBlock:
    """A block under the verdicts on the lab's page. ``tables`` are names of tables to show in it."""

    title: Text
    paragraphs: Sequence[Text] = ()
    tone: Verdict = "undefined"
    tables: Sequence[str] = ()


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, slots=True)
class Topic:
    """``raters`` and ``statistics`` continue the Method, and ``results`` follow the headline's.

    Where no variable has a headline, ``raters`` opens the Method and ``brief`` is its short form.
    """

    raters: Sentences = _nothing
    statistics: Sentences = _nothing
    results: Sentences = _nothing
    brief: Sentences = _nothing
    tables: Sequence[TableSpec] = ()
    figures: Callable[[Canvas, VariableResult, str], Iterable[Figure]] = _nothing
    figures_in: Appendix = "figures"
    lab: Callable[[ReportContext], LabBlock | None] | None = None
