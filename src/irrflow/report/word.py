"""The manuscript as a Word file, with named styles and editable tables."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Mm, Pt, RGBColor

from irrflow.locations import TEMPLATES
from irrflow.report.document import Document, Figure, Heading, Paragraph, PrintedTable
from irrflow.report.table_layout import fit
from irrflow.report.text import NEW_LINE, Text, as_plain, printable, rich, runs

FONT = "Times New Roman"
# How much wider the font of a machine without it may be, such as DejaVu Serif.
SUBSTITUTE_FONT = 1.25
_PAPER = {"letter": (Inches(8.5), Inches(11)), "a4": (Mm(210), Mm(297))}
_CENTRE = {"alignment": WD_ALIGN_PARAGRAPH.CENTER}
_KEEP = {"keep_with_next": True}
# Name -> (font settings, paragraph settings)
_STYLES: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Normal": ({}, {}),
    "Body Text": ({}, {"first_line_indent": Inches(0.5)}),
    "Heading 1": ({"bold": True}, _CENTRE | _KEEP),
    "Heading 2": ({"bold": True}, _KEEP),
    "Bibliography": ({}, {"left_indent": Inches(0.5), "first_line_indent": Inches(-0.5)}),
    "Caption": ({"bold": True}, _KEEP | {"space_before": Pt(12)}),
    "Caption Title": ({"italic": True}, _KEEP),
    "Table Text": (
        {"size": Pt(11)},
        {"line_spacing": 1, "space_before": Pt(2), "space_after": Pt(2)},
    ),
    "Figure": ({}, _KEEP | {"line_spacing": 1}),
    "Note": (
        {"size": Pt(10)},
        {"line_spacing": 1.15, "space_before": Pt(6), "space_after": Pt(12), "keep_together": True},
    ),
}
_RUN_TAGS = {"b": "<w:b/><w:bCs/>", "i": "<w:i/><w:iCs/>"}
_POSITIONS = {"sub": "subscript", "sup": "superscript"}
_RULE = '<w:{} w:val="single" w:sz="6" w:space="0" w:color="000000"/>'


def as_word(document: Document) -> bytes:
    word = docx.Document()
    _set_up(word, document.paper, printable(as_plain(document.title)))
    for block in document.blocks:
        if isinstance(block, Heading):
            _paragraph(
                word, block.text, f"Heading {block.level}"
            ).paragraph_format.page_break_before = block.new_page or None
        elif isinstance(block, Paragraph):
            _paragraph(word, block.text, "Bibliography" if block.is_reference else "Body Text")
        else:
            _display(word, block, document.paper)
    buffer = io.BytesIO()
    word.save(buffer)
    return buffer.getvalue()


def _set_up(word: Any, paper: str, title: str) -> None:
    section = word.sections[0]
    section.page_width, section.page_height = _PAPER[paper]
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = (
        Inches(1)
    )
    built_in = {style.name: style for style in word.styles}
    for name, (font, paragraph) in _STYLES.items():
        style = built_in.get(name) or word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for theme_font in style.element.findall(f".//{qn('w:rFonts')}"):
            theme_font.getparent().remove(theme_font)
        style.font.color.rgb = RGBColor(0, 0, 0)
        for key, value in ({"name": FONT, "size": Pt(12)} | font).items():
            setattr(style.font, key, value)
        for key, value in (
            {"line_spacing": 2, "space_before": Pt(0), "space_after": Pt(0)} | paragraph
        ).items():
            setattr(style.paragraph_format, key, value)
    page_number = section.header.paragraphs[0]
    page_number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    page_number._p.append(
        parse_xml(
            f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        )
    )
    properties = word.core_properties
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.title = title
    properties.created = properties.modified = datetime.now(UTC)


def _size(points: int | None) -> str:
    """Word keeps a second size for scripts such as Arabic."""
    return f'<w:sz w:val="{2 * points}"/><w:szCs w:val="{2 * points}"/>' if points else ""


def _runs(text: Text, size: int | None = None) -> str:
    """Write runs as XML; python-docx's own cell objects would take seconds for a long table."""
    parts = []
    for run in runs(text):
        properties = "".join(xml for tag, xml in _RUN_TAGS.items() if tag in run.tags)
        properties += _size(size)
        properties += "".join(
            f'<w:vertAlign w:val="{name}"/>' for tag, name in _POSITIONS.items() if tag in run.tags
        )
        properties += "<w:rtl/>" * ("bdi" in run.tags)
        words = f'<w:t xml:space="preserve">{escape(printable(run.text))}</w:t>'
        xml = (
            f"<w:r><w:rPr>{properties}</w:rPr>{'<w:br/>' if run.text == NEW_LINE else words}</w:r>"
        )
        address = escape(f'HYPERLINK "{run.text}"', {'"': "&quot;"})
        parts.append(
            f'<w:fldSimple w:instr="{address}">{xml}</w:fldSimple>' if "a" in run.tags else xml
        )
    return "".join(parts)


