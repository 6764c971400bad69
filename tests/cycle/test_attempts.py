"""Retakes, follow-ups and training items, in a study that records its attempts."""

import hashlib
import json
import random

import pytest
from lab import YES_NO, Lab

from irrflow.cycle.roster import current_roster
from irrflow.pipeline import stages
from irrflow.settings.analysis import Analysis, Criteria

TONES = ["calm", "tense", "angry"]
TONE = {"level": "nominal", "categories": TONES, "label": "Tone of voice"}


def codes(seed, ids):
    return {item: random.Random(f"{seed} {item}").choice(TONES) for item in ids}


def spoiled(key, every):
    return {
        item: TONES[TONES.index(tone) - (n % every == 0)]
        for n, (item, tone) in enumerate(key.items())
    }


def attempt(lab, key, answers, coder="Ben"):
    lab.write("key.csv", "clip,tone", key.items())
    lab.write(f"test/{coder}.csv", "clip,tone", answers.items())
    return lab.certify(f"test/{coder}.csv", "key.csv")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr("irrflow.cycle.attempts.has_pango", lambda: False)
    lab = Lab(tmp_path, variables={"tone": TONE})
    for name in ("Ana", "Ben"):
        lab.write(f"data/{name}.csv", "clip,tone", codes("study", range(1, 101)).items())
    return lab


KEY = codes("key", range(1, 41))


@pytest.mark.parametrize("is_old_record", [False, True])
@pytest.mark.parametrize(
    ("key", "verdict", "n_items"),
    [
        (KEY, "incomplete", 40),
        (spoiled(KEY, 40), "incomplete", 40),  # the key, with one answer corrected
        (codes("key", range(21, 61)), "incomplete", 40),
        (codes("key", range(21, 71)), "pass", 30),
        (codes("other clips", range(1, 41)), "pass", 40),
    ],
)
def test_a_retake_counts_only_on_fresh_items(lab, key, verdict, n_items, is_old_record):
    assert attempt(lab, KEY, spoiled(KEY, 2)).card.verdict == "fail"
    if is_old_record:
        path = lab.folder / "records/attempts/00001.json"
        path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"answers": {}}))

    retake, again = attempt(lab, key, key), attempt(lab, key, key)

    assert (retake.card.verdict, retake.card.variables[0].n_items) == (verdict, n_items)
    assert retake.standing.attempts == again.standing.attempts == 1 + (verdict == "pass")
    assert (again.card.verdict, bool(retake.pages)) == (verdict, verdict == "pass")


def test_a_merge_or_a_new_name_does_not_make_shown_items_fresh(lab):
    attempt(lab, KEY, spoiled(KEY, 2))
    merged = {"categories": ["calm", "upset"], "recode": {"tense": "upset", "angry": "upset"}}
    lab.set(variables={"mood": TONE | merged | {"column": "tone"}}, rater_names={"Ben": "Benjamin"})

    retake = attempt(lab, KEY, KEY)

    assert (retake.card.coder, retake.card.verdict) == ("Benjamin", "incomplete")
    assert attempt(lab, KEY, KEY, "Ana").card.verdict == "pass"


def test_the_feedback_uses_labels_and_says_what_comes_next(lab):
    lab.set(certification={"passes": 2, "attempts": 2})
    second = codes("key", range(41, 81))

    first, last = (
        attempt(lab, key, own).pages[0].read_text("utf-8")
        for key, own in ((KEY, KEY), (second, spoiled(second, 2)))
    )

    assert "1 of 2 passes in a row" in first
    assert "1 attempt is left" in first
    assert "No attempts are left" in last
    assert "Tone of voice:" in last
    assert ">tone<" not in last


