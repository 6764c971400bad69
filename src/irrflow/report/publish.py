"""Every output of the report but the PDF, as content that is ready to save."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from irrflow.model.items import ItemView
from irrflow.model.results import StudyResult
from irrflow.report import figures, lab, manuscript, templates
from irrflow.report.catalogue import Catalogue
from irrflow.report.context import ReportContext
from irrflow.report.document import Figure
from irrflow.report.figures.shaping import with_shaped_labels
from irrflow.report.fragments import as_fragments
from irrflow.report.pdf import with_fonts
from irrflow.report.table_layout import SIZES, fit
from irrflow.report.tables import exports
from irrflow.report.text import printable
from irrflow.settings.report import ReportSettings


class Publication:
    """``for_pdf`` is ready at once, so that it can be typeset while the rest is made.

    It is the ``manuscript`` with its fonts named and not yet embedded. The dictionaries are by file name.
    """

    @templates.explained()
    def __init__(self, catalogue: Catalogue, overrides: Path | None) -> None:
        self._catalogue, self._overrides = catalogue, overrides
        self._document = document = manuscript.build(catalogue)
        shaped = [
            with_shaped_labels(one) if isinstance(one, Figure) else one
            for one in document.appendices
        ]
        for_print = catalogue.templates.get_template("manuscript/page.html").render(
            document=replace(document, appendices=shaped),
            fit=partial(fit, paper=document.paper),
            sizes=SIZES,
            as_lines=None,  # a study's copy of the first release's templates asks for it
        )
        self.for_pdf = printable(for_print)

    @cached_property
    def manuscript(self) -> str:
        return with_fonts(self.for_pdf, self._overrides)

    @cached_property
    def word(self) -> bytes:
        from irrflow.report.word import as_word

        return as_word(self._document)

    @cached_property
    def fragments(self) -> dict[str, str]:
        return as_fragments(self._document)

    @cached_property
    @templates.explained()
    def lab_report(self) -> str:
        values = lab.page(self._catalogue, self._panels, self._document, self.fragments)
        page = self._catalogue.templates.get_template("lab/page.html")
        return printable(page.render(document=self._document, **values))

    @cached_property
    def tables(self) -> dict[str, str]:
        catalogue = self._catalogue
        files = {f"{table.name}.csv": exports.table_csv(table) for table in catalogue.tables}
        return files | exports.long_lists(catalogue.inside, catalogue.views)

    @cached_property
    @templates.explained()
    def figures(self) -> dict[str, str]:
        forest = figures.forest(figures.Canvas(self._catalogue.inside, self._catalogue.templates))
        drawn = [*forest, *(figure for panel in self._panels for figure in panel.figures)]
        return {f"{figure.name}.svg": figure.svg for figure in drawn}

    @cached_property
    def _panels(self) -> list[lab.VariableSection]:
        return lab.panels(self._catalogue, self._document)


def publish(
    study: StudyResult,
    views: Sequence[ItemView],
    settings: ReportSettings,
    overrides: Path | None = None,
) -> Publication:
    inside, outside = (
        ReportContext(study, settings, anonymous=anonymous, overrides=overrides)
        for anonymous in (False, True)
    )
    catalogue = Catalogue(inside, outside, views, templates.environment(overrides))
    return Publication(catalogue, overrides)
