"""Bad input is refused with its place, its cause and its mend."""

from pathlib import Path

import pytest

from irrflow.settings.options import arguments

LONG = "item,coder,tone|1,Ana,calm|1,Ben,calm|2,Ana,tense|2,Ben,calm"
WIDE = "id,Ana,Ben|1,a,a|2,b,b|3,a,b"
SLOTS = "id,Code 1,Code 2,Code 3|1,a,b,c|2,b,a,|3,c,,|4,a,,"

# (tables, options, rows, what the message must say)
CASES = {
    "a missing column": (LONG, {"item": "itme"}, (1,), ['no column "itme"', 'mean "item"']),
    "an unknown label": (
        LONG.replace("2,Ben,calm", "2,Ben,clam"),
        {"categories": ["calm", "tense"]},
        (5,),
        ['"clam" is not in the codebook', 'Change it to "calm"'],
    ),
    "a slip without a codebook": (
        "id,A,B|1,neutral,nuetral|2,glad,glad|3,neutral,neutral",
        {},
        (2,),
        ['slip for "neutral"', "--recode"],
    ),
    "a repeated rating": (LONG + "|1,Ana,tense", {}, (2, 6), ["more than once", "--duplicates"]),
    "one rater": ("item,coder,tone|1,Ana,a|2,Ana,b", {}, (), ['only one: "Ana"']),
    "one column of ratings": ("item,tone|1,a|2,b", {}, (), ["two raters", "--rater-column"]),
    "no shared items": (
        {"a.csv": "id,v|1,a|2,b", "b.csv": "id,v|3,a|4,b"},
        {},
        (),
        ["share no items", "--item"],
    ),
    "an empty file": ("", {}, (), ["empty"]),
    "only a header": ("item,coder,tone", {}, (), ["no rows of ratings"]),
    "an id spelt in two ways": (
        {"a.csv": "id,v|P01,a|P02,b", "b.csv": "id,v|p1,a|P02,b"},
        {},
        (2,),
        ['"P01"', '"p1"', "--loose-ids"],
    ),
    "a rater spelt in two ways": (
        LONG + "|3,Ana,calm|3,Ben.,calm",
        {},
        (7,),
        ['may be "Ben"', "--rater-name"],
    ),
    "an id that one coder's file lacks": (
        {"a.csv": "id,v|1,a|2,b", "b.csv": "v|b|a"},
        {},
        (1,),
        ['no column "id"'],
    ),
    "files of different lengths without ids": (
        {"a.csv": "v|a|b|a", "b.csv": "v|a|b"},
        {"rater_from": "file"},
        (),
        ["do not line up"],
    ),
    "a rating without an item": (LONG + "|,Ana,calm", {}, (6,), ["no item"]),
    "an undeclared missing code": ("id,A,B|a,1,1|b,2,99|c,3,3", {}, (3,), ["--missing 99"]),
    "a word in the first row of scores": (
        "id,A,B|pilot,unclear,1.5|b,2.5,2|c,3,3",
        {},
        (2,),
        ['"unclear" is not a number'],
    ),
    "an unclear comma": ('id,A,B|a,"1,234",900|b,5,7', {"level": "ratio"}, (2,), ["--decimal"]),
    "percentages beside shares": (
        "id,A,B|a,0.1,10%|b,0.5,0.55|c,0.3,0.3",
        {},
        (2,),
        ["percent sign"],
    ),
    "an unquoted decimal comma": ("id,A,B|a,1,1|b,2,5,2|c,3,3", {}, (3,), ["more cells"]),
    "an unclosed quotation mark": ('id,A,B|a,1,1|b,"2,2|c,3,3', {}, (3,), ["quotation mark"]),
    "a spreadsheet error": (WIDE + "|4,a,#REF!", {}, (5,), ["#REF!"]),
    "a filter that no row passes": (LONG, {"where": {"coder": "Anna"}}, (), ['No row has "Anna"']),
    "ordinal words without an order": (LONG, {"level": "ordinal"}, (), ["--category"]),
    "x marks": ("id,A,B|1,x,x|2,,x|3,x,", {}, (), ["--blank absent"]),
    "x marks under a codebook": (
        "id,A,B|1,x,x|2,,x|3,x,",
        {"categories": ["no", "x"]},
        (),
        ["--blank absent"],
    ),
    "variables or batches": (
        {"a.csv": WIDE.replace("Ana,Ben", "R1,R2"), "b.csv": WIDE.replace("Ana,Ben", "R1,R2")},
        {"occasion_order": ["a", "b"]},
        (),
        ["--variable-from file", "--occasion-from file"],
    ),
    "a header or a first row": ("1,2,3|1,1,2|3,3,3", {}, (1,), ["--header 0"]),
    "a header or a rare code": ("odd,odd|a,a|b,a", {}, (1,), ["--header 0"]),
    "a column that may be a lenient rater": (
        "id,Ana,Ben,Cy|a,1.5,1,51|b,4,4.5,54|c,9,8,59|d,2,3,52|e,6,6,57",
        {},
        (),
        ['"Cy" resembles'],
    ),
    "two sets of columns": (
        "id,Ana,Ben,Cy,Di|1,a,a,x,x|2,b,b,y,x",
        {},
        (),
        ["Several sets", "--rater-column Cy --rater-column Di"],
    ),
    "a second session": (
        "id,session,coder,v|1,1,A,a|1,1,B,a|1,2,A,b|1,2,B,a|2,1,A,a|2,1,B,b",
        {},
        (),
        ["--occasion session", "--item session", "--where session=1"],
    ),
    "several codes for an item": ({"a.csv": SLOTS, "b.csv": SLOTS}, {}, (), ["several codes"]),
    "an item in two clusters": (
        "item,child,coder,v|1,c1,A,a|1,c2,B,a",
        {"item": "item", "cluster": "child"},
        (2,),
        ["two clusters"],
    ),
}


@pytest.mark.parametrize(("tables", "options", "rows", "phrases"), CASES.values(), ids=CASES)
def test_refusal_says_where_why_and_what_to_do(refusal, tables, options, rows, phrases):
    (problem,) = refusal(tables, **options).problems

    assert Path(problem.file).suffix == ".csv"
    assert problem.rows == rows
    said = " ".join([str(problem), *(" ".join(arguments(one)) for one in problem.choices)])
    assert [phrase for phrase in phrases if phrase not in said] == []


def test_all_problems_are_listed_at_once(refusal):
    error = refusal(
        "item,coder,tone,size|1,Ana,calm,1|1,Ana,tense,1|1,Ben,clam,2|2,Ana,calm,big|2,,calm,2",
        variables={
            "tone": {"categories": ["calm", "tense"]},
            "size": {"level": "interval"},
            "topic": {},
        },
    )

    assert {(problem.rows, problem.column) for problem in error.problems} == {
        ((1,), None),
        ((2, 3), "tone"),
        ((4,), "tone"),
        ((5,), "size"),
        ((6,), "coder"),
    }


def test_every_file_that_cannot_be_read_is_named(refusal):
    error = refusal({"a.csv": "", "b.xlsx": "not a workbook", "c.csv": WIDE})

    assert [Path(problem.file).name for problem in error.problems] == ["a.csv", "b.xlsx"]


@pytest.mark.parametrize(
    "case", ["x marks", "variables or batches", "two sets of columns", "a second session"]
)
def test_each_choice_that_is_offered_settles_the_question(refusal, read_text, case):
    tables, options, _, _ = CASES[case]
    (problem,) = refusal(tables, **options).problems

    assert problem.choices
    for choice in problem.choices:
        assert read_text(tables, **options, **choice.settings).readings
