"""The manuscript as the HTML that is typeset."""

from functools import partial
from pathlib import Path

from irrflow.model.results import StudyResult
from irrflow.report import manuscript, templates
from irrflow.report.fit import fit
from irrflow.report.lines import as_lines
from irrflow.report.settings import ReportSettings
from irrflow.report.text import printable
from irrflow.report.voice import Voice

_RESTYLING = ("manuscript", "fonts", "table.html")


def for_print(
    study: StudyResult,
    view_of: manuscript.ViewOf,
    settings: ReportSettings,
    overrides: Path | None = None,
) -> str:
    jinja = templates.environment(overrides)
    # Lines are spaced for our own font and padding, so a lab's own styles get plain cells.
    is_restyled = overrides is not None and any((overrides / name).exists() for name in _RESTYLING)
    with templates.explained():
        document = manuscript.build(Voice(study, settings, anonymous=True), view_of, jinja)
        page = jinja.get_template("manuscript/page.html").render(
            document=document,
            fit=partial(fit, paper=document.paper),
            as_lines=None if is_restyled else as_lines,
        )
    return printable(page)
