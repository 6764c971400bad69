import json
import zipfile

import pytest
from browser import fits_the_screen, tab_to
from commands import command, results
from playwright.sync_api import expect
from pypdf import PdfReader
from support import EXPORTS, needs_shared

RUN_MILLISECONDS = 180_000
TONES = ("low", "mid", "high")


@pytest.fixture
def coders(tmp_path):
    """Two coders' files: words with an order, and whole numbers without a level."""
    for name, slip in (("Zoë", 0), ("Ben", 1)):
        rows = (f"p{n},{TONES[(n + slip * (n % 7 == 0)) % 3]},{n % 5}\n" for n in range(40))
        (tmp_path / f"{name}.csv").write_text("id,tone,<i>size\n" + "".join(rows), "utf-8")
    return sorted(tmp_path.glob("*.csv"))


def settled(page):
    expect(page.locator("#preview")).to_have_attribute("aria-busy", "false")


def drop(page, files):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [list(one) for one in files.items()],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    settled(page)


def wait_for_report(page):
    page.locator("#ready, #run-error:visible").wait_for(timeout=RUN_MILLISECONDS)
    expect(page.locator("#run-error")).to_be_empty()
    expect(page.locator("#ready")).to_be_focused()


def downloaded(page, action, folder):
    with page.expect_download() as started:
        action()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def text_of(pdf):
    return " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(pdf).pages).split())


def test_files_are_settled_by_mouse_and_the_study_folder_reproduces(
    visit, address, coders, tmp_path
):
    page = visit(address, 375)
    drop(page, {path.name: path.read_text("utf-8") for path in coders})
    expect(page.locator(".roles")).to_contain_text("Ben, Zoë")

    page.click("#run")
    expect(page.get_by_label("Level of <i>size")).to_be_focused()
    page.get_by_label("Level of <i>size").select_option("interval")
    settled(page)
    page.get_by_label("Level of tone").select_option("ordinal")
    settled(page)
    for _ in range(2):
        page.get_by_label("Move high down").click()
    page.get_by_role("button", name="Use this order").click()
    page.click("#facts summary")
    page.get_by_label("Items in the whole study").fill("160")
    page.keyboard.press("Tab")
    settled(page)
    page.click("#run")
    expect(page.locator("#progress")).to_be_visible()
    wait_for_report(page)

    expect(page.frame_locator("iframe").locator(".verdicts")).to_contain_text("<i>size")
    assert fits_the_screen(page)
    assert zipfile.is_zipfile(downloaded(page, page.locator("#docx").click, tmp_path))
    with zipfile.ZipFile(downloaded(page, page.locator("#zip").click, tmp_path)) as archive:
        archive.extractall(tmp_path)
    study = tmp_path / "study"
    command("run", "--study", study)
    again = results(study)
    assert again == json.loads((study / "report/reliability.json").read_text("utf-8"))
    assert [one["level"] for one in again["variables"]] == ["ordinal", "interval"]
    assert again["variables"][0]["categories"] == list(TONES)
    assert again["sample"]["n_total"] == 160

    page.get_by_role("checkbox", name="tone").uncheck()
    expect(page.locator("#report")).to_be_empty()


def test_the_example_reaches_its_pdf_by_keyboard_beside_another_tab(
    visit, address, coders, tmp_path
):
    page, other = visit(address), visit(address)
    other.set_input_files("#picker", coders)

    tab_to(page, "#example")
    page.keyboard.press("Enter")
    expect(page.locator("#understood")).to_be_focused()
    tab_to(page, "#run")
    page.keyboard.press("Enter")
    expect(other.locator("#uploads li")).to_have_count(2)
    other.click("#again")
    wait_for_report(page)
    tab_to(page, "#pdf")
    pdf = downloaded(page, lambda: page.keyboard.press("Enter"), tmp_path)

    assert "60 of the 300 play sessions" in text_of(pdf)
    assert "simulated" in text_of(pdf).lower()


def test_files_are_chosen_and_settled_by_keyboard(visit, address, coders):
    page = visit(address)

    with page.expect_file_chooser() as chooser:
        tab_to(page, "#choose")
        page.keyboard.press("Enter")
    chooser.value.set_files(coders)
    settled(page)
    tab_to(page, "#level-1")
    page.keyboard.press("ArrowDown")
    settled(page)
    expect(page.locator("#level-1")).to_be_focused()
    tab_to(page, '[aria-label="Move high down"]')
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    tab_to(page, "#confirm-1")
    page.keyboard.press("Enter")

    expect(page.locator(".variables .note").first).to_contain_text("low, mid, high")
    expect(page.locator("#level-1")).to_be_focused()


