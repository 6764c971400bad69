"""A drawn item that cannot be rated is left out, and another is drawn. All data are simulated."""

from collections import Counter

import pytest
from lab import YES_NO, Lab

from irrflow.assess.roster import uncoded
from irrflow.pipeline import drawing


def site(clip):
    return int(clip) % 4


def study(folder, **settings):
    lab = Lab(folder, variables={"helped": YES_NO}, **settings)
    rows = [(f"{n:04}", n % 4, f"v{n // 4}", "yes") for n in range(200)]
    lab.write("data/Ana.csv", "clip,site,video,helped", rows)
    return lab


@pytest.mark.parametrize("loose", [None, True])
def test_the_seeds_next_item_takes_the_place(tmp_path, loose):
    lab = study(tmp_path / "study", loose_ids=loose)
    first = lab.draw(coders=["Ben"]).items
    silent = first[3]
    lab.fill("draw_1_ben.xlsx", lambda row: {"helped": "no"} if row["Item id"] != silent else {})
    (finding,) = uncoded(lab.subset())
    assert f"1 still lacks a second rating: {silent}." in finding.message
    assert "exclude" in finding.message
    record = (lab.folder / "records/draws/00001.json").read_bytes()

    lab.set(exclude={"clip": silent})
    (coming,) = drawing.foresee(lab.folder, lab.config)
    now = lab.draw().items

    afresh = study(tmp_path / "afresh", loose_ids=loose, exclude={"clip": silent}).draw().items
    assert now == afresh
    assert [row["Item id"] for row in lab.rows("draw_2_ben.xlsx")] == [coming.drawn[0].item]
    assert (lab.folder / "records/draws/00001.json").read_bytes() == record
    assert not lab.draw(percent=50).sheets
    lab.fill("draw_2_ben.xlsx", lambda _: {"helped": "no"})
    check = lab.subset()
    assert (check.n_total, check.n_double_coded, check.items_to_add) == (199, 40, ())
    assert (check.draw.n_drawn, check.draw.n_outside) == (40, 0)


def test_a_replacement_can_be_replaced(tmp_path):
    lab, lost = study(tmp_path), []
    for _ in range(3):
        lost.append(lab.draw(coders=["Ben"]).items[-1])
        lab.set(exclude={"clip": lost})

    assert len(set(lab.draw().items) - set(lost)) == 40


def test_none_is_drawn_while_the_rule_is_met(tmp_path):
    lab = study(tmp_path)
    drawn = lab.draw(coders=["Ben"]).items
    others = sorted({f"{n:04}" for n in range(200)} - set(drawn))
    lab.set(exclude={"clip": [drawn[0], *others[:4]]})  # 39 of 195 are still 20%

    assert not lab.draw().sheets


@pytest.mark.parametrize("how", ["stratify", "within"])
def test_the_replacement_is_from_the_same_stratum(tmp_path, how):
    lab = study(tmp_path)
    lab.set(exclude={"clip": lab.draw(coders=["Ben"], **{how: "site"}).items[15]})

    assert Counter(map(site, lab.draw().items)) == dict.fromkeys(range(4), 10)


def test_a_whole_video_replaces_a_whole_video(tmp_path):
    lab = study(tmp_path, cluster="video", sample={"minimum": 10})
    lost = lab.draw(coders=["Ben"]).participants[0]
    lab.set(exclude={"video": lost})

    now = lab.draw()

    assert (len(now.participants), len(now.items), lost in now.participants) == (10, 40, False)
    assert len({row["video"] for row in lab.rows("draw_2_ben.xlsx")}) == 1


def test_an_item_of_the_list_alone_is_replaced_without_a_complaint(tmp_path):
    sample = {"items": "list.csv", "minimum": 6}
    lab = Lab(tmp_path, files=None, rater_from=None, variables={"helped": YES_NO}, sample=sample)
    lab.write("list.csv", "clip", [[f"{n:04}"] for n in range(20)])
    first = lab.draw(coders=["Ana", "Ben"])
    silent = first.items[0]
    for sheet in first.sheets:
        lab.fill(sheet, lambda row: {"helped": "no"} if row["Item id"] != silent else {})
    lab.set(exclude={"clip": silent})

    now = lab.draw()

    assert (len(now.items), sorted(now.sheets.values())) == (6, ["Ana", "Ben"])
    assert now.lines[0].startswith("Drew 1 item in place of")
    assert now.lines[1].startswith("In all, 6 of 19 items are drawn.")
    assert lab.intake().settled()[0].findings == ()
