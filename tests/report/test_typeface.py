"""The table of letter widths is that of the shipped fonts. Run this file to write it afresh."""

import json

from fontTools.ttLib import TTFont

from irrflow.locations import TEMPLATES
from irrflow.report import typeface


def widths_in_the_fonts():
    faces = {"LiberationSerif-Regular": {}, "LiberationSans-Regular": {}}
    for face, by_width in faces.items():
        with TTFont(TEMPLATES / f"fonts/{face}.ttf") as font:
            assert font["head"].unitsPerEm == typeface.UNITS_PER_EM
            for point, glyph in sorted(font.getBestCmap().items()):
                width = str(font["hmtx"][glyph][0])
                by_width[width] = by_width.get(width, "") + chr(point)
    return faces


def test_the_widths_are_those_of_the_fonts():
    assert json.loads(typeface.WIDTHS.read_bytes()) == widths_in_the_fonts()


if __name__ == "__main__":
    typeface.WIDTHS.write_text(json.dumps(widths_in_the_fonts()) + "\n")
