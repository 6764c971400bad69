"""Users' labels keep their shape: those that run right to left, and long names without spaces."""

import io
import re
from functools import cache

import docx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from scenarios import codes, published_from, ratings, scores
from support import needs_pango

from irrflow.report.line_breaks import lines
from irrflow.report.pdf import as_pdf

MOOD, ANGRY, SAD = "מצב רוח 2", "غاضب (جدا)", "حزين/قليلا!"
LONG = {
    "caregiver_contingent_responsiveness_during_free_play": r"[a-z]+_?",
    "ChildInitiatedJointAttentionEpisodesWithEyeContact": r"[A-Z][a-z]+",
    "parent.reported.internalizing.symptoms.at.followup": r"[a-z]+\.?",
}


@cache
def right_to_left():
    rng = np.random.default_rng(3)
    table = codes(rng, 200, 3, 3, 0.95)
    table[table > 0] = rng.integers(1, 3, (table > 0).sum())  # the last two are confused
    mood = ratings(MOOD, "nominal", table, ("calm", ANGRY, SAD))
    return published_from([mood, ratings("size", "interval", scores(rng, 200, 3))])


def apart(label):
    return f'<bdi dir="rtl">{label}</bdi>\N{LEFT-TO-RIGHT MARK}'


@pytest.mark.parametrize("label", [ANGRY, SAD])
def test_labels_side_by_side_are_each_isolated_whole(label):
    made = right_to_left()
    assert f"“{apart(label)}” ({apart(MOOD)}; " in made.manuscript
    assert f"“{apart(ANGRY)}” is confused with “{apart(SAD)}”" in made.lab_report
    assert "<bdi" not in "".join([*made.fragments.values(), *made.tables.values()])


def test_word_has_each_such_label_as_one_right_to_left_run():
    paragraphs = docx.Document(io.BytesIO(right_to_left().word)).paragraphs
    turned = {run.text for one in paragraphs for run in one.runs if run.font.rtl}
    assert turned == {MOOD, ANGRY, SAD}


@cache
def long_names():
    rng = np.random.default_rng(5)
    return published_from([ratings(name, "interval", scores(rng, 40, 2)) for name in LONG])


def test_word_breaks_a_long_name_only_between_its_words():
    rows = docx.Document(io.BytesIO(long_names().word)).tables[0].rows[1:]
    for row, (name, word) in zip(rows, LONG.items(), strict=True):
        shown = row.cells[0].text
        assert "\n" in shown
        assert re.findall(word, shown) == re.findall(word, name)
    assert all(name in long_names().tables["reliability.csv"] for name in LONG)


def test_the_labs_verdicts_may_break_a_long_name_between_its_words():
    assert ">caregiver_<wbr>contingent_<wbr>responsiveness_<wbr>" in long_names().lab_report


@needs_pango
@pytest.mark.slow
def test_the_pdf_breaks_a_long_name_only_between_its_words(tmp_path):
    pages = PdfReader(io.BytesIO(as_pdf(long_names().manuscript, tmp_path))).pages
    text = "\n".join(page.extract_text() for page in pages)
    table = text.partition("Interpretation")[2].partition("Note.")[0]
    for name, word in LONG.items():
        assert name not in table
        assert all(one in table for one in re.findall(word, name))


@given(st.text("abAB_./ ", max_size=60), st.integers(1, 20))
def test_lines_fit_and_lose_nothing(label, room):
    found = lines(label, room, len)
    assert max(map(len, found)) <= room
    assert "".join(found).replace(" ", "") == label.replace(" ", "")