@needs_shared
def test_a_real_export_reaches_its_pdf_in_three_clicks(visit, address, tmp_path):
    page = visit(address)

    with page.expect_file_chooser() as chooser:
        page.click("#choose")
    chooser.value.set_files(list(EXPORTS.glob("spreadsheet/cp1252*/*.csv")))
    page.click("#run")
    wait_for_report(page)
    pdf = downloaded(page, page.locator("#pdf").click, tmp_path)

    assert "κ = .77" in text_of(pdf)  # scikit-learn: .771513


def test_problems_show_in_place_and_are_answered_or_undone(visit, address):
    page = visit(address)
    rows = "".join(f"p{n},{who},{n % 4}.5\n" for n in range(12) for who in ("Ana", "Ben"))

    drop(page, {"notes.docx": "x"})
    expect(page.locator("#files-error")).to_contain_text("does not read this kind of file")
    drop(page, {"long.csv": f"id,coder,score\n{rows}p0,Ana,3.5\np12,Ana,unsure\np12,Ben,1.5\n"})
    expect(page.locator("#files-error")).to_be_empty()
    expect(page.locator("#preview")).to_contain_text('long.csv, row 27, column "score"')
    page.get_by_role("button", name='"unsure" means no rating').click()
    page.get_by_role("button", name="keep the first").click()
    expect(page.locator(".variables")).to_contain_text("12 items rated twice or more")

    page.click("#undo")
    expect(page.get_by_role("button", name="keep the last")).to_be_visible()


def test_the_item_and_the_raters_can_be_chosen(visit, address):
    page = visit(address)
    rows = "".join(f"p{n},q{n},{TONES[n % 3]},{TONES[n % 3]},{TONES[n % 3]}\n" for n in range(12))
    drop(page, {"wide.csv": f"id,clip,Ana,Ben,Cy\n{rows}"})

    page.get_by_role("checkbox", name="Cy").uncheck()
    settled(page)
    page.get_by_label("Items are told apart by").select_option(label="Column “clip”")
    settled(page)

    expect(page.locator(".roles h3")).to_have_text(["2 raters", "12 items"])
    expect(page.locator("#item option:checked")).to_have_text("Column “clip”")


def test_a_variable_with_several_codes_is_shown_as_such(visit, address):
    page = visit(address)
    answers = ("cost; time", "cost", "time", "time; trust")
    rows = "".join(f"p{n},{who},{answers[n % 4]}\n" for n in range(12) for who in ("Ana", "Ben"))
    drop(page, {"themes.csv": f"id,coder,themes\n{rows}"})

    page.get_by_label("Level of themes").select_option("multi")
    settled(page)

    expect(page.get_by_label("Level of themes")).to_have_value("multi")
    expect(page.locator(".variables .note")).to_have_text(
        "12 items rated twice or more: cost, time, trust"
    )


def eaf(*looks):
    """An ELAN file with a tier of looks, each from and to a whole second, and an empty tier."""
    times = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{second}" TIME_VALUE="{1000 * second}"/>'
        for second in sorted({second for look in looks for second in look})
    )
    marks = "".join(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{start}" TIME_SLOT_REF1="t{start}" '
        f'TIME_SLOT_REF2="t{end}"><ANNOTATION_VALUE>look</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        for start, end in looks
    )
    tiers = f'<TIER TIER_ID="gaze">{marks}</TIER><TIER TIER_ID="notes"/>'
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{times}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>"


def test_timed_events_reach_their_report(visit, address):
    page = visit(address)
    drop(page, {"Ana.eaf": eaf((0, 8), (18, 20)), "Ben.eaf": eaf((2, 10), (18, 20))})

    expect(page.get_by_role("button", name="each folder is one coder")).to_have_count(0)
    page.get_by_role("button", name="each file is one coder").click()
    page.get_by_role("button", name="1 s", exact=True).click()
    page.get_by_role("checkbox", name="notes").uncheck()
    expect(page.locator(".variables")).to_contain_text("20 bins rated twice or more")
    expect(page.locator(".roles h3")).to_have_text(["2 raters", "1 recording"])
    page.click("#run")
    wait_for_report(page)

    # They differ in 4 of 20 seconds and each marks 10, so κ = (.8 − .5) / (1 − .5).
    expect(page.frame_locator("iframe").locator(".verdicts")).to_contain_text(".60")


def test_json_is_read_as_spans_once_it_has_a_unit(visit, address):
    page = visit(address)
    text = "It costs a lot. It is slow. I like it."
    drop(
        page,
        {
            f"{name}.jsonl": json.dumps({"id": 1, "text": text, "label": [[0, end, "cost"]]})
            for name, end in (("Ana", 15), ("Ben", 27))
        },
    )

    page.click("#segments summary")
    page.get_by_label("Unit of text").select_option("sentence")

    expect(page.locator(".variables")).to_contain_text("3 sentences rated twice or more")
