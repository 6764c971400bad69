"""Each command, and ``check`` with each reader, at a usual size and at ten times that."""

import contextlib
import shutil
import sys
from pathlib import Path

import pandas as pd

from benchmarks.speed import inputs, segments, tables
from benchmarks.speed.tables import Case
from benchmarks.speed.timing import IRRFLOW, is_wanted, script, timed

SIZES = (5000, 50_000)
WARM_UP_ITEMS = 200


def study(*command: str) -> Case:
    def prepare(items: int) -> list[str]:
        inputs.study(Path(), 4, items, 3)
        return [*IRRFLOW, *command]

    return prepare


def trainee(items: int) -> list[str]:
    for name, column in zip(("key", "trainee"), inputs.codes(items, 2).T, strict=True):
        pd.DataFrame({"v0": inputs.LABELS[column]}).to_csv(f"{name}.csv", index_label="item")
    return study("certify", "trainee.csv", "--key", "key.csv")(items)


def page(goal: str) -> Case:
    return lambda items: [sys.executable, script("page"), goal, *tables.CASES["CSV"](items)]


COMMANDS = {
    "`check`": lambda items: [*IRRFLOW, "check", *tables.CASES["CSV"](items)],
    "`certify`": trainee,
    "`sample`": study("sample", "--coder", "new"),
    "`consensus`": study("consensus"),
    "`run`": study("run"),
    "The page, to the preview": page("preview"),
    "The page, to the report": page("report"),
}


def _prepared(folder: Path, case: Case, items: int) -> list[str]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with contextlib.chdir(folder):
        return case(items)


def _whole(scratch: Path, case: Case, items: int) -> tuple[float, float]:
    command = _prepared(scratch / "growth", case, items)
    with contextlib.chdir(scratch / "growth"):
        return timed(command, repeats=1)[:2]


def _without_start_up(scratch: Path, case: Case, items: int) -> tuple[float, float]:
    small, folder = scratch / "warm_up", scratch / "growth"
    _prepared(small, case, WARM_UP_ITEMS)
    arguments = ["check", *_prepared(folder, case, items), "--json"]
    _, mb, seconds = timed([sys.executable, script("warmed"), small, folder, *arguments], 1)
    return float(seconds), mb


def growth(scratch: Path) -> None:
    for heading, cases, measure in (
        ("Command", COMMANDS, _whole),
        ("Reader", tables.CASES | segments.CASES, _without_start_up),
    ):
        wanted = {title: case for title, case in cases.items() if is_wanted(f"Growth {title}")}
        if not wanted:
            continue
        sizes = " | ".join(f"{items:,} items" for items in SIZES)
        print(f"\n| {heading} | {sizes} | Time grows | Memory grows |\n|---|---|---|---|---|")
        for title, case in wanted.items():
            runs = [measure(scratch, case, items) for items in SIZES]
            cells = [f"{seconds:.2f} s, {mb:,.0f} MB" for seconds, mb in runs]
            cells += (f"{large / usual:.1f}×" for usual, large in zip(*runs, strict=True))
            print(f"| {title} | {' | '.join(cells)} |", flush=True)