@pytest.mark.parametrize("chosen", [[], ["how"]])
def test_a_follow_up_is_skipped_only_where_the_trainees_own_gate_asks_for_it(lab, chosen):
    how = {"level": "nominal", "only_if": {"helped": "yes"}}
    lab.set(variables={"helped": YES_NO, "how": how})
    key = [(n, "yes", "ab"[n % 4 // 2]) if n % 2 else (n, "no", "") for n in range(40)]
    lab.write("key.csv", "clip,helped,how", key)
    lab.write("Ana.csv", "clip,helped,how", [(0, "yes", "a"), (1, "no", ""), *key[2:]])
    lab.write("Ben.csv", "clip,helped,how", [key[0], (1, "yes", ""), *key[2:]])

    ana, ben = (
        lab.certify(name, "key.csv", variables=chosen).card for name in ("Ana.csv", "Ben.csv")
    )

    assert (ana.verdict, ana.variables[-1].n_items, len(ana.variables)) == (
        "pass",
        19,
        len(chosen) or 2,
    )
    assert ben.reason == "how: 1 item of the key was skipped."


def test_the_studys_filters_hold_for_a_key_unless_they_keep_all_training_out(lab):
    lab.set(exclude={"clip": ["1", "2"]}, where={"phase": "study"})
    lab.write(
        "key.csv", "clip,phase,tone", [(item, "training", tone) for item, tone in KEY.items()]
    )
    lab.write("Ben.csv", "clip,tone", list(KEY.items())[1:])

    (score,) = lab.certify("Ben.csv", "key.csv").card.variables

    assert (score.n_items, score.verdict) == (38, "pass")


STUDY = codes("study", range(1, 41))


@pytest.mark.parametrize(
    ("key", "coder", "settings", "n_items", "is_flagged"),
    [
        (KEY, "Ben", {}, 100, False),  # Ben's study ratings of these ids are unrelated
        (KEY, "Cy", {}, 100, False),  # who codes nothing in the study
        (STUDY, "Ben", {}, 60, False),  # his very answers are in the export
        (spoiled(STUDY, 8), "Ben", {}, 100, True),
        (KEY, "Cy", {"same_ids": True}, 60, False),
        (STUDY, "Ben", {"separate_ids": True}, 100, False),
        (codes("study", range(1, 101)), "Ben", {}, 100, True),
    ],
)
def test_an_item_leaves_only_on_evidence_or_the_labs_word(
    lab, key, coder, settings, n_items, is_flagged
):
    lab.set(certification=settings)
    attempt(lab, key, key, coder)

    assert (len(lab.ratings()) / 2, bool(lab.findings("shared_ids"))) == (n_items, is_flagged)
    assert lab.draw(coders=["Dee"]).n_total == n_items


def test_a_model_is_scored_but_not_recorded(lab):
    lab.set(models="gpt*")

    scored = attempt(lab, KEY, KEY | {1: "I cannot say"}, "gpt4")

    assert (scored.card.verdict, len(scored.card.variables[0].misses)) == ("pass", 1)
    assert not list(lab.folder.glob("records/attempts/*"))


def test_a_trainee_who_leaves_out_a_tier_of_events_has_not_passed(tmp_path):
    events = {"item": "video", "onset": "start", "offset": "end", "code": "code", "bin": 1}
    lab = Lab(tmp_path, variables=["gaze", "talk"], variable_column="tier", **events)
    for name, tiers in (("master", ["gaze", "talk"]), ("Ana", ["gaze"])):
        rows = [("v", tier, 10 * n, 10 * n + 5, "ab"[n % 2]) for tier in tiers for n in range(20)]
        lab.write(f"{name}.csv", "video,tier,start,end,code", rows)

    assert lab.certify("Ana.csv", "master.csv").card.reason == "talk: no answers were given."


def uncertified(lab):
    roster = current_roster(lab.folder, lab.config)
    result = stages.estimate(lab.intake().settled()[0], Analysis())
    findings = stages.flag(result, Criteria(), roster=roster).findings
    return [one for one in findings if one.kind == "uncertified"]


@pytest.mark.parametrize("evidence", ["setting", "file name", "column", "former name"])
def test_the_master_needs_no_certificate_but_others_do(lab, evidence):
    lab.write("data/Cy.csv", "clip,tone", codes("study", range(1, 101)).items())
    lab.write("test/Ben.csv", "clip,tone", KEY.items())
    key = "keys/ana.csv" if evidence == "file name" else "key.csv"
    if maker := {"column": "Ana", "former name": "A. Roe"}.get(evidence):
        lab.write(key, "clip,coder,tone", [(item, maker, tone) for item, tone in KEY.items()])
    else:
        lab.write(key, "clip,tone", KEY.items())
    lab.certify("test/Ben.csv", key)
    lab.set(certification={"master": "ana"} if evidence == "setting" else None)
    lab.set(rater_names={"a. roe": "Ana"} if evidence == "former name" else None)

    (finding,) = uncertified(lab)

    assert finding.raters == ("Cy",)
    assert "made the key" not in finding.message


def test_where_no_one_is_known_to_have_made_the_key_the_finding_says_how_to_tell(lab):
    lab.write("key.csv", "clip,coder,tone", [(item, "Gold", tone) for item, tone in KEY.items()])
    lab.write("test/Ben.csv", "clip,tone", KEY.items())
    lab.certify("test/Ben.csv", "key.csv")

    (finding,) = uncertified(lab)

    assert finding.raters == ("Ana",)
    assert "certification.master" in finding.message
    assert [one.coder for one in current_roster(lab.folder, lab.config)] == ["Ben"]


def test_files_of_one_name_each_leave_their_digest_in_the_record(lab, tmp_path):
    files = {"test/Ben.csv": spoiled(KEY, 20), "master/Ben.csv": KEY}
    for name, answers in files.items():
        lab.write(name, "clip,tone", answers.items())

    lab.certify(*files)

    (record,) = tmp_path.glob("records/attempts/*.json")
    digests = [hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in files]
    assert list(json.loads(record.read_bytes())["inputs"].values()) == digests
