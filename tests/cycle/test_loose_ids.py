"""Loosely matched ids are shown and saved as people typed them. All data are simulated."""

import hashlib
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from commands import command
from lab import YES_NO, Lab
from support import ROOT

from irrflow.model.errors import InputError
from irrflow.pipeline import drawing
from irrflow.readers.ratings.id_spellings import IdSpellings

STORED = ROOT / "tests/data/released/loose-ids"
CLIPS = [f"Vid_A{n:03}" for n in range(40)]


def plainly(clip):
    return f"vid-a-{int(clip[-3:])}"


def loose_lab(folder, clips=CLIPS, **settings):
    own = {"variables": {"helped": YES_NO}, "sample": {"minimum": 8}, "loose_ids": True}
    lab = Lab(folder, **own | settings)
    lab.write("data/Ana.csv", "clip,helped", [(clip, "yes") for clip in clips])
    return lab


def on_sheet(lab, sheet="draw_1_ben.xlsx"):
    return [row["Item id"] for row in lab.rows(sheet)]


def test_sheets_lists_and_final_data_have_the_exports_ids(tmp_path):
    lab = loose_lab(tmp_path)
    drawn = lab.draw(coders=["Ben"]).items
    assert set(on_sheet(lab)) == set(drawn) < set(CLIPS)
    lab.fill("draw_1_ben.xlsx", lambda row: {"helped": "no", "Item id": plainly(row["Item id"])})

    lab.settle()
    command("run", "--study", tmp_path)

    assert on_sheet(lab, "consensus_1.xlsx") == sorted(drawn)
    assert sorted(lab.final("helped")) == CLIPS
    assert sorted(row["clip"] for row in lab.table("final_data_wide.csv")) == CLIPS
    for name in ("subset/reliability_items.csv", "tables/disagreements.csv"):
        assert {row["item"] for row in lab.table(name)} == set(drawn)


def test_the_order_of_rows_and_files_does_not_choose_the_spelling():
    for typed in permutations(["156", "0156", "156", "p1", "P1", "p1"]):
        spelled = IdSpellings().add(typed)
        assert (spelled("156.0"), spelled("P-01")) == ("0156", "p1")


def test_ids_that_headers_or_columns_tell_apart_stay_apart():
    spelled = IdSpellings(["P01 / happy+", "P01 / happy-", "1.2 / 3", "A / b"])

    assert spelled("p 1 / happy-") == "P01 / happy-"
    assert spelled("1 / 2.3") == "1 / 2.3"
    assert spelled("a b") == "A / b"


def test_the_list_goes_before_the_exports(tmp_path):
    lab = loose_lab(tmp_path, sample={"minimum": 8, "items": "list.csv"})
    lab.write("list.csv", "clip", [[plainly(clip)] for clip in CLIPS])
    lab.draw(coders=["Ben"])
    lab.fill("draw_1_ben.xlsx", lambda _: {"helped": "no"})

    assert set(on_sheet(lab)) < set(lab.intake().settled()[0].items) == set(map(plainly, CLIPS))
    assert (lab.subset().n_total, lab.subset().n_double_coded) == (40, 8)


def test_a_seed_draws_alike_in_any_spelling(tmp_path):
    keys = sorted(range(40), key=lambda n: hashlib.sha256(f"1:vid a {n}".encode()).digest())
    for at, clips in enumerate((CLIPS, list(map(plainly, CLIPS)))):
        assert loose_lab(tmp_path / str(at), clips).draw().items == [clips[n] for n in keys[:8]]


def test_draws_and_decisions_survive_another_spelling_of_child_and_trial(tmp_path):
    settings = {"item": ["child", "trial"], "cluster": "child", "sample": {"minimum": 3}}
    lab = Lab(tmp_path, variables={"helped": YES_NO}, loose_ids=True, **settings)

    def export(name, child):
        rows = [(child(n, trial), trial, "yes") for n in range(10) for trial in (1, 2)]
        lab.write(f"data/{name}.csv", "child,trial,helped", rows)

    export("Ana", lambda n, _: f"p{n}")
    lab.draw(coders=["Ben"])
    lab.fill("draw_1_ben.xlsx", lambda _: {"helped": "no"})
    lab.settle()
    lab.fill("consensus_1.xlsx", lambda _: {"Decision": "no"})
    export("Ana", lambda n, trial: f"P-{n:03}" if trial == 1 else f"P{n}")

    assert not lab.draw().sheets
    assert (lab.subset().n_total, lab.subset().draw.uncoded) == (20, ())
    assert len(set(lab.intake().settled()[0].cluster)) == 10
    settled = lab.settle()
    assert (settled.settlement.n_decided, settled.sheet, settled.warnings) == (6, None, [])
    assert "P-007 / 1" in lab.final("helped")


def test_a_filter_on_an_id_holds_for_all_its_spellings(tmp_path):
    lab = loose_lab(tmp_path, exclude={"clip": "Vid_A007"})
    lab.write("data/Ben.csv", "clip,helped", [(plainly(clip), "no") for clip in CLIPS])

    assert len(lab.ratings()) == 2 * 39


def test_the_question_points_at_the_returned_sheet(tmp_path):
    lab = loose_lab(tmp_path, [f"{n:04}" for n in range(100, 140)], loose_ids=None)
    lab.draw(coders=["Ben"])
    lab.fill("draw_1_ben.xlsx", lambda row: {"helped": "no", "Item id": int(row["Item id"])})

    with pytest.raises(InputError) as refused:
        lab.intake()

    assert all("draw_1_ben.xlsx" in one.file for one in refused.value.problems)
    assert refused.value.problems[0].cause.startswith('Item "1')


@pytest.mark.parametrize("odd", ["Ana", "Ben"])
def test_the_question_points_at_the_export_with_the_odd_id(tmp_path, odd):
    lab = loose_lab(tmp_path, loose_ids=None)
    for name in ("Ana", "Ben"):
        clips = [plainly(CLIPS[0]) if name == odd else CLIPS[0], *CLIPS[1:]]
        lab.write(f"data/{name}.csv", "clip,helped", zip(clips, ["yes", "no"] * 20, strict=True))

    with pytest.raises(InputError) as refused:
        lab.intake()

    assert [Path(one.file) for one in refused.value.problems] == [Path("data", f"{odd}.csv")]


def test_what_the_first_release_stored_under_its_keys_still_matches(tmp_path):
    """That release drew 8 of 40 clips, took 4 decisions and certified Ben, all by keys."""
    lab = Lab(tmp_path)
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    assert on_sheet(lab)[0].startswith("vid a ")

    settled = lab.settle()

    assert (settled.settlement.n_decided, settled.sheet, settled.warnings) == (4, None, [])
    assert sorted(lab.final("helped")) == CLIPS
    check = lab.subset()
    assert (check.n_total, check.n_double_coded, check.draw.n_outside) == (40, 8, 0)
    assert not lab.draw().sheets
    assert [one.n_done for one in drawing.progress(tmp_path, lab.config)] == [8]
    lab.certify("training/Ben.csv", "training/key.csv")
    assert len(list(tmp_path.glob("records/attempts/*.json"))) == 1
    rows = [(f"Train_{n:02}", "yes") for n in range(30)]
    lab.write("retake/Ben.csv", "clip,helped", rows)
    lab.certify("retake/Ben.csv", "training/key.csv")  # its answers were shown, so it is no attempt
    assert len(list(tmp_path.glob("records/attempts/*.json"))) == 1
