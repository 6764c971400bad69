"""What the contents of a column say about its role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from irrflow.model.ratings import Floats, Ints
from irrflow.readers.formats import limits, numerals
from irrflow.readers.formats.labels import MISSING, label_key
from irrflow.readers.formats.table import Column
from irrflow.readers.roles import vocabulary

ROWS_COMPARED = 2000
HUGE = 1e100  # can still be squared
_DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\d{1,2}:\d\d.*[^\d.,:]|[A-Z][a-z]{2} [A-Z][a-z]{2} \d"
)
_DURATION = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:\.\d+)?)")
_LIST = re.compile(r"[\[({](.*)[\])}]")
FEW_CODES = 7


def spread(rows: Ints, most: int) -> Ints:
    """Sample evenly, since a table may be sorted by the ratings."""
    return rows[:: max(-(-len(rows) // most), 1)]


def _or_seconds(text: str, number: float | None) -> float | None:
    if number is None and (parts := _DURATION.fullmatch(text)):
        return 3600 * int(parts[1] or 0) + 60 * int(parts[2]) + float(parts[3])
    return number


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    column: Column
    gaps: frozenset[str] = MISSING

    @cached_property
    def _texts(self) -> list[str]:
        texts = islice(self.column.counts, ROWS_COMPARED)
        key = str.casefold if self.gaps == MISSING else label_key  # which is slower
        return [text for text in texts if key(text) not in self.gaps]

    @cached_property
    def labels(self) -> set[str]:
        """A list such as ``['a', 'b']`` gives its parts."""
        if not self._holds_lists:
            return set(map(label_key, self._texts))
        parts = (part for text in self._texts for part in text[1:-1].split(","))
        return {label_key(part.strip(" '\"")) for part in parts}

    @cached_property
    def _holds_lists(self) -> bool:
        return all(map(_LIST.fullmatch, self._texts))

    @cached_property
    def _numbers(self) -> dict[str, float]:
        numbers, _ = numerals.parse(self._texts)
        values = map(_or_seconds, self._texts, numbers)
        return {
            text: min(max(value, -HUGE), HUGE)
            for text, value in zip(self._texts, values, strict=True)
            if value is not None
        }

    @cached_property
    def is_numeric(self) -> bool:
        counts = self.column.counts
        return 2 * sum(counts[text] for text in self._numbers) > sum(
            counts[text] for text in self._texts
        )

    @cached_property
    def is_unique(self) -> bool:
        return len(self.column.counts) == self.column.filled.sum() > 1

    @cached_property
    def is_counter(self) -> bool:
        """Whether the column numbers its rows, as an id without a telling name does."""
        if not self.is_unique:
            return False
        values = np.array(list(self._numbers.values()))
        if len(values) < 4 or (values % 1).any():
            return False
        in_order = (text for text in self.column.cells(ROWS_COMPARED) if text in self._numbers)
        steps = np.diff([self._numbers[text] for text in in_order])
        return bool(len(steps) and (steps > 0).all() and np.median(steps) == 1)

    @cached_property
    def unfit(self) -> str | None:
        """The reason why this cannot be a column of ratings."""
        texts, filled = self._texts, int(self.column.filled.sum())
        if not texts:
            return "empty"
        if 2 * sum(bool(_DATE.match(text)) for text in texts) > len(texts):
            return "dates or times"
        is_coded = 1 < len(texts) <= FEW_CODES and filled > max(0.8 * len(self.column.codes), 19)
        if vocabulary.is_remark(self.name) and not is_coded:
            return "free text"
        if self.is_numeric:
            return "dates or times" if self._tells_when else None
        if self._holds_lists and len(self.labels) < 100:
            return None
        if len(self.column.counts) > limits.CATEGORIES:
            return "free text"
        varied = len(self.column.counts) > 0.6 * filled
        wordy = sum(text.count(" ") for text in texts) > 3 * len(texts)
        is_prose = wordy and (len(texts) > 50 or (varied and filled > 3))
        return "free text" if is_prose or (varied and filled > 30) else None

    @property
    def _tells_when(self) -> bool:
        """Test for 14:05 under "time" or 0:01:30 under "onset", which are no durations."""
        if not (_DURATION.fullmatch(self._texts[0]) and vocabulary.describes_the_item(self.name)):
            return False
        leading = [int(text.partition(":")[0]) for text in self._texts if _DURATION.fullmatch(text)]
        return vocabulary.words(self.name)[-1] != "time" or 6 <= min(leading) <= max(leading) < 24

    @cached_property
    def _range(self) -> Floats:
        return np.quantile(self.scores[~np.isnan(self.scores)], [0.1, 0.9])

    @cached_property
    def scores(self) -> Floats:
        numbers = map(self._numbers.get, self.column.trimmed.tolist(), repeat(np.nan))
        return np.fromiter(numbers, float)[self.column.codes]

    @property
    def has_fractions(self) -> bool:
        return self.is_numeric and any(number % 1 for number in self._numbers.values())

    def same_scale(self, other: "Profile") -> bool:
        """Whether two columns could hold ratings of one variable."""
        if self.is_numeric and other.is_numeric:
            lows, highs = zip(self._range, other._range, strict=True)
            widths = sorted(np.subtract(highs, lows))
            few_values = max(len(self.labels), len(other.labels)) <= 10
            close = max(lows) - min(highs) <= widths[0] / 2
            return bool(
                (few_values and self.labels & other.labels)
                or (close and widths[1] <= 5 * widths[0])
            )
        return 2 * len(self.labels & other.labels) >= min(len(self.labels), len(other.labels)) > 0

    def resembles(self, other: "Profile") -> bool:
        """Whether two columns have some word in common, or numbers that rise and fall together."""
        if not (self.is_numeric and other.is_numeric):
            return not (self.is_numeric or other.is_numeric or self.labels.isdisjoint(other.labels))
        both = np.isfinite(self.scores + other.scores)
        x, y = self.scores[both], other.scores[both]
        if len(x) < 5 or not (x.std() and y.std()):
            return False
        # A very lenient or strict rater uses only one end of the scale.
        bar = min(max(3 / len(x) ** 0.5, 0.4), 0.8) if self.labels < other.labels else 0.8
        return bool(np.corrcoef(x, y)[0, 1] > bar)

    def matches(self, other: "Profile") -> float:
        """Return the share of rows in which two columns hold the same text."""
        ours, theirs = self.column.cells(ROWS_COMPARED), other.column.cells(ROWS_COMPARED)
        return sum(bool(a) and a == b for a, b in zip(ours, theirs, strict=True)) / len(ours)

    def likeness(self, other: "Profile") -> float:
        """Return a rough agreement of two columns, row by row: about 0 by chance, 1 at best."""
        both = spread(np.flatnonzero(self.column.filled & other.column.filled), ROWS_COMPARED)
        if len(both) < 2 or not self.same_scale(other):
            return 0.0
        if self.is_numeric and other.is_numeric:
            x, y = self.scores[both], other.scores[both]
            x, y = x[np.isfinite(x + y)], y[np.isfinite(x + y)]
            chance = float(x.var() + y.var() + (x.mean() - y.mean()) ** 2) if len(x) else 0
            closeness = 1 - float(np.mean((x - y) ** 2)) / chance if chance else 1.0
            may_be_codes = len(self.labels | other.labels) <= 12
            return max(closeness, self._kappa(other, both)) if may_be_codes else closeness
        return self._kappa(other, both)

    def _kappa(self, other: "Profile", both: Ints) -> float:
        keys = coded_alike([self, other], both)
        chance = float(((np.bincount(keys.ravel()) / keys.size) ** 2).sum())
        return (float(np.mean(keys[0] == keys[1])) - chance) / (1 - chance) if chance < 1 else 1.0


def coded_alike(columns: Sequence[Profile], rows: Ints) -> Ints:
    """Return columns × rows, with one number for each label."""
    stacked = Column.stacked([one.column.take(rows) for one in columns])
    return stacked.mapped(label_key).codes.reshape(len(columns), len(rows))
