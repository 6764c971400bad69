"""Damage to what a study keeps, and to the counts that a person types. The study is simulated."""

import contextlib
import io
import shutil

import openpyxl
import pytest
from mutations import SCRAPS, mutated, words
from rich.console import Console

from irrflow.assess.drift import watch
from irrflow.cli import application, terminal
from irrflow.cycle import records
from irrflow.cycle.roster import current_roster
from irrflow.model.cycle import Draw
from irrflow.pipeline.stages import assess_variable
from irrflow.pipeline.study import ingest_study
from irrflow.sampling.subset import Rule, split
from irrflow.settings.file import required_config
from irrflow.storage import to_json

CONFIG = """\
files: [data.csv]
item: item
rater: coder
confidence: 95
missing: [99]
variables:
  tone: {level: ordinal, categories: [low, high], weights: [[1, 0], [0, 1]], recode: {l: low}}
  score: {level: interval, range: [0, 10], tolerance: 0.5, icc_form: '2,1', standard: 0.7}
sample: {seed: 1, minimum: 6, percent: 20, total: 12}
certification: {min_items: 4, passes: 1, attempts: 99, valid_days: 30, overall: 0.5}
"""
TONES = ("low", "high")
CERTIFY = ("certify", "Cy.csv", "--key", "key.csv")


@pytest.fixture(scope="module", autouse=True)
def quiet():
    """The consoles keep the streams of their import, which an earlier test may have closed."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("out", "err"):
            patch.setattr(terminal, name, Console(file=io.StringIO(), markup=False))
        yield


def irrflow(*arguments):
    application()(list(arguments), standalone_mode=False)


def edit_sheet(path, change):
    book = openpyxl.load_workbook(path)
    change(book["Ratings"])
    book.save(path)


def code(sheet):
    header = [cell.value for cell in sheet[1]]
    for row in range(2, sheet.max_row + 1):
        sheet.cell(row, header.index("tone") + 1, TONES[row % 2])
        sheet.cell(row, header.index("score") + 1, row)


def decide(sheet):
    for row in range(2, sheet.max_row + 1):
        sheet.cell(row, 4, "low" if sheet.cell(row, 1).value == "tone" else 3)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(CONFIG)
    rows = (f"i{n},Ana,{TONES[n % 2]},{n / 2}\n" for n in range(12))
    (folder / "data.csv").write_text("item,coder,tone,score\n" + "".join(rows))
    for name in ("Cy", "key"):
        rows = (f"t{n},{TONES[n % 2]},{n + len(name) / 4}\n" for n in range(6))
        (folder / f"{name}.csv").write_text("item,tone,score\n" + "".join(rows))
    with contextlib.chdir(folder):
        irrflow(*CERTIFY)
        irrflow("sample", "--coder", "Ben")
        edit_sheet(next(folder.glob("sheets/*ben*")), code)
        irrflow("consensus")
        edit_sheet(folder / "sheets/consensus_1.xlsx", decide)
    return folder


def estimate(study):
    config = required_config(study)
    variables = ingest_study(config, study).settled()
    current_roster(study, config)
    sample, draws = config.sample, records.load_all(Draw, study)
    check = split(
        variables, Rule(sample.minimum, sample.percent, sample.seed), sample.total, None, draws
    ).check
    for one in variables:
        judging = config.analysis(one.name), config.criteria(one.name)
        to_json(assess_variable([one.independent()], True, *judging, check))
        if config.drift.by:
            watch(one, len(variables))


USES = {
    "estimate": estimate,
    "certify": lambda _: irrflow(*CERTIFY),
    "sample": lambda _: irrflow("sample", "--coder", "Ben"),
    "consensus": lambda _: irrflow("consensus"),
}


def retyped(rng, sheet):
    for _ in range(rng.randint(1, 3)):
        row, column = rng.randint(1, sheet.max_row + 1), rng.randint(1, sheet.max_column + 1)
        scraps = [None, True, -1, 1e300, 0.5, "=1/0", *filter(str.isprintable, SCRAPS)]
        if rng.random() < 0.8:
            sheet.cell(row, column).value = rng.choice(scraps)
        else:
            rng.choice([sheet.delete_rows, sheet.delete_cols, sheet.insert_cols])(min(row, column))


@pytest.mark.parametrize(
    ("pattern", "uses"),
    [
        ("config/config.yaml", ["estimate", "estimate", *USES]),
        ("records/draws/*.json", ["estimate", "sample", "consensus"]),
        ("records/attempts/*.json", ["estimate", "certify", "sample"]),
        ("sheets/*ben*.xlsx", ["estimate", "consensus"]),
        ("sheets/consensus_1.xlsx", ["consensus"]),
    ],
    ids=["config", "draw", "attempt", "coding sheet", "consensus sheet"],
)
def test_damaged_study(pattern, uses, original, fuzz, tmp_path):
    study = tmp_path / "study"

    def attempt(rng):
        shutil.rmtree(study, ignore_errors=True)
        (path,) = shutil.copytree(original, study).glob(pattern)
        if path.suffix == ".xlsx" and rng.random() < 0.7:
            edit_sheet(path, lambda sheet: retyped(rng, sheet))
        else:
            path.write_bytes(mutated(rng, path.name, path.read_bytes()))
        with contextlib.chdir(study):
            USES[rng.choice(uses)](study)

    with contextlib.chdir(shutil.copytree(original, study)):
        for use in uses:
            USES[use](study)
    fuzz(attempt)


@pytest.mark.parametrize(
    "periods", [("2024-01-31", "2024-02-29"), ("13/1/24", "2/2/24"), ("week 1", "week 2")]
)
def test_damaged_periods(periods, fuzz, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text(CONFIG + "drift: {by: day}\n")
    data = "item,coder,day,tone,score\n" + "".join(
        f"i{n},{coder},{periods[n // 6]},{TONES[n % len(coder) % 2]},{n % len(coder)}\n"
        for n in range(12)
        for coder in ("Ana", "Cy")
    )

    def attempt(rng):
        period = rng.choice(periods)
        retimed = data.replace(period, words(rng, period), rng.choice([1, -1])).encode()
        damaged = rng.choice([retimed, mutated(rng, "data.csv", data.encode())])
        (tmp_path / "data.csv").write_bytes(damaged)
        estimate(tmp_path)

    (tmp_path / "data.csv").write_text(data)
    estimate(tmp_path)
    fuzz(attempt)


@pytest.mark.parametrize(
    "typed",
    [
        ["--", "20 5; 3 22"],
        ["--ordered", "--", "[[4, 1, 0], [2, 5, 1], [0, 0, 3]]"],
        ["--totals-a", "5 3 2", "--totals-b", "4 4 2", "--agreed", "3 2 1"],
    ],
    ids=["counts", "ordered", "totals"],
)
def test_mistyped_counts(typed, fuzz):
    def attempt(rng):
        text = rng.choice([one for one in typed if not one.startswith("--")])
        irrflow("table", *(words(rng, one) if one == text else one for one in typed))

    irrflow("table", *typed)
    fuzz(attempt)
