"""The one home of APA number style, so that no number is rounded in two ways."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

from irrflow.notation.statistics import STATISTICS

# Floating-point residue must never decide a pass mark or a rounding.
TOLERANCE = 1e-9
MINUS = "−"
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def meets(value: float, standard: float) -> bool:
    return value >= standard - TOLERANCE


def rounded(value: float, places: int = 2) -> Decimal:
    """Round halves away from zero, as people and SPSS do."""
    return _WIDE.quantize(Decimal(f"{value:.12g}"), Decimal(1).scaleb(-places))


def number(value: float, places: int = 2) -> str:
    """Format a quantity that can exceed 1, so it keeps its leading zero."""
    shown = rounded(value, places)
    return f"{MINUS if shown < 0 else ''}{abs(shown):,f}"


def coefficient(value: float, places: int = 2) -> str:
    text = number(value, places)
    return text.replace("0.", ".", 1) if text.lstrip(MINUS).startswith("0.") else text


def places_for(value: float, standard: float | None = None) -> int:
    """Return two decimals, or more where two would hide a miss, a pass or an imperfection."""
    marks = (1.0,) if standard is None else (1.0, standard)
    for places in (2, 3, 4):
        if all(meets(float(rounded(value, places)), mark) == meets(value, mark) for mark in marks):
            return places
    return 5


def against(value: float, standard: float | None) -> str:
    return coefficient(value, places_for(value, standard))


def mark(standard: float) -> str:
    """Format a standard in full: .60, .667."""
    return coefficient(standard, max(2, len(f"{standard:.5f}".rstrip("0").split(".")[1])))


def percent(share: float, sign: str = "%") -> str:
    """Format whole percentages, but never round to 0% or 100% what is neither."""
    for places in (0, 1, 2):
        if 0 < rounded(100 * share, places) < 100 or min(share, 1 - share) < TOLERANCE:
            break
    return number(100 * share, places) + sign


def shown(
    statistic: str, value: float, limits: tuple[float, float] | None, standard: float | None = None
) -> tuple[str, str]:
    """Format any statistic and its interval; an estimate never prints outside its limits."""
    places = places_for(value, standard)
    style: Callable[[float], str] = partial(coefficient, places=places)
    if STATISTICS[statistic].family == "share":
        style = percent
    elif not STATISTICS[statistic].bounded:
        style = partial(number, places=2)
    return style(value), f"[{style(limits[0])}, {style(limits[1])}]" if limits else ""


def p_value(p: float) -> str:
    if p < 0.001:
        return "< .001"
    return "> .999" if p > 0.999 else coefficient(p, 3)


def plain(value: float) -> str:
    """Format a score as it would be typed."""
    return f"{value:.12g}"


def score_places(sd: float | None) -> int:
    """Return enough decimals to show two figures of the scores' spread, and at least two."""
    return max(2, 1 - Decimal(sd).adjusted()) if sd else 2


def agreeing(count: int, singular: str, plural: str) -> str:
    """Return the form of a verb or pronoun that goes with a count."""
    return singular if count == 1 else plural


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {agreeing(count, singular, plural or singular + 's')}"
