"""Simulated ratings in each kind of file. A case writes its files and returns check's arguments."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from benchmarks.speed import inputs
from tests.builders import tools
from tests.builders.ods import ods_table

Case = Callable[[int], list[str]]


def table(name: str, save: Callable[[pd.DataFrame, str], object]) -> Case:
    def prepare(items: int) -> list[str]:
        save(inputs.long(inputs.LABELS[inputs.codes(items, 3)]), name)
        return [name]

    return prepare


def several_codes(items: int) -> list[str]:
    first, second = (inputs.LABELS[inputs.codes(items, 3, seed)] for seed in (0, 1))
    inputs.long(np.char.add(np.char.add(first, "; "), second)).to_csv("sets.csv", index=False)
    return ["sets.csv", "--level", "multi"]


def export(write: Callable) -> Case:
    def prepare(items: int) -> list[str]:
        tones = np.array(list(tools.VOTES))[inputs.codes(items, 2) % len(tools.VOTES)]
        study = [
            (str(item), coder, tone)
            for coder, own in zip(tools.CODERS, tones.T.tolist(), strict=True)
            for item, tone in enumerate(own, 101)
        ]
        return list(map(str, write(Path(), study)[0]))

    return prepare


def crowd(items: int) -> list[str]:
    """The crowd grows with the items."""
    frame = inputs.long(inputs.LABELS[inputs.codes(items, 3)], max(items // 25, 9))
    frame["worker_id"] = frame.pop("rater").map("A{}SIMULATED".format)
    frame.to_csv("crowd.csv", index=False)
    return ["crowd.csv"]


def questionnaire(items: int) -> list[str]:
    """A form has far fewer columns than a table has rows, so here a tenth of the items."""
    answers = inputs.LABELS[inputs.codes(items // 10, 30)].T.tolist()
    names = [f"Q{n}" for n in range(items // 10)]
    header = ["StartDate", "Finished", "ResponseId", *names]
    rows = [["Start Date", "Finished", "Response ID", *(f"Tone of clip {n[1:]}" for n in names)]]
    rows += [[tools.stamp(n), "True", f"R_{n}", *own] for n, own in enumerate(answers)]
    return [str(tools.table(Path("form.csv"), header, rows))]


CASES = {
    "CSV": table("r.csv", lambda frame, name: frame.to_csv(name, index=False)),
    "Excel": table("r.xlsx", lambda frame, name: frame.to_excel(name, index=False)),
    "ods": table("r.ods", lambda frame, name: ods_table(name, [frame.columns, *frame.values])),
    "SPSS": table("r.sav", pyreadstat.write_sav),
    "Stata": table("r.dta", lambda frame, name: frame.to_stata(name, write_index=False)),
    "JSON": table("r.json", lambda frame, name: frame.to_json(name, orient="records")),
    "Several codes": several_codes,
    "A crowd": crowd,
    **{name: export(writers[0]) for name, writers in tools.WRITERS.items()},
    "Label Studio, CSV": export(tools.label_studio_csv),
    "Qualtrics, a column per item, a tenth as many": questionnaire,
    "Rayyan, RIS": export(tools.rayyan_ris),
    "Rayyan, log": export(tools.rayyan_log),
    "REDCap, repeating forms": export(tools.redcap_repeats),
}
