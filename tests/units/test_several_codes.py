import json

import numpy as np
import pytest
from commands import command
from studies import check
from support import EXPORTS, find, needs_shared, ratings_of, read_files

import irrflow
from irrflow.assess.estimate import estimate_variable
from irrflow.settings.analysis import Analysis

ANA = [{"cost", "time"}, {"cost"}, {"time"}, set(), {"cost", "trust"}, {"trust"}]
BEN = [{"cost"}, {"cost"}, {"time", "cost"}, set(), {"trust", "cost"}, {"trust"}]
EXPECTED = {
    (str(item), name): "; ".join(sorted(codes)) or "(no code)"
    for name, sets in (("Ana", ANA), ("Ben", BEN))
    for item, codes in enumerate(sets, 1)
}
CODES = ("cost", "time", "trust")


def test_pooled_kappa_and_overlap_by_plain_counting():
    result = irrflow.reliability({"Ana": ANA, "Ben": BEN}, "multi")

    # Agreement on cost, time and trust is 5, 5 and 6 of 6. Ana uses them 3, 2 and 2 times and
    # Ben 4, 1 and 2, so chance agreement is 18, 22 and 20 of 36.
    observed, chance = 16 / 18, 60 / 108
    assert (result.level, result.primary, result.categories) == ("multi", "pooled_kappa", CODES)
    assert result.headline.estimate == pytest.approx((observed - chance) / (1 - chance))
    assert result.headline.ci[0] < result.headline.estimate < result.headline.ci[1]
    assert result["jaccard"].estimate == pytest.approx((1 / 2 + 1 + 1 / 2 + 1 + 1 + 1) / 6)
    assert result["percent_agreement"].estimate == pytest.approx(4 / 6)
    assert result.find("category_kappa", "cost").estimate == pytest.approx(
        (5 / 6 - 1 / 2) / (1 / 2)
    )
    assert result.find("specific_agreement", "cost").estimate == pytest.approx(2 * 3 / (3 + 4))
    assert [use.n_ratings for use in result.category_use] == [7, 3, 4]


def test_masi_alpha_from_its_definition():
    def distance(a, b):
        return 0 if a == b else 1 - len(a & b) / len(a | b) * (2 / 3 if a <= b or b <= a else 1 / 3)

    everything = ANA + BEN
    observed = np.mean([distance(a, b) for a, b in zip(ANA, BEN, strict=True)])
    expected = sum(distance(a, b) for a in everything for b in everything) / (12 * 11)

    found = irrflow.reliability({"Ana": ANA, "Ben": BEN}, "multi")["krippendorff_alpha_masi"]

    assert found.estimate == pytest.approx(1 - observed / expected)


def each_rating():
    return [
        (item, name, sorted(codes, reverse=True))
        for name, sets in (("Ana", ANA), ("Ben", BEN))
        for item, codes in enumerate(sets, 1)
    ]


LAYOUTS = {
    "delimited cells": ("item,coder,themes", [f"{i},{name},{'; '.join(codes)}" for i, name, codes in each_rating()], {"blank": "absent"}),
    "slots": ("item,coder,Code 1,Code 2", [f"{i},{name},{','.join([*codes, '', ''][:2])}" for i, name, codes in each_rating()], {"blank": "absent"}),
    "checkboxes": ("item,coder,theme___cost,theme___time,theme___trust", [f"{i},{name},{','.join(str(int(code in codes)) for code in CODES)}" for i, name, codes in each_rating()], {}),
    "a row per code": ("item,coder,theme", [f"{i},{name},{code}" for i, name, codes in each_rating() for code in codes or ["no code"]], {}),
    "a column per rater": ("item,Ana,Ben", [f'{i},"{", ".join(a)}","{", ".join(b)}"' for i, (a, b) in enumerate(zip(ANA, BEN, strict=True), 1)], {"blank": "absent", "separator": ",", "rater_columns": ["Ana", "Ben"]}),
}  # fmt: skip


