"""How wide a text is in the shipped fonts, whose widths are those of Times New Roman and Arial."""

import json
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

# The fonts' characters by their width, which is read in a twentieth of the fonts' own time.
WIDTHS = Path(__file__).with_name("letter_widths.json")
UNITS_PER_EM = 2048
_SLACK = 0.09


@cache
def _widths(face: str) -> dict[str, float]:
    by_width = json.loads(WIDTHS.read_bytes())[face]
    return {one: int(width) / UNITS_PER_EM for width, alike in by_width.items() for one in alike}


def _guessed(character: str) -> float:
    """The machine's fonts supply other scripts, so these err on the wide side."""
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    return 0.65 if unicodedata.bidirectional(character) in ("R", "AL") else 1


@lru_cache(maxsize=10_000)
def sans_ems(text: str) -> float:
    """Leave room for the wider font, such as DejaVu Sans, of a machine that has no Arial."""
    known = _widths("LiberationSans-Regular")
    return sum(known[one] + _SLACK if one in known else _guessed(one) for one in text)


@lru_cache(maxsize=10_000)
def ems(text: str) -> float:
    known = _widths("LiberationSerif-Regular")
    return sum(known.get(one) or _guessed(one) for one in text)
