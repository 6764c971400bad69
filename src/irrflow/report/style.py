"""How the two styles write numbers: APA 7, and AMA 11 for medical journals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from markupsafe import Markup, escape

from irrflow.model.estimate import Estimate
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import english
from irrflow.report.text import DASH, Text, joined, rich

_BARE_POINT = re.compile(r"(?<!\d)\.(?=\d)")
_ICC_FORM = re.compile(r"ICC\((.*?)\)")


@cache
def symbol(statistic: str) -> Markup:
    about = STATISTICS[statistic]
    letter = Markup(about.symbol.replace(",k)", ",<i>k</i>)"))
    if re.fullmatch("[A-Za-z]", letter):
        letter = rich("<i>{}</i>", letter)
    return rich("{}<sub>{}</sub>", letter, about.subscript) if about.subscript else letter


def confidence_label(estimate: Estimate) -> str:
    return f"{numbers.plain(100 * estimate.confidence)}% CI"


@dataclass(frozen=True, slots=True)
class Style:
    """Digits come from ``notation.numbers``, so both styles round alike."""

    name: str

    @property
    def is_ama(self) -> bool:
        return self.name == "ama"

    def numeral(self, count: int) -> str:
        return f"{count:,}" if self.is_ama else english.numeral(count)

    def numeral_range(self, *counts: int) -> str:
        """Both ends take the same form: "two to five", but "2 to 14"."""
        fewest, most = min(counts), max(counts)
        if fewest == most:
            return self.numeral(most)
        low = self.numeral(fewest) if most < 10 else f"{fewest:,}"
        return f"{low} {'or' if most == fewest + 1 else 'to'} {self.numeral(most)}"

    def _zeroed(self, digits: str) -> str:
        return _BARE_POINT.sub("0.", digits) if self.is_ama else digits

    def coefficient(self, value: float, places: int = 2) -> str:
        return self._zeroed(numbers.coefficient(value, places))

    def against(self, value: float, standard: float | None) -> str:
        return self._zeroed(numbers.against(value, standard))

    def mark(self, standard: float) -> str:
        return self._zeroed(numbers.mark(standard))

    def cells(
        self, estimate: Estimate | None, standard: float | None = None, limits: str = "ci"
    ) -> tuple[str, str]:
        """Return the value and its interval, as a table shows them."""
        if estimate is None or estimate.estimate is None:
            return DASH, DASH
        value, interval = numbers.shown(
            estimate.statistic, estimate.estimate, getattr(estimate, limits), standard
        )
        if self.is_ama:
            interval = interval.strip("[]").replace(", ", " to ")
        return self._zeroed(value), self._zeroed(interval) or DASH

    def labelled(self, estimate: Estimate, standard: float | None = None) -> Markup:
        """Return κ = .68."""
        value, sign = self.cells(estimate, standard)[0], symbol(estimate.statistic)
        return sign + f" = {value}" if sign else escape(value)

    def labelled_cells(
        self, estimate: Estimate | None, standard: float | None = None
    ) -> tuple[Text, str]:
        """Return κ = .68 and its interval, for a column that holds several statistics."""
        if estimate is None or estimate.estimate is None:
            return DASH, DASH
        return self.labelled(estimate, standard), self.cells(estimate, standard)[1]

    def ranges(self, estimates: Iterable[Estimate | None]) -> list[tuple[Markup, str, str]]:
        """Return each symbol with the lowest and the highest of its defined values."""
        values: dict[Markup, list[float]] = {}
        for one in estimates:
            if one and one.estimate is not None:
                values.setdefault(symbol(one.statistic), []).append(one.estimate)
        return [
            (sign, self.against(min(own), None), self.against(max(own), None))
            for sign, own in values.items()
        ]

    def statistics(
        self, estimate: Estimate, standard: float | None = None, *, with_p: bool = False
    ) -> Markup:
        """Return κ = .68, 95% CI [.42, .86], or κ = 0.68; 95% CI, 0.42-0.86."""
        interval = self.cells(estimate, standard)[1]
        parts: list[Text] = [self.labelled(estimate, standard)]
        if interval != DASH:
            if numbers.MINUS not in interval:
                interval = interval.replace(" to ", "-")
            parts.append(f"{confidence_label(estimate)}{',' * self.is_ama} {interval}")
        if with_p and estimate.p is not None:
            parts.append(self.p_clause(estimate.p))
        return self.joined(*parts)

    def in_text(self, estimate: Estimate, standard: float | None = None) -> Markup:
        """As a part of the sentence, where AMA has κ = 0.68 (95% CI, 0.42-0.86)."""
        whole = self.statistics(estimate, standard)
        value, _, interval = whole.partition("; ")
        return value + self.set_off(interval) if interval else whole

    def joined(self, *statistics: Text) -> Markup:
        return joined(statistics, "; " if self.is_ama else ", ")

    def set_off(self, statistics: Text) -> Markup:
        if not self.is_ama:
            return rich(", {}", statistics)
        return rich(" ({})", Markup(_ICC_FORM.sub(r"ICC[\1]", str(escape(statistics)))))

    def f_test(self, f: float, df: tuple[float, float], p: float) -> Markup:
        form = "<i>F</i><sub>{:.0f},{:.0f}</sub>" if self.is_ama else "<i>F</i>({:.0f}, {:.0f})"
        return self.joined(rich(form + " = {}", *df, numbers.number(f)), self.p_clause(p))

    @property
    def p(self) -> Markup:
        return Markup("<i>P</i>" if self.is_ama else "<i>p</i>")

    @property
    def p_head(self) -> Markup:
        return self.p + " value" * self.is_ama

    def p_cell(self, p: float | None) -> str:
        """AMA gives two decimals, but three below .01 and where two would hide significance."""
        if p is None:
            return DASH
        if not self.is_ama or p < 0.01 or 0.045 <= p < 0.05:
            return numbers.p_value(p)
        return "> .99" if p > 0.99 else numbers.coefficient(p)

    def p_clause(self, p: float) -> Markup:
        text = self.p_cell(p)
        return rich("{} {}", self.p, text if text[0] in "<>" else f"= {text}")


APA = Style("apa")
