"""The step that makes the PDF. It stands apart, as its process needs none of the statistics."""

from pathlib import Path

from irrflow.report.pdf import as_pdf, has_pango
from irrflow.study.atomic import write

__all__ = ["has_pango", "report_pdf", "warm_up"]


def warm_up() -> None:
    has_pango()


def report_pdf(manuscript: str, pdf: str) -> None:
    write(pdf, as_pdf(Path(manuscript).read_bytes().decode(), Path("templates")))
