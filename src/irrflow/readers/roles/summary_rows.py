"""Rows that sum up the others, and are no items."""

import re
from dataclasses import dataclass, field

import numpy as np

from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.evidence import FEWEST_ROWS
from irrflow.readers.roles.profile import HUGE

FOOTER_ROWS = 12
UNLABELLED_ROWS = 4
FEWEST_SUMMED = 3
MOST_COLUMNS = 30
MOST_SUBTOTALS = 200
# No one adds up a table this long by hand, and parsing all of it would be slow.
LONGEST_WITHOUT_LABEL = 20_000
# The chance that an item's ratings match a statistic, if its label is unlike the ids and if not.
COINCIDENCE_IF_APART, COINCIDENCE = 0.05, 0.001
SUMMARY = "a total or summary"
_MOMENTS = ("mean", "SD", "SD of a population", "variance")


def without_summaries(table: Table) -> Table:
    """Summaries mostly stand at the foot, but also after each block, or at the head."""
    if len(table) < 2:
        return table
    rows = _Rows(table)
    foot = range(max(len(table) - FOOTER_ROWS, 1), len(table))
    drop = np.zeros(len(table), bool)
    for index in sorted({*rows.subtotals(), *foot}):
        is_apart = rows.is_labelled_apart(index, slice(min(index, 50)))
        follows_one = is_apart and index in foot and drop[index - 1]
        drop[index] = follows_one or rows.is_summary(index, ~drop[:index], is_apart)
    for index in reversed(foot[:-1]):  # a row among summaries is one too
        drop[index] |= drop[index + 1] and rows.is_labelled_apart(index, slice(min(index, 50)))
    body = slice(FOOTER_ROWS // 2, 50)
    head = [
        i for i in range(body.start if len(table) > 20 else 0) if rows.is_labelled_apart(i, body)
    ]
    others = ~drop
    others[head] = False
    for index in head:
        drop[index] = rows.matches_a_statistic(index, np.flatnonzero(others), COINCIDENCE)
    return table.without(drop, SUMMARY)


def _shape(text: str) -> str:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", text))


def _is_figure(text: str) -> bool:
    is_formula = text.startswith(("#", "=", "-"))
    return is_formula or numerals.is_number(text) or vocabulary.is_summary(text)


@dataclass(eq=False)
class _Rows:
    table: Table
    _scores: dict[int, Floats] = field(default_factory=dict)
    _gaps: dict[int, Bools] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.labels = next(column for column in self.table.columns if column.filled.any())

    def subtotals(self) -> list[int]:
        """Return the rows whose label is a word such as Total."""
        if len(self.table) > LONGEST_WITHOUT_LABEL:
            return []
        found = self.labels.test(lambda text: text[:1].isalpha() and vocabulary.is_summary(text))
        return [index for index in np.flatnonzero(found)[:MOST_SUBTOTALS].tolist() if index]

    def is_labelled_apart(self, index: int, among: slice) -> bool:
        """Test for a first cell that is empty, or a word, where other rows have numbered ids."""
        own, usual = (
            self.labels.take(slice(index, index + 1)).cells()[0],
            self.labels.take(among).cells(),
        )
        if not own:
            return 5 * usual.count("") < len(usual) < 4 * len(set(usual))
        is_rare = 4 * list(map(_shape, usual)).count(_shape(own)) < len(usual)
        return is_rare and not numerals.is_number(own)

    def is_summary(self, index: int, kept: np.ndarray, is_apart: bool) -> bool:
        """``kept`` marks the rows above that are items."""
        row = self.table.row(index)
        position, label = next((position, text) for position, text in enumerate(row) if text)
        if label.startswith("```"):
            return True
        if is_apart or len(self.table) <= min(LONGEST_WITHOUT_LABEL, index + UNLABELLED_ROWS):
            bar = COINCIDENCE_IF_APART if is_apart else COINCIDENCE
            if any(
                self.matches_a_statistic(index, own, bar)
                for own in self._parts(row, kept, is_apart)
            ):
                return True
        rest = [(p, text) for p, text in enumerate(row) if text and p > position]
        if is_apart and rest and all(self._is_between_steps(index, p, kept) for p, _ in rest):
            return True  # such as a mean that was not brought up to date
        if is_apart and rest and all(self._counts_a_label(index, p, kept) for p, _ in rest):
            return True
        if not (vocabulary.is_summary(label) and all(_is_figure(text) for _, text in rest)):
            return False
        # "Average" can also be a rating, and "count" an item among other words.
        uses = [
            column.test(lambda text: len(text) < 40 and label_key(text) == label_key(label)).sum()
            for column in self.table.columns
        ]
        is_a_code = sum(uses) > (uses[position] if is_apart else 1)
        are_usual = bool(rest) and all(self.table.columns[p].counts[text] > 1 for p, text in rest)
        return not is_a_code and (is_apart or not are_usual)

    def _is_between_steps(self, index: int, position: int, kept: np.ndarray) -> bool:
        scores = self._scores_of(position)
        above = scores[:index][kept]
        return bool(
            scores[index] % 1 > 0 and (above % 1 == 0).sum() == np.isfinite(above).sum() > 19
        )

    def _counts_a_label(self, index: int, position: int, kept: np.ndarray) -> bool:
        """Test for a number under words, which says how often one of them stands above."""
        column, scores = self.table.columns[position], self._scores_of(position)
        times = column.take(np.flatnonzero(kept)).counts.values()
        return bool(np.isnan(scores[:index][kept]).all()) and scores[index] in times

    def _parts(self, row: list[str], kept: np.ndarray, is_apart: bool) -> list[Ints]:
        """Return the rows that may be summed: all above, the last block, or one rater's."""
        above = np.flatnonzero(kept)
        if not (is_apart and len(above)):
            return [above]
        block = above[above > np.flatnonzero(~kept[: above[-1]]).max(initial=-1)]
        alike = (
            above[column.test(text.__eq__)[above]]
            for column, text in zip(self.table.columns[:5], row, strict=False)
            if text and column is not self.labels and len(column.texts) < 200
        )
        return [above, block, *alike]

    def matches_a_statistic(self, index: int, others: Ints, bar: float) -> bool:
        """Test whether all of a row's numbers are one statistic of the others, beyond coincidence."""
        row = self.table.row(index)
        figures = [p for p, text in enumerate(row) if text and numerals.is_number(text)]
        if len(others) < FEWEST_SUMMED or sum(map(bool, row)) - len(figures) > 2:
            return False
        chances: dict[str, list[float]] = {}
        figures = figures[:MOST_COLUMNS]
        for at, position in enumerate(figures):
            if at > 1 and not chances:
                return False
            scores, rated = self._scores_of(position), self._rated(position, others)
            own, known = scores[index], scores[rated][~np.isnan(scores[rated])]
            places = len(re.split(r"[.,]", row[position] + ".")[1])
            tolerance = 0.5 * 10.0**-places + 1e-9
            n_near = int((abs(known - own) <= tolerance).sum())
            if places and not (known % 1).any():  # 3.00 is no rating among those typed as 3
                n_near = self.table.columns[position].counts[row[position]] - 1
            chance = (n_near + 0.3) / (len(others) + 1)
            if len(known) and own > known.max() + np.ptp(known) / 2:
                chance /= 100
            elif not places and bar == COINCIDENCE:
                chance = 1
            # Any item may match an order statistic that is a common score.
            in_order = bar == COINCIDENCE_IF_APART and n_near < 3
            # Whoever summed up may have counted missing codes.
            summed = [rated, others] if len(rated) < len(others) else [others]
            matched = {
                name
                for rows in summed
                for name, result in self._statistics_of(position, rows, in_order).items()
                if abs(result - own) <= tolerance
                # A mean of 3 may as well be a rating of 3, and then the other raters' are too.
                if places or name not in _MOMENTS or (result == own and not n_near)
            }
            for name in matched:
                chances.setdefault(name, []).append(chance)
        # A running number may go on into the summary's row.
        needed = len(figures) - (len(figures) > 2 and self.table.columns[figures[0]] is self.labels)
        return any(len(own) >= needed and np.prod(own) < bar for own in chances.values())

    def _rated(self, position: int, rows: Ints) -> Ints:
        """Return those of the rows that hold no missing code."""
        if position not in self._gaps:
            column = self.table.columns[position]
            gaps = self.table.gaps(column)
            self._gaps[position] = column.test(lambda text: label_key(text) in gaps)
        return rows[~self._gaps[position][rows]]

    def _statistics_of(self, position: int, rows: Ints, in_order: bool) -> dict[str, float]:
        scores = self._scores_of(position)[rows]
        known, n_filled = scores[~np.isnan(scores)], self.table.columns[position].filled[rows].sum()
        counts = {"count": float(n_filled), "rows": float(len(rows))}
        return counts | _moments(known) | (_order_statistics(known) if in_order else {})

    def _scores_of(self, position: int) -> Floats:
        if position not in self._scores:
            column = self.table.columns[position]
            numbers = np.array(numerals.parse(column.trimmed.tolist())[0], float)
            self._scores[position] = numbers.clip(-HUGE, HUGE)[column.codes]
        return self._scores[position]


def _moments(values: Floats) -> dict[str, float]:
    if len(values) < FEWEST_SUMMED:
        return {}
    return {
        "sum": values.sum(),
        "mean": values.mean(),
        "SD": values.std(ddof=1),
        "SD of a population": values.std(),
        "variance": values.var(ddof=1),
    }


def _order_statistics(values: Floats) -> dict[str, float]:
    if len(values) < FEWEST_ROWS:
        return {}
    low, median, high = np.quantile(values, [0, 0.5, 1])
    return {"lowest": low, "median": median, "highest": high, "range": high - low}
