"""A declared missing code is a gap to every judgement of the layout. All data are simulated."""

import random
from statistics import fmean

import pytest
from studies import check

CODES = ["-99", "999", "0"]


def scores(seed, n_raters=2):
    rng = random.Random(seed)
    truths = [rng.gauss(50, 10) for _ in range(40)]
    return [[round(one + rng.gauss(0, 2), 1) for _ in range(n_raters)] for one in truths]


def read(path, header, rows, *options):
    lines = (",".join(map(str, row)) for row in [header, *rows])
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    found = check(path, *options)
    assert "problems" not in found
    (variable,) = found["variables"]
    return variable["n_items"], variable["n_raters"], [one["kind"] for one in variable["findings"]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("option", ["--missing={}", "--for=rating.missing={}"])
def test_a_file_with_codes_is_read_as_the_one_with_blanks(tmp_path, seed, code, option):
    header, table = ["id", "Ana", "Ben", "Cy"], scores(seed, 3)
    table[3][0] = table[9][2] = table[20][2] = None
    means = [round(fmean(filter(None, own)), 1) for own in zip(*table, strict=True)]

    def rows(gap):
        body = ([n, *(one or gap for one in own)] for n, own in enumerate(table, 1))
        return [*body, ["Keskiarvo", *means]]

    with_codes = read(tmp_path / "codes.csv", header, rows(code), option.format(code))

    assert with_codes == read(tmp_path / "blanks.csv", header, rows(""))
    assert with_codes[:2] == (40, 3)


def test_a_mean_that_took_the_codes_in_is_no_item_either(tmp_path):
    table = scores(0)
    table[3][0] = 999
    means = [round(fmean(own), 1) for own in zip(*table, strict=True)]
    rows = [*([n, *own] for n, own in enumerate(table, 1)), ["Keskiarvo", *means]]

    assert read(tmp_path / "a.csv", ["id", "Ana", "Ben"], rows, "--missing=999")[0] == 39


def test_a_column_of_the_raters_means_is_known_beside_a_missing_code(tmp_path):
    rows = [[n, *own, round(fmean(own), 2)] for n, own in enumerate(scores(0), 1)]
    rows[3][1], rows[3][3] = 999, rows[3][2]

    found = read(tmp_path / "a.csv", ["id", "Ana", "Ben", "Keskiarvo"], rows, "--missing=999")

    assert found[:2] == (39, 2)


def test_a_foot_row_may_count_the_rows_and_not_the_filled_cells(tmp_path):
    rows = [[f"P{n}", "ab"[n % 2] * (n != 7), "ab"[n % 2 or n % 5 == 0]] for n in range(40)]

    found = read(tmp_path / "a.csv", ["id", "Ana", "Ben"], [*rows, ["Yhteensä", 40, 40]])

    assert found[:2] == (39, 2)


@pytest.mark.parametrize("halves", [[4.5], [2.5, 3.5, 4.5, 5.5]])
def test_half_points_do_not_set_the_top_of_a_scale_apart(tmp_path, halves):
    whole = [[n % 9, n % 9 + (n % 7 == 1)] for n in range(54)]
    table = [*whole, *([half, half - 0.5] for half in halves)]
    rows = [[n, *own] for n, own in enumerate(table, 1)]

    assert read(tmp_path / "a.csv", ["id", "Ana", "Ben"], rows, "--level=interval")[0] == len(rows)
