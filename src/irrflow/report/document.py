"""The manuscript, independent of its format."""

from collections.abc import Sequence
from dataclasses import dataclass

from irrflow.report.references import Work
from irrflow.report.style import APA, Style
from irrflow.report.text import Text, rich


@dataclass(frozen=True, slots=True)
class Heading:
    text: Text
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Text
    is_reference: bool = False


@dataclass(frozen=True, slots=True)
class Section:
    """Rows under a spanner that names their variable; a table of one variable needs none."""

    title: str | None
    rows: Sequence[Sequence[Text]]
    variable: str | None = None


class Captioned:
    """APA sets the title in italics under the label; AMA runs them together in bold."""

    __slots__ = ()
    label: str
    title: Text
    note: Text
    style: Style

    @property
    def caption(self) -> Text:
        return rich("{}. {}", self.label, self.title) if self.style.is_ama else self.label

    @property
    def subcaption(self) -> Text:
        return "" if self.style.is_ama else self.title

    @property
    def full_note(self) -> Text:
        is_bare = self.style.is_ama or not self.note
        return self.note if is_bare else rich("<i>Note.</i> {}", self.note)


@dataclass(frozen=True, slots=True)
class PrintedTable(Captioned):
    """``name`` is the stem of its CSV file. The ``text_columns`` are set flush left."""

    name: str
    title: Text
    header: Sequence[Text]
    sections: Sequence[Section]
    note: Text = ""
    text_columns: tuple[int, ...] = (0,)
    label: str = ""
    style: Style = APA

    @property
    def n_rows(self) -> int:
        return sum(len(section.rows) for section in self.sections)


@dataclass(frozen=True, slots=True)
class Figure(Captioned):
    """``width`` and ``height`` are the printed size, in points."""

    name: str
    title: Text
    svg: str
    width: float
    height: float
    note: Text = ""
    label: str = ""
    style: Style = APA


Block = Heading | Paragraph | PrintedTable | Figure


@dataclass(frozen=True, slots=True)
class Document:
    """``brief`` is the two-sentence version of the text.

    ``main_references`` leave out the works that only the appendices cite.
    """

    title: Text
    text: Sequence[Heading | Paragraph]
    tables: Sequence[PrintedTable]
    references: Sequence[Paragraph]
    appendices: Sequence[Block]
    paper: str
    brief: Paragraph
    works: Sequence[Work]
    main_references: Sequence[Paragraph]

    @property
    def method(self) -> list[Paragraph]:
        return [block for block in self.text if isinstance(block, Paragraph)]

    @property
    def summary(self) -> PrintedTable:
        return self.tables[0]

    @property
    def blocks(self) -> list[Block]:
        references: list[Block] = [Heading("References", new_page=True), *self.references]
        return [*self.text, *self.tables, *references, *self.appendices]
