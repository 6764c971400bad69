"""PDF, Word and HTML say the same, say what the JSON says, and keep users' text as text."""

import csv
import io
import json
import re
import zipfile
from functools import cache
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from scenarios import AWKWARD, SCENARIOS, published
from support import HAS_PANGO, needs_pango

from irrflow.report.pdf import as_pdf
from irrflow.report.spreadsheet import as_csv
from irrflow.settings.report import APPENDICES, ReportSettings
from irrflow.storage import to_json


def everything(name):
    """Only the study of forty variables keeps to the default appendices, which are long enough."""
    return (published(name) if name == "forty" else published(name, appendices=APPENDICES))[1]


def printed(name):
    return everything(name).for_pdf


@cache
def pdf(name):
    return PdfReader(io.BytesIO(as_pdf(printed(name), Path("none"))))


def word(name):
    return docx.Document(io.BytesIO(everything(name).word))


def squeezed(text):
    return re.sub(r"\s+", "", text)


def html_text(html):
    return unescape(
        re.sub(
            r"<[^>]+>",
            "",
            re.sub(r"<(style|script|svg|title)\b.*?</\1>", "", html, flags=re.DOTALL),
        )
    )


def word_text(name):
    return "".join(node.text or "" for node in word(name).element.body.iter("{*}t"))


@cache
def texts(name):
    """Without Pango, the page that would be typeset stands in for the PDF."""
    shown = html_text(printed(name))
    if HAS_PANGO:
        shown = "".join(page.extract_text() for page in pdf(name).pages)
    return [
        squeezed(text) for text in (shown, word_text(name), html_text(everything(name).lab_report))
    ]


