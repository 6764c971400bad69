"""Print the tables of docs/speed.md. Words on the command line pick some of the rows."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.coefficients import CASES
from benchmarks.speed.designs import designs
from benchmarks.speed.floors import floors
from benchmarks.speed.growth import growth
from benchmarks.speed.r_peers import PATIENCE_SECONDS, InR
from benchmarks.speed.timing import IRRFLOW, apart, is_wanted, timed

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SNAKEMAKE = [Path(sys.executable).with_name("snakemake"), "--cores=2", "--snakefile=Snakefile"]
READ_CSV = (
    "import pandas, sys, time; start = time.perf_counter(); "
    "pandas.read_csv(sys.argv[1]); print(time.perf_counter() - start)"
)
PLAIN_SCRIPT = "import benchmarks.speed.plain_script"


def statistics() -> None:
    print("| Work | irrflow | Fastest peer | Faster by | Other peers | Answers differ by |")
    print("|---|---|---|---|---|---|")
    for title, (*_, peers) in CASES.items():
        names = [
            name for name in peers if not isinstance(peers[name], InR) or shutil.which("Rscript")
        ]
        if not is_wanted(title) or not names:
            continue
        module = [sys.executable, "-m", "benchmarks.speed.coefficients", title]
        ours, *theirs = (
            json.loads(subprocess.check_output([*module, name], env=ONE_THREAD))
            for name in ("irrflow", *names)
        )
        finished = {name: one for name, one in zip(names, theirs, strict=True) if one}
        fastest = min(finished, key=lambda name: finished[name]["seconds"])
        best = finished[fastest]
        gaps = {name: abs(one["answer"] - ours["answer"]) for name, one in finished.items()}
        if any(gap > getattr(peers[name], "tolerance", 1e-4) for name, gap in gaps.items()):
            raise SystemExit(f"{title}: the answers differ by {gaps}")
        own, peer = (
            f"{one['seconds']:.2g} s" + f", {one['mb']:,.0f} MB" * (best["mb"] > 500)
            for one in (ours, best)
        )
        others = "; ".join(
            f"{name}: {one['seconds']:.2g} s" if one else f"{name}: stopped at {PATIENCE_SECONDS} s"
            for name, one in zip(names, theirs, strict=True)
            if name != fastest
        )
        ratio = best["seconds"] / ours["seconds"]
        decimals = (ratio < 10) + (ratio < 1)
        print(
            f"| {title} | {own} | {fastest}: {peer} | {ratio:,.{decimals}f}× | {others} | {max(gaps.values()):.0e} |",
            flush=True,
        )


def stages(study: Path) -> str:
    """Return the seconds that the last run spent reading, estimating and writing."""
    ends = ("work/run", "logs/ingest.log", "logs/flag.log", "logs/report.log")
    times = [(study / "results" / name).stat().st_mtime for name in ends]
    return "; ".join(f"{end - start:.1f}" for start, end in pairwise(times))


def row(title: str, ours: tuple, peer: str, theirs: tuple, by_stage: str = "") -> None:
    ratio = theirs[0] / ours[0]
    outcome = f"{ratio:.2f}× faster" if ratio > 1 else f"{1 / ratio:.1f}× as long"
    print(
        f"| {title} | {ours[0]:.2f} s, {ours[1]:,.0f} MB | {peer}: {theirs[0]:.2f} s | {outcome} | {by_stage} |",
        flush=True,
    )


def reports(scratch: Path) -> None:
    print(
        "\n| Work | irrflow | Peer | Outcome | Reading; estimating; writing (s) |\n|---|---|---|---|---|"
    )
    for size in ((4, 200, 3), (40, 2000, 4)):
        title, folder = (
            "Whole report, {} variables × {:,} × {}".format(*size),
            scratch / str(size[0]),
        )
        if not is_wanted(title):
            continue
        inputs.study(folder, *size)
        run = [*IRRFLOW, "run", "--study", folder]
        plain = timed([sys.executable, "-c", PLAIN_SCRIPT, folder])
        row(title, timed(run, cold=folder), "plain script", plain, stages(folder))
        for variable in json.loads((folder / "results/reliability.json").read_text())["variables"]:
            if (
                abs(variable["estimates"][0]["estimate"] - json.loads(plain[2])[variable["name"]])
                > 1e-6
            ):
                raise SystemExit(f"{title}: the answers for {variable['name']} differ")
        bare = [*SNAKEMAKE, "--directory", folder]
        row("The same, by bare `snakemake`", timed(bare, cold=folder), "plain script", plain)
        if size[0] == 4:
            timed(run, cold=folder, repeats=1)
            row("The same, rerun with nothing changed", timed(run), "plain script", plain)
            row(
                "The same, `irrflow check`",
                timed([*IRRFLOW, "check", folder / "ratings.csv"]),
                "plain script",
                plain,
            )
    for level in ("nominal", "ordinal", "interval"):
        if is_wanted(title := f"Whole report, 5,000,000 ratings, shuffled, text ids, {level}"):
            apart(inputs.crowd, folder := scratch / level, level, 1_000_000)
            call = float(timed([sys.executable, "-c", READ_CSV, folder / "ratings.csv"])[2])
            ours = timed([*IRRFLOW, "run", "--study", folder], cold=folder, repeats=2)
            row(title, ours, "the `read_csv` call", (call,), stages(folder))


statistics()
with tempfile.TemporaryDirectory() as scratch:
    reports(Path(scratch))
    floors(Path(scratch))
    designs(Path(scratch))
    growth(Path(scratch))
