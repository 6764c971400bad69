"""Each expected count is from the sample's case.md, unless a comment says otherwise."""

import json
from collections import Counter

import pytest
from support import EXPORTS, needs_shared

from irrflow.model.errors import InputError
from irrflow.readers.tools.segment_files import read_segments
from irrflow.settings.reading import ReadOptions

pytestmark = needs_shared
BORIS = "boris/project-and-exports/"


def real(pattern, **options):
    paths = sorted(EXPORTS.glob(pattern))
    return read_segments({str(path): path for path in paths}, ReadOptions(**options))


def test_two_elan_coders_in_folders(rows):
    result = real("elan/folder-per-coder/*/*.eaf")

    assert Counter(one.rater for one in result.segments) == {"R1": 8, "R3": 8}
    assert len(result.variables) == 6
    assert result.extents == {"0_1_2_p0_ELAN_tiers": (0, 2_776_000)}
    assert [row[1:] for row in rows(result) if row[3] == "sounding"] == [
        ("R1", "vocalization", "sounding", 0.916, 1.868),
        ("R3", "vocalization", "sounding", 0.908, 1.875),
    ]


def test_elan_tiers_as_variables_or_as_raters():
    pattern = "elan/tier-per-annotator/*.eaf"
    result = real(pattern, raters_in_tiers=True)

    assert real(pattern).variables == ["default", "Coder1", "Coder2", "Coder3"]
    assert Counter(one.rater for one in result.segments) == {"Coder1": 2, "Coder2": 1, "Coder3": 1}
    assert {rater for _, rater in result.opened} == {"Coder1", "Coder2", "Coder3"}


def test_elan_file_and_its_export_agree(rows):
    project, export = (real(f"elan/eaf-and-tab-export/*.{end}", bin=1) for end in ("eaf", "tsv"))

    assert (len(project.variables), len(project.segments)) == (5, 23 + 20)
    assert [row[2:] for row in rows(project)] == [row[2:] for row in rows(export)]


def test_boris_project():
    result = real(BORIS + "*.boris", exclude={"Observation id": "live not paired"})

    assert len(result.opened) == 12 - 1
    assert sum(one.source == "observation #1" for one in result.segments) == 4
    for name, events in {"#1": 8, "#2": 28, "#2 (copy)": 28}.items():
        alone = real(BORIS + "*.boris", where={"observation": f"observation {name}"})
        assert alone.accounts[0].used == events
    with pytest.raises(InputError, match=r'"live not paired".* never stops'):
        real(BORIS + "*.boris")


@pytest.mark.parametrize(
    ("pattern", "observation", "n_rows"),
    [("*tabular.csv", "#1", 8), ("*tabular.tsv", "#1", 8), ("*full_1.tsv", "#2", 18)],
)
def test_boris_exports_agree_with_their_project(rows, pattern, observation, n_rows):
    export = real(BORIS + pattern, bin=1, rater="b")
    project = real(
        BORIS + "*.boris", where={"observation": f"observation {observation}"}, rater="b"
    )

    assert export.accounts[0].rows == n_rows
    assert rows(export) == rows(project)
    assert export.extents == project.extents


def test_datavyu_sample():
    result = real("datavyu/*/*.opf")
    first = (one.variable for one in result.segments if not one.variable.endswith("2"))

    assert list(Counter(first).values()) == [20, 6, 9, 22, 4, 20]
    assert result.accounts[0].rows == 81


def test_noldus_event_log():
    result = real("noldus-observer/*/*.xlsx", bin=1)

    assert result.accounts[0].used == 114
    assert len({one.code for one in result.segments}) == 7
    assert len(result.segments) == 42 + 30
    assert sum(one.start == one.end for one in result.segments) >= 30


def test_atlas_project_without_its_texts():
    result = real("refi-qda/atlas-ti-8/*.qde")

    assert result.accounts[0].rows == 16
    assert len({rater for _, rater in result.opened}) == 1


def test_nvivo_selections_fall_on_the_starts_and_ends_of_lines():
    result = real("refi-qda/nvivo-12/*.qdpx")
    (text,) = result.texts.values()

    assert len(result.segments) == 303
    assert len(result.opened) == 1
    # Counted in the stored text, encoded as UTF-16 without its byte-order mark.
    assert sum(text[one.start - 1] == "\n" for one in result.segments) == 281
    assert sum(text[one.end] == "\n" for one in result.segments) == 281


def test_label_studio_spans_hold_the_passages_that_they_quote():
    (path,) = EXPORTS.glob("label-studio/json-taxonomy-and-spans/*.json")
    result = real("label-studio/json-taxonomy-and-spans/*.json", unit="sentence")
    quotes = [
        one["value"]["text"].strip()
        for task in json.loads(path.read_text(encoding="utf-8"))
        for annotation in task["annotations"]
        for one in annotation["result"]
        if "start" in one["value"]
    ]

    assert (len(result.texts), len(result.opened), len(result.segments)) == (35, 104, 928)
    assert len({rater for _, rater in result.opened}) == 3
    assert [
        result.texts[one.source][one.start : one.end].strip() for one in result.segments
    ] == quotes


def test_doccano_exports():
    current = real("doccano/current-export/*.jsonl", unit="sentence")
    legacy = real("doccano/legacy-export/labeling.jsonl", unit="sentence")

    assert (len(current.texts), len(current.segments)) == (40, 54)
    assert {rater for _, rater in current.opened} == {"admin"}
    assert len(legacy.texts) == 2


def test_praat_in_both_forms():
    short, long = (
        real(f"praat/{name}/*.TextGrid") for name in ("short-format", "tier-per-annotator")
    )

    assert Counter(one.variable for one in short.segments) == {"phone": 14, "word": 4, "pitch": 4}
    assert Counter(one.variable for one in long.segments) == {"Coder1": 2, "Coder2": 1, "Coder3": 1}
    assert long.extents["three_tiers"][1] == pytest.approx(6_058_000, abs=500)
