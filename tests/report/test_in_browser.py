import io
import re
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path
from shutil import which

import docx
import numpy as np
import pytest
from browser import fits_the_screen, tab_to
from playwright.sync_api import expect
from pypdf import PdfReader
from scenarios import codes, published, published_from, ratings, scores
from support import needs_pango

from irrflow.report.pdf import as_pdf
from irrflow.settings.report import APPENDICES

pytestmark = pytest.mark.slow
TEAM = (
    *(f"Research Assistant (Department of Psychology) {number}" for number in (1, 2, 3)),
    *("محمد عبد الرحمن", "田中さくら", "Владимир Петров", "coder_3", "coder_30"),
)
PLAY = ("parallel", "expresses concern about the treatment plan to a nurse", "تعاون كامل")


@cache
def tables():
    """The last two variables fail, and coder_3 takes much else for "parallel"."""
    rng = np.random.default_rng(8)
    play = codes(rng, 80, len(TEAM), 3, 0.95)
    play[rng.random(80) < 0.5, TEAM.index("coder_3")] = 0
    lenient = scores(rng, 80, len(TEAM)) + 8 * (np.arange(len(TEAM)) % 4 == 0)
    weak = {f"weak {number}": codes(rng, 80, len(TEAM), 3, 0.5) for number in (1, 2)}
    return {"play": play, "warmth": lenient, **weak}


@cache
def of_a_team():
    variables = [
        ratings(name, *(("interval", table) if name == "warmth" else ("nominal", table, PLAY)))
        for name, table in tables().items()
    ]
    return published_from([replace(one, raters=TEAM) for one in variables])


def squeezed(text):
    return re.sub(r"\s+", "", text)


def pages(pdf):
    return [squeezed(page.extract_text()) for page in PdfReader(io.BytesIO(pdf)).pages]


@pytest.fixture
def report(visit, tmp_path):
    def open_report(name, width=1280):
        publication = of_a_team() if name == "team" else published(name)[1]
        (tmp_path / "report.html").write_text(publication.lab_report, encoding="utf-8")
        return visit((tmp_path / "report.html").as_uri(), width)

    return open_report


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("name", ["team", "long_names", "awkward"])
def test_the_page_fits_the_screen_with_everything_open(report, name, width):
    page = report(name, width)

    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator(".verdicts li").first).to_be_in_viewport()
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert fits_the_screen(page)


@pytest.mark.parametrize(
    ("name", "answer"),
    [("one", "Yes, you can go on"), ("negative", "Not yet"), ("undefined", "Too early")],
)
def test_the_first_screen_answers_whether_coding_can_go_on(report, name, answer):
    expect(report(name).locator("h1")).to_contain_text(answer)


def test_disagreements_are_searched_and_sorted_by_keyboard(report):
    page = report("one")
    rows = page.locator(".listing tbody tr:visible")

    tab_to(page, ".listing summary")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(5 + 3)
    tab_to(page, ".listing input")
    page.keyboard.type("hidden0027")
    expect(rows).to_have_count(1)
    page.keyboard.press("Backspace")
    tab_to(page, ".listing th button")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")

    expect(rows.first).to_contain_text("hidden0027")
    expect(page.locator(".listing th").first).to_have_attribute("aria-sort", "descending")


def copied(page, button="#copy"):
    page.locator(button).press("Enter")
    expect(page.get_by_text("Copied, with italics.")).to_be_visible()
    return page.evaluate(
        "navigator.clipboard.read().then(([item]) => item.getType('text/html')).then(blob => blob.text())"
    )


def test_copy_keeps_italics_and_references_and_names_no_one(report):
    html = copied(report("one"))

    assert "<i>p</i>" in html
    assert "The measurement of observer agreement" in html
    assert "Secret" not in html


def test_the_two_sentences_can_be_copied(report):
    html = copied(report("one"), "#copy-brief")

    assert "Cohen’s" in html
    assert "Table 1" not in html


@pytest.mark.skipif(not which("soffice"), reason="LibreOffice is not installed")
def test_table_1_keeps_its_rules_padding_and_alignment_in_a_word_processor(report, tmp_path):
    (tmp_path / "pasted.html").write_text(copied(report("team")), encoding="utf-8")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "docx:MS Word 2007 XML", "pasted.html"]
    subprocess.run(["soffice", profile, *convert], cwd=tmp_path, check=True, timeout=120)

    (table,) = docx.Document(tmp_path / "pasted.docx").tables

    def rules(row):
        found = table.cell(row, 1)._tc.xpath(".//w:tcBorders/*[@w:val='single']")
        return {rule.tag.rpartition("}")[2] for rule in found}

    assert [rules(row) for row in (0, 2, -1)] == [{"top", "bottom"}, set(), {"bottom"}]
    assert [cell.paragraphs[0].alignment == 1 for cell in table.rows[1].cells] == [False] + [
        True
    ] * 6
    spacing = table.cell(2, 1).paragraphs[0].paragraph_format
    assert 0 < spacing.space_after.pt == spacing.space_before.pt < 4
    assert spacing.left_indent.pt > 0


