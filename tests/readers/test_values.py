"""What the text of a cell comes to mean."""

import pytest
from support import ratings_of


def bens(intake):
    return [value for (_, rater), value in ratings_of(intake).items() if rater == "Ben"]


def table(*cells):
    """Two raters who type the same."""
    return "id;Ana;Ben|" + "|".join(f"i{row};{cell};{cell}" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["Yes", "yes ", "Yes", "no"], {}, ["Yes", "Yes", "Yes", "no"]),
        (["1", "1.0", "2"], {}, ["1", "1", "2"]),
        (["1.1", "1.10"], {}, ["1.1", "1.10"]),
        (["a", "A"], {"categories": ["a", "A"]}, ["a", "A"]),
        (["None", "NA", "Mild"], {}, ["None", "Mild"]),
        (["NA", "EU"], {"categories": ["EU", "NA"]}, ["NA", "EU"]),
        (["1", "99", "99.0", "-1", "2"], {"missing": ["99", "-1"]}, ["1", "2"]),
        (["a", "skip (late)", "b"], {"missing": "skip*"}, ["a", "b"]),
        (["yes", "maybe", "no"], {"recode": {"maybe": "yes"}}, ["yes", "yes", "no"]),
        (["A", "1", "2"], {"recode": {"A": "A", "*": "other"}}, ["A", "other", "other"]),
        (["x", "", "X", "x"], {"blank": "absent"}, ["x", "absent", "x", "x"]),
        (["x", "", "x"], {"categories": ["", "x"]}, ["x", "absent", "x"]),
        (["x", "", "x"], {"blank": "missing"}, ["x", "x"]),
        (["1,5", "2,25", "1.234,5"], {}, [1.5, 2.25, 1234.5]),
        (["1.5", "1,234.5", "−2"], {}, [1.5, 1234.5, -2]),
        (["1,234", "2,5", "3"], {}, [1.234, 2.5, 3]),
        (["1,234", "900", "3"], {"level": "ratio", "decimal": "point"}, [1234, 900, 3]),
        (["10%", "12.5 %", "80%"], {}, [10, 12.5, 80]),
        (["1", "2", "3", "99"], {"level": "interval", "range": (0, 100)}, [1, 2, 3, 99]),
        (["mild", "mild", "mild", "wild"], {"as_typed": True}, ["mild", "mild", "mild", "wild"]),
    ],
)
def test_cells_are_read_as_meant(read_text, cells, options, expected):
    assert bens(read_text(table(*cells), **options)) == expected


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["low", "mid", "high"], ["nominal"]),
        (["0", "1", "1"], ["nominal"]),
        (["1.5", "2", "3"], ["interval"]),
        (["1", "3", "2"], ["nominal", "ordinal", "interval"]),
    ],
)
def test_only_whole_numbers_leave_the_level_open(read_text, cells, levels):
    assert [ratings.level for ratings in read_text(table(*cells)).readings["rating"]] == levels


def test_an_ordinal_scale_keeps_its_unused_steps(read_text):
    (ratings,) = read_text(table("1", "5", "2"), level="ordinal").settled()

    assert ratings.categories == ("1", "2", "3", "4", "5")


@pytest.mark.parametrize(("policy", "kept"), [("first", "a"), ("last", "b")])
def test_the_stated_repeat_counts(read_text, policy, kept):
    intake = read_text("item,coder,v|1,Ana,a|1,Ben,a|1,Ben,b|2,Ana,b|2,Ben,b", duplicates=policy)

    assert bens(intake) == [kept, "b"]


def test_cleaning_is_counted(read_text):
    (ratings,) = read_text(
        "item,coder,v|1,Ana,yes|1,Ben,YES|2,Ana,yes|2,Ben,99|3,ana,no|3,Ben,no|3,Ben,no",
        missing="99",
    ).settled()

    assert {note.text: note.count for note in ratings.notes} == {
        "spelling unified": 1,
        '"99" read as missing': 1,
        "identical repeats counted once": 1,
        "raters' names unified": 1,
    }


def test_filters_combine_and_a_variable_can_have_its_own(read_text):
    intake = read_text(
        "id,wave,site,Ana,Ben|1,1,N,a,a|2,2,N,b,b|3,2,S,c,c|4,2,W,d,d",
        where={"wave": "2"},
        variables={"tone": {"exclude": {"site": "s"}}},
    )

    assert bens(intake) == ["b", "d"]


def test_loose_ids_join_spellings_of_an_item(read_text):
    intake = read_text({"a.csv": "id,v|P01,x|P02,y", "b.csv": "id,v|p-2,y|p1,y"}, loose_ids=True)

    assert sorted(ratings_of(intake).items()) == [
        (("P01", "a"), "x"),
        (("P01", "b"), "y"),
        (("P02", "a"), "y"),
        (("P02", "b"), "y"),
    ]