def _paragraph(word: Any, text: Text, style: str) -> Any:
    paragraph = word.add_paragraph()
    # Set by its id, as python-docx would search all styles for the name.
    paragraph._p.style = style.replace(" ", "")
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{_runs(text)}</w:p>"))
    return paragraph


def _display(word: Any, block: PrintedTable | Figure, paper: str) -> None:
    if block.label:
        _paragraph(word, block.caption, "Caption")
    if block.label and block.subcaption:
        _paragraph(word, block.subcaption, "Caption Title")
    if isinstance(block, PrintedTable):
        word.element.body.sectPr.addprevious(parse_xml(_table(block, paper)))
    else:
        picture = (
            _paragraph(word, "", "Figure")
            .add_run()
            .add_picture(io.BytesIO(_png(block)), width=Pt(block.width))
        )
        picture._inline.docPr.set("descr", printable(as_plain(block.title)))
    _paragraph(word, block.full_note, "Note")


def _png(figure: Figure) -> bytes:
    """Word's support for SVG varies, so it gets 216 dots per inch."""
    import resvg_py

    needs_other_scripts = any(
        ord(character) > 0x52F and character not in "−–—‘’“”…" for character in figure.svg
    )
    fonts = [str(TEMPLATES / "fonts/LiberationSans-Regular.ttf")]
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=figure.svg,
            width=round(3 * figure.width),
            font_files=fonts,
            skip_system_fonts=not needs_other_scripts,
        )
    )


def _table(table: PrintedTable, paper: str) -> str:
    fitted = fit(table, paper, SUBSTITUTE_FONT)
    widths = [round(20 * width) for width in fitted.widths]
    size = None if fitted.size == 11 else fitted.size

    def row(
        cells: Sequence[Text], *, keep: bool, header: bool = False, indent: bool = False
    ) -> str:
        spans = len(cells) < len(widths)
        xml = f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * header}</w:trPr>"
        for index, text in enumerate(cells):
            shape = f'<w:gridSpan w:val="{len(widths)}"/>' * spans
            shape += (
                f'<w:tcBorders>{_RULE.format("bottom")}</w:tcBorders><w:vAlign w:val="bottom"/>'
                * header
            )
            layout = "<w:keepNext/>" * keep + '<w:ind w:left="120"/>' * (indent and index == 0)
            layout += "" if index in table.text_columns else '<w:jc w:val="center"/>'
            layout += f"<w:rPr>{_size(size)}</w:rPr>" if size and not text else ""
            xml += (
                f'<w:tc><w:tcPr><w:tcW w:w="{sum(widths) if spans else widths[index]}" w:type="dxa"/>{shape}</w:tcPr>'
                f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{layout}</w:pPr>{_runs(text, size)}</w:p></w:tc>'
            )
        return xml + "</w:tr>"

    rows = [row(table.header, keep=True, header=True)]
    sections = fitted.table.sections
    for section in sections:
        rows += [row([rich("<i>{}</i>", section.title)], keep=True)] if section.title else []
        last = sections[-1].rows[-1]
        rows += [
            row(
                cells,
                keep=fitted.is_short or cells is last,
                indent=bool(section.title),
            )
            for cells in section.rows
        ]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblBorders>{_RULE.format("top")}{_RULE.format("bottom")}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        '<w:tblCellMar><w:left w:w="30" w:type="dxa"/><w:right w:w="30" w:type="dxa"/></w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
