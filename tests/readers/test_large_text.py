"""Large text goes through Arrow, and must be read as the csv module reads it."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from irrflow.model.errors import InputError
from irrflow.readers.containers import bulk, text
from irrflow.readers.options import Reading
from irrflow.readers.read import read
from irrflow.readers.table import Origin

ORIGIN = Origin(Path("r.csv"), "r.csv")
ALPHABETS = st.shared(st.sampled_from(['ab,;"\n\ré', 'a ,"', "ab "]))
CELLS = ALPHABETS.flatmap(lambda alphabet: st.text(alphabet, max_size=4))


def cells_of(content, *, in_bulk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BULK_CHARACTERS", 0 if in_bulk else 10**9)
        patch.setattr(text, "ROWS_SAMPLED", 3)
        patch.setattr(bulk, "_BLOCK_BYTES", 64)
        try:
            grid = text.read_delimited(ORIGIN, content)
        except InputError as error:
            return str(error)
    rows = list(
        zip(*([one.texts[code] for code in one.codes] for one in grid.columns), strict=True)
    )
    return rows, [length for length, row in zip(grid.lengths, rows, strict=False) if any(row)]


@settings(max_examples=300)
@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=4, max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.tuples(st.integers(0, 200), st.sampled_from('",\n\r')), max_size=2),
)
def test_whole_and_damaged_text_gives_the_same_cells_or_the_same_error(rows, ending, damage):
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator=ending).writerows([["item", "x", "y"], *rows])
    content = buffer.getvalue()
    for place, character in damage:
        content = content[:place] + character + content[place:]

    assert cells_of(content, in_bulk=True) == cells_of(content, in_bulk=False)


def large(*odd_rows):
    rows = [f'{item},r{item % 3},"yes, {item % 2}"' for item in range(70_000)]
    rows[50_000:50_000] = odd_rows
    return "\r\n".join(["Export of 3 May", "", "item,rater,code", *rows, ""])


def test_a_title_and_an_empty_row_do_not_cost_a_large_file_its_speed(monkeypatch):
    monkeypatch.delattr(text, "columns_of")

    grid = text.read_delimited(ORIGIN, large(""))

    assert grid.lengths[:4].tolist() == [1, 0, 3, 3]
    assert [one.texts[one.codes[-1]] for one in grid.columns] == ["69999", "r0", "yes, 1"]
    assert len(grid.lengths) == 3 + 70_000 + 1


def test_two_stray_quotation_marks_cannot_swallow_the_rows_between_them():
    with pytest.raises(InputError, match="row 50004: A quotation mark"):
        text.read_delimited(ORIGIN, large('a,r1,"yes', "b,r1,no", 'c,r1,"no'))


def test_files_joined_with_their_byte_order_marks_repeat_their_header(tmp_path):
    (tmp_path / "both.csv").write_bytes(
        "".join(f"\ufeffitem,Ana,Ben\n{n},x,x\n{n + 1},y,x\n" for n in (1, 3)).encode()
    )

    (ratings,) = read({"both.csv": tmp_path / "both.csv"}, Reading()).settled()

    assert (list(ratings.items), ratings.categories) == (["1", "2", "3", "4"], ("x", "y"))