def test_the_references_download_for_zotero(report):
    page = report("one")

    with page.expect_download() as download:
        page.get_by_role("link", name="Zotero").click()

    assert (
        Path(download.value.path()).read_bytes().decode()
        == published("one")[1].fragments["references.ris"]
    )


def test_failing_variables_come_first(report):
    page = report("team")

    expect(page.locator(".verdicts a").first).to_have_text("weak 1")
    expect(page.locator(".variable h3").first).to_have_text("weak 1")
    expect(page.locator(".actions li").first).to_contain_text("weak")


def test_a_verdict_opens_its_variable(report):
    page = report("forty")

    page.locator('.verdicts a[href="#v-behavior_30"]').click()

    expect(page.locator("#v-behavior_30 figure").first).to_be_in_viewport()


def gave_parallel():
    play = tables()["play"]
    is_wanted = (play[:, TEAM.index("coder_3")] == 0) & (np.ptp(play, axis=1) > 0)
    return [f"hidden{item:04}" for item in np.flatnonzero(is_wanted)]


def listed(page):
    return sorted(page.locator("#d-play tbody tr:visible td:first-child").all_text_contents())


def test_disagreements_filter_by_coder_and_code(report):
    page = report("team")
    page.locator("#d-play summary").click()

    page.locator("#d-play input").fill("coder_3 parallel")
    assert listed(page) == gave_parallel()

    page.locator("#d-play input").fill("")
    page.locator("#d-play [name=coder]").select_option("coder_3")
    page.locator("#d-play [name=code]").select_option("parallel")
    assert listed(page) == gave_parallel()


def test_a_finding_links_to_its_items(report):
    page = report("team")

    page.locator("#v-play li", has_text="coder_3 uses “parallel”").get_by_role("link").click()

    expect(page.locator("#d-play select").first).to_be_in_viewport()
    assert listed(page) == gave_parallel()


def test_no_label_of_a_figure_is_clipped(report):
    page = report("team")
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")

    clipped = page.evaluate(
        """[...document.querySelectorAll('figure text')].filter(text => {
             const own = text.getBoundingClientRect(), frame = text.closest('svg').getBoundingClientRect();
             return own.left < frame.left - 1 || own.right > frame.right + 1 || own.bottom > frame.bottom + 1;
           }).map(text => text.textContent)"""
    )

    assert clipped == []
    drawn = squeezed(re.sub("<[^>]+>", "", of_a_team().figures["play_raters.svg"]))
    assert all(squeezed(name) in drawn for name in TEAM)


def test_printing_gives_every_figure_and_action_and_cuts_no_table(report):
    page = report("team", width=680)  # an A4 page between its margins
    n_actions = page.locator("#fix ~ * li").count()

    printed = "".join(pages(page.pdf(format="A4")))

    assert n_actions > 6
    assert printed.count("ConfusionBetweenCodes") == 3
    assert f"{n_actions}.w" in printed or f"{n_actions}.p" in printed
    page.emulate_media(media="print")
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate(
        "[...document.querySelectorAll('.scroll')].every(one => one.scrollWidth <= one.clientWidth + 1)"
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [("one", {"appendices": APPENDICES}), ("rotating", {"paper": "a4", "style": "ama"})],
)
@needs_pango
def test_a_browser_prints_the_manuscript_to_the_same_pages(visit, tmp_path, name, changes):
    publication = published(name, **changes)[1]
    (tmp_path / "manuscript.html").write_text(publication.manuscript, encoding="utf-8")
    typeset = as_pdf(publication.for_pdf, Path("none"))

    printed = visit((tmp_path / "manuscript.html").as_uri()).pdf(prefer_css_page_size=True)

    assert list(map(sorted, pages(printed))) == list(map(sorted, pages(typeset)))
    ours, theirs = (PdfReader(io.BytesIO(pdf)).pages[0] for pdf in (typeset, printed))
    assert float(theirs.mediabox.width) == pytest.approx(float(ours.mediabox.width), abs=1)
    assert all(
        "Liberation" in font.get_object()["/BaseFont"]
        for font in theirs["/Resources"]["/Font"].values()
    )
