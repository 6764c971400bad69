"""What the figures show, against the ratings."""

import csv
import io
import re
import subprocess
from itertools import combinations
from pathlib import Path
from shutil import which

import numpy as np
import pytest
from scenarios import codes, published_from, ratings, scores
from support import needs_pango

from irrflow.assess.items import item_view
from irrflow.report.figures.geometry import text_width, wrapped
from irrflow.report.pdf import as_pdf
from irrflow.settings.report import ReportSettings


def with_gaps(n_raters):
    rng = np.random.default_rng(5)
    table = scores(rng, 30, n_raters) + np.arange(n_raters)
    table[:, 2:][rng.random((30, n_raters - 2)) < 0.3] = np.nan
    return table


@pytest.mark.parametrize("n_raters", [3, 6])
def test_a_teams_limits_are_those_between_any_two_raters(n_raters):
    table = with_gaps(n_raters)
    pairs = np.array([pair for row in table for pair in combinations(row[np.isfinite(row)], 2)])
    gaps = pairs[:, 0] - pairs[:, 1]

    plot = item_view(ratings("size", "interval", table), None).differences[0]

    reach = 1.96 * np.sqrt(np.mean(gaps**2))
    assert plot.limits == pytest.approx((-reach, 0, reach))
    assert sorted(np.abs(plot.points[:, 1])) == pytest.approx(sorted(np.abs(gaps)))
    assert sorted(plot.points[:, 0]) == pytest.approx(sorted(pairs.mean(axis=1)))


def test_each_pair_of_a_small_team_has_its_own_limits():
    table = with_gaps(3)
    gaps = (table[:, 0] - table[:, 2])[np.isfinite(table[:, 2])]

    plots = item_view(ratings("size", "interval", table), None).differences

    assert plots[2].pair == ("SecretA", "SecretC")
    assert plots[2].limits == pytest.approx(
        gaps.mean() + 1.96 * gaps.std(ddof=1) * np.array([-1, 0, 1])
    )


@pytest.mark.parametrize(
    ("n_raters", "counted"), [(2, "Cells count items"), (3, "Cells count pairs of ratings")]
)
def test_the_confusion_figure_says_what_it_counts(n_raters, counted):
    table = codes(np.random.default_rng(6), 40, n_raters, 3)

    publication = published_from([ratings("kind", "nominal", table, "abc")])

    total = sum(map(int, re.findall(r">(\d+)</text>", publication.figures["kind_confusion.svg"])))
    assert counted in publication.lab_report
    assert total == (40 if n_raters == 2 else 40 * 3 * 2)


def test_each_items_agreement_is_listed_lowest_first():
    table = [[0, 0, 0], [0, 1, 2], [1, 1, 0]]

    text = published_from([ratings("kind", "nominal", table, "abc")]).tables["item_agreement.csv"]

    assert [row[1:] for row in csv.reader(io.StringIO(text))][1:] == [
        ["hidden0001", "3", "0"],
        ["hidden0002", "3", "0.333333"],
        ["hidden0000", "3", "1"],
    ]


@pytest.mark.parametrize(
    "label",
    [
        "Research Assistant Number 2 (Psychology)",
        "W" * 60,
        "参加者の発話を記録した担当者",
        "a.b@c.example",
    ],
)
def test_a_wrapped_label_fits_and_keeps_every_character(label):
    lines = wrapped(label, 90)

    assert text_width(lines) <= 90
    assert "".join(lines).replace(" ", "") == label.replace(" ", "")


@needs_pango
@pytest.mark.skipif(not which("pdftotext"), reason="pdftotext is not installed")
def test_arabic_runs_from_right_to_left_in_the_pdfs_figures():
    labels = ("كتب لعب", "شمس", "بيت")
    one = ratings("kind", "nominal", codes(np.random.default_rng(6), 40, 2, 3), labels)
    pdf = as_pdf(
        published_from([one], ReportSettings(appendices=["figures"])).for_pdf, Path("none")
    )

    page = subprocess.run(
        ["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout.decode()

    figure = page.partition("Kappa of Each Category")[2]
    assert all(label in figure for label in labels)
