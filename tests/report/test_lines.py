"""Rows that are set as lines must stand where WeasyPrint's own table layout puts their cells."""

import re

import pytest
from scenarios import SCENARIOS, printed
from weasyprint import HTML
from weasyprint.formatting_structure.boxes import TableBox, TextBox
from weasyprint.text.ffi import FROM_UNITS, ffi

from irrflow.model.locations import TEMPLATES

POINTS_PER_PIXEL = 0.75


def placed_words(html):
    """Return each word of the tables' bodies with its distance from the page's left edge."""
    html = html.replace('url("font:', f'url("{TEMPLATES.as_uri()}/fonts/')
    found = []
    for page in HTML(string=html).render().pages:
        tables = (box for box in page._page_box.descendants() if isinstance(box, TableBox))
        for group in (group for table in tables for group in table.children if not group.is_header):
            for box in group.descendants():
                if isinstance(box, TextBox):
                    found += words_of(box)
    return found


def words_of(box):
    box.pango_layout.reactivate(box.style)
    line, _ = box.pango_layout.get_first_line()
    starts, run = {}, line.runs[0]
    x = box.position_x
    while run != ffi.NULL:
        glyphs = run.data.glyphs
        for index in range(glyphs.num_glyphs):
            starts.setdefault(run.data.item.offset + glyphs.log_clusters[index], x)
            x += glyphs.glyphs[index].geometry.width * FROM_UNITS
        run = run.next
    return [
        (word[0], starts[len(box.text[: word.start()].encode())] * POINTS_PER_PIXEL)
        for word in re.finditer(r"\S+", box.text)
    ]


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name != "forty"])
def test_each_word_stands_within_a_pixel_of_its_place_in_a_cell(name, tmp_path):
    (tmp_path / "manuscript").mkdir()  # a lab's own styles turn the lines off
    as_lines, as_cells = printed(name), printed(name, tmp_path)
    assert 'class="lines"' in as_lines
    assert 'class="lines"' not in as_cells

    assert placed_words(as_lines) == [
        (word, pytest.approx(x, abs=POINTS_PER_PIXEL)) for word, x in placed_words(as_cells)
    ]
