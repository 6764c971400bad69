"""Ratings that were given to settle a dispute, and the names by which settings mean a rater."""

import pytest
from commands import command
from lab import YES_NO, Lab
from model_studies import words

from irrflow import InputError

# Of 60 clips, Ana and Ben dispute v on 10 and w on 10 others. Cy fills in both for those 20.
ANA = [(n, "yes" if n % 2 else "no", "yes" if n % 3 else "no") for n in range(60)]
OTHER = {"yes": "no", "no": "yes"}
BEN = [(n, OTHER[v] if n < 10 else v, OTHER[w] if 10 <= n < 20 else w) for n, v, w in ANA]
CY = [(0, "no", "yes"), *((ANA if n % 2 else BEN)[n] for n in range(1, 20))]


def study(folder, third="Cyrus", rows=CY, **settings):
    lab = Lab(folder, variables={"v": YES_NO, "w": YES_NO}, **settings)
    for name, own in {"Ana": ANA, "Ben": BEN, third: rows}.items():
        if own:
            lab.write(f"data/{name}.csv", "clip,v,w", own)
    return lab


def n_independent(lab):
    return len(lab.intake().settled()[0].independent().value)


def test_one_who_fills_in_the_whole_row_of_each_disputed_item_draws_a_question(tmp_path):
    with pytest.raises(InputError, match="only on items where they disagree"):
        study(tmp_path).intake()


def test_one_who_rates_a_part_of_the_items_whatever_the_others_said_does_not(tmp_path):
    rows = [(n, OTHER[v] if n % 4 == 0 else v, w) for n, v, w in ANA[::3]]

    assert n_independent(study(tmp_path, rows=rows)) == 140


@pytest.mark.parametrize("name", ["CM", "cm", "Cyrus"])
def test_an_adjudicator_is_known_by_the_name_before_or_after_renaming(tmp_path, name):
    lab = study(tmp_path, "CM", rater_names={"CM": "Cyrus"}, consensus={"adjudicator": name})

    settled, ratings = lab.settle(), lab.intake().settled()[0]

    assert (n_independent(lab), settled.settlement.n_by_rule) == (120, {"adjudicator": 20})
    assert [note.count for note in ratings.notes if "adjudicator" in note.text] == [20]
    assert (ratings.findings, settled.warnings) == ((), [])


def test_so_are_a_primary_coder_and_a_rater_who_is_kept(tmp_path):
    names = {"Ben": "Benedict", "Cyrus": "Cy"}
    lab = study(tmp_path, rater_names=names, keep_raters=["Cyrus"], consensus={"primary": "Ben"})

    lab.settle()

    assert (n_independent(lab), lab.final("v")["1"]) == (140, ("no", "primary coder"))


def test_a_misspelt_adjudicator_does_not_pass_for_a_coder(tmp_path):
    lab = study(tmp_path, rows=[*CY, *ANA[20:23]], consensus={"adjudicator": "Cirus"})

    with pytest.raises(InputError, match='Did you mean "Cyrus"'):
        lab.intake()


def test_an_adjudicator_may_have_yet_to_begin(tmp_path):
    lab = study(tmp_path, rows=[], consensus={"adjudicator": "Anna"})

    (warning,) = lab.settle().warnings

    assert warning.startswith('The adjudicator, "Anna", has no ratings')


@pytest.mark.slow
@pytest.mark.parametrize(("name", "is_coder"), [("Cyrus", False), ("Ana", True)])
def test_the_method_says_whether_the_adjudicator_was_a_coder(tmp_path, name, is_coder):
    study(tmp_path, rows=[] if is_coder else CY, consensus={"adjudicator": name})

    command("run", cwd=tmp_path)

    text = words((tmp_path / "results/manuscript.html").read_text("utf-8"))
    assert "settled by an adjudicator" in text
    assert ("adjudicator who was also one of the coders" in text) == is_coder


def test_a_standard_is_no_coder_for_having_a_new_name(tmp_path):
    rows = [(n, OTHER[v] if n % 7 == 0 else v, w) for n, v, w in ANA]
    lab = study(tmp_path, "Gold", rows, rater_names={"Gold": "Panel"})

    with pytest.raises(InputError, match='"Panel" is "Gold" in the files'):
        lab.intake()
    lab.set(reference="Panel")
    assert n_independent(lab) == 120
