"""The distinct texts of a variable, after missing codes and recoding."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from irrflow.model.errors import Problem, quoted
from irrflow.model.estimate import Note
from irrflow.notation.numbers import agreeing, counted
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import MISSING, label_key, tidy, wildcard
from irrflow.readers.ratings.complaints import Answers, Complaint, Complaints
from irrflow.readers.ratings.entries import Entries
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.options import by_door

MOST_COMPLAINTS = 30
# What a gap turns into in an array of text, or through astype(str).
_WRITTEN_BY_PYTHON = frozenset({"nan", "<na>"})
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!)")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")


@dataclass(eq=False)
class Cleaned:
    """``texts`` maps a cell's code to its text; codes that are absent mean "no rating".

    ``taken_for_empty`` are those of them, such as ``NA``, that the user did not call missing.
    ``literal`` data come from a program, where ``NA`` is a label like any other.
    """

    entries: Entries
    coding: VariableOptions
    literal: bool = False
    is_as_typed: bool = False
    texts: dict[int, str] = field(default_factory=dict)
    taken_for_empty: list[int] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    complaints: Complaints = field(default_factory=dict)

    def __post_init__(self) -> None:
        coding, cells = self.coding, self.entries.cells
        self.is_as_typed |= coding.as_typed
        answers = set(map(label_key, coding.keep + coding.off_scale))
        declared = answers | set(map(label_key, coding.categories))
        missing = {*map(label_key, coding.missing), *{*map(label_key, cells.missing)} - answers}
        empty = (_WRITTEN_BY_PYTHON if self.literal else MISSING) - declared
        missing_patterns = [
            wildcard(text) for text in coding.missing if "*" in text and text.strip("*")
        ]
        recodings = [(wildcard(old), new) for old, new in coding.recode.items()]
        is_plain = not (recodings or missing_patterns or cells.value_labels)
        for code in np.flatnonzero(self.counts).tolist():
            raw, times = cells.texts[code], self.counts[code]
            # A million distinct scores may pass here.
            if is_plain and raw not in missing and _NUMBER.fullmatch(raw):
                self.texts[code] = raw
                continue
            text = tidy(raw)
            if not text and coding.blank and coding.counts_blanks:
                self.notes[f"empty cells read as {quoted(coding.blank)}"] += times
                text = coding.blank
            spellings = (text, cells.value_labels.get(text, text))
            new = next((new for fits, new in recodings if any(map(fits, spellings))), None)
            if new is not None and tidy(new) != text:
                is_new = label_key(new) != label_key(text)
                self.notes[f"recoded to {quoted(new)}" if is_new else "spelling unified"] += times
                spellings = (tidy(new), tidy(new))
            text, keys = spellings[0], set(map(label_key, spellings))
            if keys & missing or any(fits(one) for fits in missing_patterns for one in spellings):
                self.notes[f"{quoted(text)} read as missing"] += times
            elif keys & empty and not keys & answers:
                self.notes[f"{quoted(text)} read as missing"] += times
                self.taken_for_empty += [code] * (new is None)
            elif _SPREADSHEET_ERROR.fullmatch(text) and label_key(text) not in declared:
                self.complaints[code] = Complaint(
                    f"The cell holds the spreadsheet error {text}.",
                    "Mend its formula, or type the rating.",
                    (Answers(self.entries.name, [text], times).missing(),),
                )
            elif text:
                self.texts[code] = text
                self.notes["surrounding space removed"] += times * (raw != raw.strip())

    @cached_property
    def counts(self) -> list[int]:
        return self.entries.cells.times.tolist()

    def times(self, codes: Iterable[int]) -> int:
        return sum(map(self.counts.__getitem__, codes))

    def shown(self, code: int) -> str:
        """Return a code's text or, if it has one, its value label."""
        text = self.texts.get(code) or tidy(self.entries.cells.texts[code])
        return self.entries.cells.value_labels.get(text, text)

    def spellings(self, codes: Iterable[int]) -> Counter[str]:
        found: Counter[str] = Counter()
        for code in codes:
            found[self.shown(code)] += self.counts[code]
        return found

    @cached_property
    def kept(self) -> set[str]:
        return set(map(label_key, self.coding.keep))

    def is_kept(self, code: int) -> bool:
        return bool(self.kept & {label_key(self.texts[code]), label_key(self.shown(code))})

    @cached_property
    def _kept_apart(self) -> set[str]:
        spellings = Counter(map(label_key, set(self.coding.keep)))
        return {text for text in self.coding.keep if spellings[label_key(text)] > 1}

    def key(self, label: str) -> str:
        """Labels that differ in case are one, unless the user keeps both."""
        return label if label in self._kept_apart else label_key(label)

    @cached_property
    def off_scale(self) -> dict[int, str]:
        """The codes of answers that are no steps, each with the label that the user gave it."""
        labels = {label_key(label): label for label in self.coding.off_scale}
        found = {
            code: labels.get(label_key(text)) or labels.get(label_key(self.shown(code)))
            for code, text in (self.texts.items() if labels else ())
        }
        return {code: label for code, label in found.items() if label}

    @cached_property
    def on_scale(self) -> dict[int, str]:
        if not self.off_scale:
            return self.texts
        return {code: text for code, text in self.texts.items() if code not in self.off_scale}

    def is_retired(self, label: str) -> bool:
        """Whether no rating can have this label any more. A number keeps its place on a scale."""
        key, recode = label_key(label), self.coding.recode
        if key in map(label_key, self.coding.missing):
            return True
        is_merged = key in map(label_key, recode) and key not in map(label_key, recode.values())
        return is_merged and not numerals.is_number(label)

    def answers(self, codes: Sequence[int]) -> Answers:
        texts = {label_key(self.texts[code]): self.texts[code] for code in reversed(codes)}
        return Answers(self.entries.name, list(texts.values())[::-1], self.times(codes))

    def setting(self, key: str) -> str:
        return by_door(f"variables.{self.entries.name}.{key} in config/config.yaml", f"the {key}")

    def problems(self, complaints: Complaints) -> list[Problem]:
        """Make each complaint once, however many cells it is about."""
        entries, codes = self.entries, defaultdict(list)
        for code, complaint in complaints.items():
            codes[complaint.cause].append(code)
        found = []
        for own in list(codes.values())[:MOST_COMPLAINTS]:
            one, which = complaints[own[0]], np.isin(entries.cells.codes, own)
            found.append(entries.problem(which, one.cause, one.mend, one.choices))
        if (more := len(codes) - MOST_COMPLAINTS) > 0:
            cause = f"{counted(more, 'more value')} of {quoted(entries.name)} {agreeing(more, 'has', 'have')} such a problem."
            found.append(Problem(cause, "Check that this is the right column, at the right level."))
        return found


def as_notes(counts: Counter[str]) -> tuple[Note, ...]:
    return tuple(Note(text, count) for text, count in sorted(counts.items()) if count)