@pytest.mark.parametrize(("header", "rows", "options"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_the_same_sets(tmp_path, header, rows, options):
    (tmp_path / "codes.csv").write_text("\n".join([header, *rows]) + "\n")

    assert ratings_of(read_files(tmp_path / "codes.csv", level="multi", **options)) == EXPECTED


def a_row_per_code(labels, more=""):
    """Two coders give each of 60 excerpts one to three of six codes, and mostly the same."""
    rng = np.random.default_rng(5)
    held = np.repeat(rng.random((60, 1, 6)) < 0.3, 2, axis=1) ^ (rng.random((60, 2, 6)) < 0.1)
    held[:, :, 0] |= ~held.any(axis=2)
    rows = [
        f"e{item},{('Ana', 'Ben')[coder]},{labels[code]}" + f",{rng.integers(3)}" * bool(more)
        for item, coder, code in np.argwhere(held)
    ]
    shares = held.mean(axis=0)
    by_chance = (shares[0] * (1 - shares[1]) + shares[1] * (1 - shares[0])).mean()
    kappa = 1 - (held[:, 0] != held[:, 1]).mean() / by_chance
    return "\n".join([f"excerpt,coder,code{more}", *rows]) + "\n", kappa


WORDS = ["care", "cost", "fun", "help", "risk", "time"]


@pytest.mark.parametrize("labels", [WORDS, range(1, 7)])
def test_a_row_per_code_needs_only_the_level(tmp_path, labels):
    text, kappa = a_row_per_code(labels)
    (tmp_path / "codes.csv").write_text(text)

    (variable,) = check(tmp_path / "codes.csv", "--level", "multi")["variables"]

    assert variable["estimates"][0]["estimate"] == pytest.approx(kappa)


@pytest.mark.parametrize("more", ["", ",sureness"])
def test_without_the_level_a_row_per_code_is_one_of_the_choices(tmp_path, more):
    text, kappa = a_row_per_code(WORDS, more)
    (tmp_path / "codes.csv").write_text(text)

    problem, *_ = check(tmp_path / "codes.csv")["problems"]
    (choice,) = (one for one in problem["choices"] if "several codes" in one["label"])
    (variable,) = check(tmp_path / "codes.csv", *choice["arguments"])["variables"]

    assert variable["estimates"][0]["estimate"] == pytest.approx(kappa)


def test_read_without_a_code_is_kept_apart_from_not_read(tmp_path):
    header, rows, _ = LAYOUTS["delimited cells"]
    (tmp_path / "codes.csv").write_text("\n".join([header, *rows]))

    with pytest.raises(irrflow.InputError, match="none applies or that it was not read"):
        read_files(tmp_path / "codes.csv", level="multi")
    assert ("4", "Ana") not in ratings_of(
        read_files(tmp_path / "codes.csv", level="multi", blank="missing")
    )


def test_commas_are_not_guessed_to_separate_codes(tmp_path):
    (tmp_path / "codes.csv").write_text('item,coder,theme\n1,Ana,"cost, time"\n1,Ben,cost\n')

    with pytest.raises(irrflow.InputError, match="--separator"):
        read_files(tmp_path / "codes.csv", level="multi")


def test_the_interval_of_pooled_kappa_covers_with_correlated_codes():
    # A coder either reads an item right on all codes or guesses all, so κ is 0.85² for each code.
    rng, prevalence = np.random.default_rng(3), np.array([0.5, 0.3, 0.1, 0.1])

    def covers():
        truth, *guesses = rng.random((3, 40, 4)) < prevalence
        coders = (np.where(rng.random((40, 1)) < 0.85, truth, guess) for guess in guesses)
        lower, upper = irrflow.reliability(
            {
                name: [set(np.flatnonzero(row).tolist()) for row in rows]
                for name, rows in zip("AB", coders, strict=True)
            },
            "multi",
        ).headline.ci
        return lower <= 0.85**2 <= upper

    assert np.mean([covers() for _ in range(250)]) >= 0.93


Q5 = {"sheets": ["Q5 (primary)", "Q5 (secondary)"], "blank": "missing", "duplicates": "last"}


@needs_shared
@pytest.mark.parametrize(
    ("files", "options", "n_items", "statistic", "figures"),
    [
        ("spreadsheet/multi-code-file*/*.csv", {}, 26, "category_kappa", {"does_not_eliminate_cheating": 0.838509, "technology_glitches": 1, "student_discomfort": 0.779661}),
        ("spreadsheet/multi-code-sheet*/*.xlsx", Q5, 22, "category_kappa", {"monitor_students": 0.816667, "restrict_activities": 0.770833}),
        ("label-studio/json*/*.json", {"variables": {"Category": {}}}, 35, "krippendorff_alpha_nominal", {"Suspect > Arrested": 0.837475, "Situation > Ambush": 0.720109}),
    ],
)  # fmt: skip
def test_real_exports(files, options, n_items, statistic, figures):
    ((ratings,),) = read_files(
        *sorted(EXPORTS.glob(files)), level="multi", **options
    ).readings.values()

    result = estimate_variable(ratings, Analysis())

    assert result.n_items == n_items
    assert {
        code: find(result, statistic, category=code).estimate for code in figures
    } == pytest.approx(figures, abs=1e-6)


@needs_shared
def test_a_second_coder_without_codes_gives_no_statistic():
    with pytest.raises(irrflow.InputError, match="two raters"):
        read_files(
            *EXPORTS.glob("spreadsheet/multi-code-sheet*/*.xlsx"),
            level="multi",
            **Q5 | {"sheets": ["Q3 (primary)", "Q3 (secondary)"]},
        )


def test_kappa_is_undefined_where_no_code_ever_applies(tmp_path):
    (tmp_path / "a.csv").write_text("id,R1,R2\n1,no code,no code\n2,no code,no code\n")

    shown = command("check", "a.csv", "--level", "multi", cwd=tmp_path).stdout

    assert "could not be estimated because only one category was used" in shown


def test_with_a_row_for_each_code_every_row_counts_as_used(tmp_path):
    rows = ["1,Ana,cost", "1,Ana,time", "1,Ben,cost", "2,Ana,time", "2,Ben,time", "2,Ben,cost"]
    (tmp_path / "r.csv").write_text("\n".join(["item,rater,code", *rows]))

    done = command("check", tmp_path / "r.csv", "--level", "multi", "--json")

    (source,) = json.loads(done.stdout)["sources"]
    assert (source["used"], source["rows"]) == (6, 7)  # the header is a row too
