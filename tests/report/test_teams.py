"""What the manuscript says of how a team shared the work, and of one rater's habits."""

import io
import re
from dataclasses import replace

import docx
import numpy as np
import pytest
from scenarios import codes, published, published_from, ratings, scores

from irrflow.model.cycle import Cycle, Scorecard, Standing, VariableScore
from irrflow.model.facets import Derivation
from irrflow.report.context import ReportContext
from irrflow.report.cycle import CycleText
from irrflow.report.typeface import ems
from irrflow.settings.report import ReportSettings


def method_of(variables, **settings):
    fragments = published_from(variables, ReportSettings(**settings)).fragments
    return fragments["method.md"].replace("\\", "")


def with_a_lead(n_items, n_shared):
    """The first rater has every item, and three assistants take turns on ``n_shared``."""
    table = codes(np.random.default_rng(1), n_items, 4, 3, 0.9)
    has = np.zeros(table.shape, bool)
    has[:, 0] = has[np.arange(n_shared), 1 + np.arange(n_shared) % 3] = True
    return [ratings("act", "nominal", np.where(has, table, np.nan), "abc")]


@pytest.mark.parametrize(
    ("n_items", "rest"),
    [
        (200, "Each of the remaining 140 clips was rated once."),
        (61, "The remaining clip was rated once."),
    ],
)
def test_a_lead_coder_and_the_items_rated_once_are_described(n_items, rest):
    lead = "One of them rated all of these clips, and each was also rated by one of the others."
    assert f"{lead} {rest}" in method_of(with_a_lead(n_items, 60), items="clips")


def test_nothing_is_said_of_items_that_are_not_in_the_exports():
    for name in ("one", "rotating"):
        text = published(name)[1].fragments["method.md"]
        assert "rated once" not in text
        assert "One of them" not in text


def test_the_note_on_two_raters_is_only_for_two():
    assert "mirrors" in published("one")[1].manuscript
    assert "mirrors" not in published_from(with_a_lead(60, 60)).manuscript


@pytest.mark.parametrize("n_variables", [2, 3])
def test_a_rater_who_is_lenient_on_several_variables_takes_one_sentence(n_variables):
    rng = np.random.default_rng(2)
    tables = [scores(rng, 80, 3) + np.array([0, 9, 0]) for _ in range(n_variables)]
    text = method_of([ratings(f"v{n}", "interval", one) for n, one in enumerate(tables)])

    means = [
        f"v{n} (*M* = {one[:, 1].mean():.2f} vs. {one[:, ::2].mean():.2f})"
        for n, one in enumerate(tables)
    ]
    where = " and ".join(means) if n_variables == 2 else "v0, v1, and v2"
    assert f"Coder B gave higher scores than the others for {where}, largest Holm-adjusted" in text
    assert text.count("Coder B") == 1


def test_a_rater_who_is_careless_on_several_variables_takes_one_sentence():
    rng = np.random.default_rng(3)
    tables = [np.c_[codes(rng, 90, 3, 3, 0.95), rng.integers(3, size=90)] for _ in range(3)]
    text = method_of([ratings(f"v{n}", "nominal", one, "abc") for n, one in enumerate(tables)])
    assert "On three variables, Coder D agreed with the others clearly less than" in text


def test_a_large_study_prints_each_variables_weakest_category_and_saves_all():
    rng = np.random.default_rng(4)
    made = published_from(
        [ratings(f"v{n}", "nominal", codes(rng, 150, 2, 6, 0.95), "abcdef") for n in range(14)]
    )
    saved = [line.split(",") for line in made.tables["categories.csv"].splitlines()[1:]]
    printed = re.findall(r'class="text">([a-f])</th>(?:<td>\d+</td>){3}<td>(.*?)<', made.manuscript)

    assert len(saved) == 14 * 6
    assert [float(kappa) for _, kappa in printed] == [
        min(float(row[5]) for row in saved if row[0] == f"v{n}") for n in range(14)
    ]
    assert "Only each variable’s weakest category" in made.manuscript


def test_the_text_to_copy_lists_only_the_works_that_it_cites():
    made = published("one")[1]
    assert "Cohen, J. (1960)" in made.lab_report
    assert "Korn, E. L." in made.manuscript
    assert "Korn, E. L." not in made.lab_report


def test_long_names_leave_the_numbers_room_for_a_wider_font_in_word():
    rng = np.random.default_rng(5)
    name = "caregiver_contingent_responsiveness_during_free_play"
    word = published_from([ratings(name, "interval", scores(rng, 40, 2))]).word
    table = docx.Document(io.BytesIO(word)).tables[0]
    for head, cell in list(zip(*(row.cells for row in table.rows), strict=True))[4:]:
        widest = max(ems(head.text), ems(cell.text))
        (line,) = cell.paragraphs
        assert cell.width.pt > 1.2 * (line.runs[0].font.size or line.style.font.size).pt * widest


def test_the_same_raters_judged_only_the_sample_where_others_were_rated_once():
    table = codes(np.random.default_rng(6), 80, 2, 3)
    table[40:, 1] = np.nan
    text = method_of([ratings("act", "nominal", table, "abc")])
    assert "judged every item in the reliability sample," in text


def test_the_groups_are_named_by_their_column():
    one = ratings("act", "nominal", codes(np.random.default_rng(7), 80, 2, 3), "abc")
    grouped = replace(one, group=one.item % 2, groups=("infant", "toddler"))
    assert "in groups defined by age band." in method_of([grouped], group_by="age_band")


@pytest.mark.parametrize(
    ("n_certified", "said"),
    [
        (2, "Both other coders were certified against that key"),
        (1, "One of the two other coders was certified against that key"),
        (0, "None of the other coders had been certified against that key."),
    ],
)
def test_the_coder_who_made_the_key_does_not_read_as_uncertified(n_certified, said):
    study, _ = published("scores")
    master, *others = (one.name for one in study.variables[0].raters)
    score = VariableScore("severity", "icc_2_1", 0.75, 20, 0, 0.9, None, "pass", "")
    card = Scorecard("", "pass", "", (score,))
    roster = [
        Standing(master, "master", 0, 0),
        *(
            Standing(n, "certified", 1, 1, "2024-01-01", criteria=(card,))
            for n in others[:n_certified]
        ),
        *(Standing(name, "in training", 1, 0) for name in others[n_certified:]),
    ]
    context = ReportContext(
        replace(study, cycle=Cycle(tuple(roster))), ReportSettings(), anonymous=True
    )

    assert (
        CycleText(context)
        .certification()
        .startswith(f"One of the coders made a master key. {said}")
    )


def test_a_total_is_no_variable_on_which_coders_lack_a_certificate():
    study, _ = published("scores")
    (rated,) = study.variables
    total = replace(rated, name="total", measure=Derivation("sum", ()))
    score = VariableScore("severity", "icc_2_1", 0.75, 20, 0, 0.9, None, "pass", "")
    passed = {"variables": {"severity": None}, "criteria": (Scorecard("", "pass", "", (score,)),)}
    roster = tuple(
        Standing(one.name, "certified", 1, 1, "2024-01-01", **passed) for one in rated.raters
    )
    study = replace(study, variables=(rated, total), cycle=Cycle(roster))

    said = CycleText(ReportContext(study, ReportSettings(), anonymous=True)).certification()

    assert said.startswith("All coders were certified against a master key on 20 training items")
