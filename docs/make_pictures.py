"""Follow the tutorials on the local page, and photograph it. Needs Chromium and pdftoppm."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page, expect, sync_playwright

from irrflow.pipeline.examples import write_example

PICTURES = Path(__file__).with_name("pictures")
SERVE = [sys.executable, "-m", "irrflow", "serve", "--port", "0", "--no-browser"]
MARGIN = 8


def save(name: str, picture: Image.Image) -> None:
    """A small palette keeps the text sharp and the file small."""
    framed = ImageOps.expand(picture.convert("RGB"), 1, "silver")
    framed.quantize(128, Image.Quantize.MAXCOVERAGE).save(PICTURES / f"{name}.png", optimize=True)


@dataclass
class Reader:
    """Does on the page what the tutorials say, by the words that they use."""

    page: Page
    address: str
    folder: Path

    def wait(self) -> None:
        self.page.wait_for_timeout(500)  # for the answer to start loading
        self.page.wait_for_load_state()
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")

    def go(self, link: str) -> None:
        self.page.get_by_role("link", name=link).first.click()
        self.wait()

    def press(self, button: str) -> None:
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            self.page.get_by_role("button", name=button).first.click()
        self.wait()

    def choose(self, label: str, value: str) -> None:
        self.page.get_by_label(label).select_option(value)
        self.wait()

    def type(self, label: str, text: str) -> None:
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Tab")
        self.wait()

    def drop(self, form: str, pattern: str) -> None:
        files = sorted(self.folder.glob(pattern))
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            self.page.locator(f"{form} input[type=file]").set_input_files(files)
        self.wait()

    def begin(self, example: str, study: str) -> None:
        write_example(self.folder / study, example)
        self.page.goto(self.address)

    def open_study(self, name: str) -> None:
        self.page.goto(self.address)
        self.page.locator("#studies").get_by_text(name, exact=True).click()
        self.wait()

    def make_report(self) -> None:
        self.page.get_by_role("button", name="Make the report").click()
        self.page.locator("#ready").wait_for()
        self.wait()

    def open_report(self) -> None:
        self.page.goto(self.page.locator("#full").evaluate("link => link.href"))

    def cut(self, first: str, last: str, across: str = "main") -> Image.Image:
        """Return the page from the top of one element to the foot of another."""
        self.page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        self.page.mouse.move(0, 0)
        top, foot, wide = (
            self.page.locator(one).first.bounding_box() for one in (first, last, across)
        )
        clip = {
            "x": wide["x"] - MARGIN,
            "y": top["y"] - MARGIN,
            "width": wide["width"] + 2 * MARGIN,
            "height": foot["y"] + foot["height"] - top["y"] + 2 * MARGIN,
        }
        return Image.open(io.BytesIO(self.page.screenshot(clip=clip, full_page=True)))

    def photograph(self, name: str, first: str, last: str, across: str = "main") -> None:
        save(name, self.cut(first, last, across))


def first_report(reader: Reader) -> None:
    reader.begin("play", "play")
    reader.photograph("start", "#drop", "#drop")
    reader.drop("#drop", "play/config/data/*.csv")
    reader.choose("Level of engagement", "ordinal")
    reader.press("absent < low < moderate < high")
    reader.photograph("ratings", "h1", "#run", ".study")
    reader.make_report()
    reader.photograph("report-ready", "#ready", "#ready")
    reader.open_report()
    reader.photograph("verdicts", ".answer", ".overview")


def front_page(reader: Reader) -> None:
    """The example's report for the lab, beside the first page of its manuscript."""
    reader.open_study("play")
    reader.make_report()
    reader.open_report()
    lab = reader.cut(".answer", ".overview")
    pdf = reader.folder / "play/results/report.pdf"
    drawn = subprocess.check_output(["pdftoppm", "-png", "-singlefile", "-r", "200", pdf])
    paper = ImageOps.contain(Image.open(io.BytesIO(drawn)), (lab.height, lab.height))
    both = Image.new("RGB", (lab.width + MARGIN + paper.width, lab.height), "silver")
    both.paste(lab)
    both.paste(paper, (lab.width + MARGIN, 0))
    save("report", both)


def certify_coders(reader: Reader) -> None:
    reader.begin("lab", "lab")
    reader.open_study("lab")
    reader.go("Training")
    for test in ("test_1", "test_2"):
        reader.drop("#key", f"lab/config/master/{test}.csv")
        reader.drop("#trainees", f"lab/config/{test}/*.csv")
        if test == "test_1":
            reader.photograph("training", "h1", "#score", ".study")
        reader.press("Score and record")
    reader.photograph("roster", ":has(+ #roster)", "#handouts")
    reader.go("Plan")
    reader.type("Standard to exceed", ".6")
    reader.type("Shares of the categories", ".33\n.33")
    expect(reader.page.locator("#planned")).to_contain_text("78 items")
    reader.photograph("plan", "#planned", "#planned")
    reader.go("Draw")
    reader.press("Draw and make the sheets")
    reader.drop("#returns", "lab/config/returned/draw_*.xlsx")
    reader.photograph("sheets", ":has(+ #sheets)", "#returns")
    reader.go("Report")
    reader.make_report()
    reader.open_report()
    drift = "figure:has-text('Agreement With the Key Over Time')"
    reader.photograph("drift", drift, drift, drift)
    reader.page.go_back()
    reader.go("Settle")
    reader.press("Make the consensus sheet")
    reader.drop("#returns", "lab/config/returned/consensus_1.xlsx")
    reader.photograph("settle", "#state", "#final-files")


def repeated_readings(reader: Reader) -> None:
    reader.begin("repeats", "repeats")
    reader.drop("#drop", "repeats/config/data/readings.csv")
    reader.photograph("occasions-question", "#uploads", ".question")
    reader.press('is "reader4" on occasion')
    reader.choose("Level of grade", "ordinal")
    reader.make_report()
    reader.open_report()
    reader.photograph("occasions-report", ".block", ".overview")


def model_as_coder(reader: Reader) -> None:
    reader.begin("models", "models")
    reader.drop("#drop", "models/config/data/*.csv")
    reader.press("is the occasion")
    reader.page.get_by_text("Study design").click()
    reader.type("Models", "llm-*")
    expect(reader.page.locator("#roles")).to_contain_text("Model: llm-long")
    reader.photograph("models-named", "#uploads", "#roles .card")
    reader.open_study("models")
    reader.make_report()
    reader.open_report()
    reader.photograph("models-report", ".answer", ".answer")
    shares = "details:has(> summary:has-text('Share of Each Category'))"
    reader.page.locator(f"{shares} > summary").click()
    reader.photograph("models-shares", shares, shares, shares)


def main() -> None:
    expect.set_options(timeout=120_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(SERVE, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            page = browser.new_page(viewport={"width": 960, "height": 700})
            page.set_default_timeout(120_000)
            reader = Reader(page, address, Path(folder))
            first_report(reader)
            front_page(reader)
            certify_coders(reader)
            repeated_readings(reader)
            model_as_coder(reader)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
