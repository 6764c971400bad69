"""What the libraries alone take, with none of irrflow's own work."""

import csv
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed import inputs
from benchmarks.speed.coefficients import CASES
from benchmarks.speed.timing import apart, is_wanted, timed

# Snakemake itself loads pandas, to record a rule's params.
IMPORTS = "import gc; gc.disable(); import snakemake.cli, pandas, scipy.special; gc.freeze()"


def _seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _factorizing(title: str) -> float:
    make, n, *_ = CASES[title]
    columns = [np.asarray(column) for _, column in make(n).items()]
    return _seconds(lambda: list(map(pd.factorize, columns)), 7)


def _numbering_ids(path: Path) -> float:
    def work() -> None:
        numbers = defaultdict(count().__next__)
        with path.open(newline="") as stream:
            sum(map(numbers.__getitem__, map(itemgetter(0), csv.reader(stream))))

    return _seconds(work, 2)


def floors(scratch: Path) -> None:
    if not is_wanted("Floors"):
        return
    apart(inputs.crowd, scratch / "floor", "nominal", 1_000_000)
    rows = {
        f"`pandas.factorize`: {title}": _factorizing(title)
        for title in CASES
        if "text" in title or "words" in title
    }
    rows["Importing Snakemake, pandas and `scipy.special`"] = timed(
        [sys.executable, "-c", IMPORTS]
    )[0]
    rows["The `csv` module on 5,000,000 rows, with a `dict` that numbers their ids"] = apart(
        _numbering_ids, scratch / "floor/ratings.csv"
    )
    print("\n| Libraries alone | Time |\n|---|---|")
    for title, seconds in rows.items():
        print(f"| {title} | {seconds:.2g} s |", flush=True)