def close(shown, value):
    """Whether a printed number is the value, rounded to as many places as it shows."""
    places = len(shown.partition(".")[2])
    return abs(float(shown.replace("−", "-")) - value) <= 0.5 * 10**-places + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_table_1_is_the_json_in_all_three_formats(name):
    variables = json.loads(to_json(published(name)[0]))["variables"]
    rows = [[cell.text for cell in row.cells] for row in word(name).tables[0].rows[1:]]

    for variable, row in zip(variables, rows, strict=True):
        headline = variable["estimates"][0]
        assert row[:3] == [variable["name"], f"{variable['n_items']:,}", str(variable["n_raters"])]
        shown = re.findall(r"−?\d*\.\d+", row[4] + row[5])
        wanted = [] if headline["undefined"] else [headline["estimate"], *headline["ci"]]
        assert [close(text, value) for text, value in zip(shown, wanted, strict=True)] == [
            True
        ] * len(wanted)
        assert all(squeezed("".join(row)) in text for text in texts(name))


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.slow
def test_every_decimal_in_the_manuscript_is_a_number_of_the_json(name):
    study = json.loads(to_json(published(name)[0]))
    values = [float(text) for text in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", json.dumps(study))]
    spreads = [
        test
        for variable in study["variables"]
        for test in variable["bias_tests"]
        if test["aspect"] == "spread"
    ]
    values += [test["own"] / test["others"] for test in spreads]
    known = {
        f"{value + nudge:.{places}f}"
        for value in values
        for places in (2, 3, 4, 5)
        for nudge in (-1e-9, 1e-9)
    }
    cells = {
        cell.text
        for table in word(name).tables[: None if name == "forty" else -1]
        for row in table.rows
        for cell in row.cells
    }

    shown = {
        text
        for cell in cells
        for text in re.findall(r"(?<![<>] )(?<![\d.,])−?[\d,]*\.\d{2,}", cell)
    }

    assert shown or name == "undefined"
    as_floats = (
        (float(text.replace("−", "-").replace(",", "")), len(text.partition(".")[2]))
        for text in shown
    )
    assert [value for value, places in as_floats if f"{value:.{places}f}" not in known] == []


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.slow
def test_word_has_exactly_the_words_that_are_typeset(name):
    assert squeezed(word_text(name)) == squeezed(html_text(printed(name)))
    assert "<span" not in texts(name)[0]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_manuscript_names_no_coder_item_or_file(name):
    publication = everything(name)
    with zipfile.ZipFile(io.BytesIO(publication.word)) as archive:
        inside_word = b"".join(map(archive.read, archive.namelist())).decode("latin-1")

    for text in (
        texts(name)[0],
        str(pdf(name).metadata) if HAS_PANGO else "",
        html_text(printed(name)),
        inside_word,
        *publication.fragments.values(),
    ):
        assert not re.search(r"Secret|hidden\d", text)
    assert "SecretA" in publication.lab_report


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_references_are_exactly_the_works_cited(name):
    paragraphs = word(name).paragraphs
    entries = [one.text for one in paragraphs if one.style.name == "Bibliography"]
    rest = " ".join(one.text for one in paragraphs if one.style.name != "Bibliography")
    listed = {
        (entry.split(",")[0].split()[-1], re.search(r"\((\d{4})\)", entry)[1]) for entry in entries
    }

    cited = re.findall(
        r"([A-ZÖ]\w+)(?: (?:&|and) [A-Z]\w+| et al\.)?(?:’s)?(?:, | \()((?:19|20)\d\d)\b", rest
    )

    assert set(cited) == listed
    assert entries == sorted(entries, key=lambda entry: entry.lower().replace("ö", "o"))


def test_awkward_labels_come_out_as_typed():
    publication = published("awkward")[1]

    for label in AWKWARD[:5]:
        assert all(squeezed(label) in text for text in texts("awkward")), label
    assert publication.lab_report.count("<script>") == 1
    assert r"\<script\> |" in publication.fragments["table1.md"]
    assert r"50\% \& more\_ &" in publication.fragments["table1.tex"]
    drawn = ElementTree.fromstring(publication.figures["forest.svg"])
    assert set(AWKWARD[:4]) <= {node.text for node in drawn.iter()}


@needs_pango
@pytest.mark.slow
def test_other_scripts_take_a_font_of_the_machine(caplog):
    if not any(
        "Fallback" in path.name or "CJK" in path.name
        for path in Path("/usr/share/fonts").rglob("*")
    ):
        pytest.skip("this machine has no font for Japanese")

    as_pdf(printed("awkward"), Path("none"))

    assert "日本語" in texts("awkward")[0]
    assert "notdef" not in caplog.text


def test_no_csv_cell_would_run_as_a_formula_and_numbers_stay_numbers():
    def cells(name):
        return {
            cell
            for text in published(name)[1].tables.values()
            for row in csv.reader(io.StringIO(text))
            for cell in row
        }

    assert "'=1+1" in cells("awkward")
    assert not [cell for cell in cells("awkward") if cell.startswith(("=", "+", "@"))]
    assert "-.55" in cells("negative")


def test_word_uses_named_styles_repeating_headers_true_italics_and_figures():
    document = word("one")

    assert {"Heading 1", "Heading 2", "Body Text", "Caption", "Note", "Bibliography"} <= {
        one.style.name for one in document.paragraphs
    }
    assert all("tblHeader" in table.rows[0]._tr.xml for table in document.tables)
    assert "p" in [run.text for one in document.paragraphs for run in one.runs if run.italic]
    assert len(document.inline_shapes) == 1


@needs_pango
@pytest.mark.slow
def test_the_pdf_uses_the_shipped_fonts_and_the_chosen_paper():
    fonts = {
        font.get_object()["/BaseFont"]
        for page in pdf("one").pages
        for font in page["/Resources"]["/Font"].values()
    }

    assert all("Manuscript" in font or "Liberation" in font for font in fonts)
    assert [round(pdf(name).pages[0].mediabox.width) for name in ("one", "forty")] == [612, 595]
    assert len(pdf("forty").pages) < 20


@needs_pango
@pytest.mark.slow
def test_a_tall_figure_shares_a_page_with_its_title_and_note():
    pages = (page.extract_text() for page in pdf("long_names").pages)

    (page,) = (text for text in pages if "Kappa of Each Category" in text)

    assert "Note. Lines are" in page


def test_appendices_can_be_chosen():
    publication = published("one", appendices=("categories",))[1]

    text = publication.fragments["method.md"]

    assert "The Appendix gives further details." in text
    assert "Confidence intervals came from a beta distribution" in text
    assert "Differences Between Raters" not in publication.manuscript


def test_the_default_appendices_are_those_of_a_journal():
    headings = re.findall(r"<h1>(.*?)</h1>", published("rotating")[1].manuscript)

    assert headings[1:] == [
        "Agreement on Each Category",
        "Differences Between Raters",
        "Confidence Intervals",
    ]
    assert ReportSettings(appendices=["default", "anova"]).appendices[-2:] == ["intervals", "anova"]


@given(
    st.lists(st.lists(st.text(' \t\r\n,"=+-@a1', max_size=4), min_size=2, max_size=2), max_size=3)
)
def test_no_cell_of_a_csv_opens_a_formula_and_each_reads_back(rows):
    _, *written = csv.reader(io.StringIO(as_csv(("a", "b"), rows), newline=""))

    assert [[cell.removeprefix("'") for cell in row] for row in written] == rows
    for cell in (cell for row in written for cell in row):
        assert not cell.lstrip().startswith(tuple("=+-@")) or re.fullmatch(r"[+-]1+", cell)


@pytest.mark.parametrize("after", ['<span class="unbroken">.75</span>', "<i>p</i>", "<b>it</b>"])
@needs_pango
def test_no_line_ends_after_its_first_word_wherever_a_tag_meets_the_margin(after):
    text = f"Across all of the coders it would reach {after} with one of them"
    style = "<style>.unbroken { white-space: nowrap }</style>"
    html = style + "".join(f'<p style="width:{width}px">{text}</p>' for width in range(200, 400))

    pages = PdfReader(io.BytesIO(as_pdf(html, Path("none")))).pages

    lines = [line.strip() for page in pages for line in page.extract_text().splitlines()]
    assert sum(line.startswith("Across all of") for line in lines) == 200
