"""Every table and figure of a study, each made once, when it is first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from jinja2 import Environment

from irrflow.model.items import ItemView
from irrflow.report import figures
from irrflow.report.context import ReportContext
from irrflow.report.document import Figure, PrintedTable, Section
from irrflow.report.filenames import slugs
from irrflow.report.text import joined
from irrflow.report.topic import TableSpec
from irrflow.report.topics import TOPICS
from irrflow.settings.report import DEFAULT_APPENDICES

# Longer tables are for a spreadsheet: they read badly on paper and take minutes to typeset.
MOST_ROWS = 200
MOST_VARIABLES_PLOTTED = 6
_SPECS = [spec for topic in TOPICS for spec in topic.tables]


class Catalogue:
    """``inside`` is the lab's context, and ``outside`` the manuscript's."""

    def __init__(
        self,
        inside: ReportContext,
        outside: ReportContext,
        views: Sequence[ItemView],
        templates: Environment,
    ) -> None:
        self.inside, self.outside, self.views, self.templates = inside, outside, views, templates
        self.slugs = slugs(result.name for result in inside.variables)
        self._made: dict[TableSpec, PrintedTable] = {}

    def _table(self, spec: TableSpec) -> PrintedTable:
        if spec not in self._made:
            self._made[spec] = spec.make(self.inside)
        return self._made[spec]

    @property
    def tables(self) -> list[PrintedTable]:
        return [table for table in map(self._table, _SPECS) if table.n_rows]

    @property
    def details(self) -> set[str]:
        """The names of the tables that a journal would not print."""
        usual = {"main", *DEFAULT_APPENDICES}
        return {
            self._table(spec).name
            for spec in _SPECS
            if not (spec.place in usual and spec.fits(self.inside))
        }

    def printed(self, place: str) -> list[PrintedTable]:
        made = (
            spec.make(self.outside) if spec.names_people else self._table(spec)
            for spec in _SPECS
            if spec.place == place and spec.fits(self.outside)
        )
        return [table for table in made if table.n_rows]

    def lab_figures(self, index: int) -> list[Figure]:
        canvas, result = figures.Canvas(self.inside, self.templates), self.inside.variables[index]
        view, slug = self.views[index], self.slugs[index]
        drawn: list[Figure | None] = []
        if (shown := result.shown).headline:
            drawn += [
                figures.heat_map(canvas, shown, slug),
                figures.categories(canvas, shown, slug),
                *figures.bland_altman(canvas, shown, view, slug),
                None if result.within_raters else figures.raters(canvas, result, slug),
            ]
        drawn += [*figures.trends(canvas, result, slug), *figures.timelines(canvas, view, slug)]
        drawn += [one for topic in TOPICS for one in topic.figures(canvas, result, slug)]
        return list(filter(None, drawn))

    def printed_figures(self, place: str) -> Iterator[Figure]:
        canvas, variables = figures.Canvas(self.outside, self.templates), self.outside.variables
        topics = [topic for topic in TOPICS if topic.figures_in == place]
        is_few = len(variables) <= MOST_VARIABLES_PLOTTED
        if place == "figures":
            yield from figures.forest(canvas)
        for result, view, slug in zip(variables, self.views, self.slugs, strict=True):
            if place == "figures" and is_few and result.headline and not result.within_raters:
                yield from filter(None, [figures.categories(canvas, result, slug)])
                yield from figures.bland_altman(canvas, result, view, slug)
            if is_few or place != "figures":
                yield from (one for topic in topics for one in topic.figures(canvas, result, slug))
            if place == "figures" and result.drifts:
                yield from figures.trends(canvas, result, slug)


def shortened(context: ReportContext, table: PrintedTable) -> PrintedTable:
    if table.n_rows <= MOST_ROWS:
        return table
    kept: list[Section] = []
    room = MOST_ROWS
    for section in table.sections:
        if len(section.rows) > room and kept:
            break
        kept.append(replace(section, rows=section.rows[:room]))
        room -= len(kept[-1].rows)
    rest = context.say("table.shortened", shown=MOST_ROWS - room, total=table.n_rows)
    return replace(table, sections=kept, note=joined([rest, table.note]))
