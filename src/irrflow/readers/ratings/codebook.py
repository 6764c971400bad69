"""Texts to categories or scores, checked against the codebook."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, closest, listed, quoted
from irrflow.model.estimate import Level
from irrflow.model.ratings import Floats
from irrflow.notation.numbers import counted
from irrflow.readers.formats import limits, numerals
from irrflow.readers.formats.labels import label_key, natural_key, tidy
from irrflow.readers.ratings import durations, not_applicable, order, strays, suspects
from irrflow.readers.ratings.cleaning import Cleaned
from irrflow.readers.ratings.complaints import (
    Complaint,
    Complaints,
    NotRatings,
    all_quoted,
    finding,
    level_choice,
)
from irrflow.readers.ratings.scale import Scale
from irrflow.readers.ratings.scores import Scores
from irrflow.readers.ratings.spellings import commonest
from irrflow.settings.options import option, typed

UNSETTLED: tuple[Level, ...] = ("nominal", "ordinal", "interval")
MOST_FRACTIONAL_CODES = 50
MOST_SUGGESTIONS = 100
_FRACTIONAL = re.compile(r"-?\d*[.,]\d+")


class Codebook:
    def __init__(self, cleaned: Cleaned, decimal: str | None) -> None:
        self.cleaned, self.coding = cleaned, cleaned.coding
        self.name, self.texts = cleaned.entries.name, cleaned.texts
        self.value_labels = cleaned.entries.cells.value_labels
        self.scores = Scores(cleaned, decimal)
        self.is_trusted = cleaned.literal or cleaned.is_as_typed

    @cached_property
    def levels(self) -> tuple[Level, ...]:
        """The stated level, the only sensible one, or all that whole numbers allow."""
        if self.coding.level:
            return (self.coding.level,)
        if declared := self.coding.categories:
            steps = [label for label in declared if label not in self.coding.off_scale]
            if len(declared) < 3 or not all(map(numerals.is_number, steps)):
                return ("ordinal",) if self.cleaned.off_scale else ("nominal",)
            return UNSETTLED if steps == declared else ("ordinal",)
        numbers, texts = self.scores.numbers, self.cleaned.on_scale
        words = {label_key(text) for code, text in texts.items() if code not in numbers}
        distinct = set(numbers.values())
        if len(distinct) + len(words) <= 2:
            return ("nominal",)
        is_labelled = self.value_labels and all(one in self.value_labels for one in texts.values())
        is_fractional = any(value % 1 for value in distinct if math.isfinite(value))
        if self.scores.prevail and (is_fractional or self.scores.durations) and not is_labelled:
            return ("interval",)
        if self.cleaned.off_scale:
            return ("ordinal",)
        return ("nominal",) if words or is_labelled else UNSETTLED

    def scale(self, level: Level) -> Scale:
        scale = Scale(level, np.full(len(self.cleaned.counts), np.nan))
        if self.coding.categories:
            self._declared(scale)
        elif level == "nominal":
            self._found(scale)
        elif level != "ordinal":
            self._check_not_codes()
            scale.complaints |= self._apart
            self.scores.fill(scale)
        elif self.scores.prevail:
            scale.complaints |= self._apart
            self.scores.fill_steps(scale)
        else:
            self._ask_for_order(scale)
        return scale

    @cached_property
    def _apart(self) -> Complaints:
        return self.scores.apart(self.levels[0] if len(self.levels) == 1 else None)

    def _problem(self, cause: str, mend: str, *choices: Choice) -> Problem:
        return Problem(cause, mend, self.cleaned.entries.file, choices=choices)

    def _ask_for_order(self, scale: Scale) -> None:
        """A slip is mended first, or it would become a step."""
        self._found(scale, self.cleaned.on_scale)
        if not scale.complaints:
            raise order.question(self.cleaned, scale.categories, scale.values)

    def _check_not_codes(self) -> None:
        if self.coding.level or self.is_trusted or self._apart or not self.scores.may_be_codes():
            return
        texts = sorted(set(self.texts.values()), key=natural_key)
        raise InputError(
            self._problem(
                f"The numbers of {quoted(self.name)} ({all_quoted(texts, 4)}) recur like codes, "
                "but have decimals like measurements.",
                f"Say which with {option('level')}.",
                level_choice(
                    self.name, "nominal", "they are codes", f"kappa on {len(texts):,} codes"
                ),
                level_choice(self.name, "interval", "they are measurements", "gives an ICC"),
            )
        )

    def _labels(self) -> tuple[str, ...]:
        """Return the declared labels, less those that are no ratings or were merged into others."""
        labels = tuple(map(tidy, self.coding.categories))
        if len(set(labels)) < len(labels) or not all(labels) or len(labels) > limits.CATEGORIES:
            cause = (
                f"The categories of {quoted(self.name)} repeat a label, hold an empty one, "
                f"or number over {limits.CATEGORIES:,}."
            )
            raise InputError(Problem(cause, f"List each label once in {option('categories')}."))
        return tuple(label for label in labels if not self.cleaned.is_retired(label)) or labels

    def _declared(self, scale: Scale) -> None:
        labels, cleaned = self._labels(), self.cleaned
        exact = {label: position for position, label in enumerate(labels)}
        keys = Counter(map(label_key, labels))
        folded = {label_key(one): at for one, at in exact.items() if keys[label_key(one)] == 1}
        by_number: dict[float | None, int] = {}
        if scale.level != "nominal":  # on a scale, 1,5 is the step 1.5
            by_number = {one: at for at, one in enumerate(durations.parse(labels, None)[0])}
        for code, text in self.texts.items():
            named = self.value_labels.get(text, text)
            spellings = (
                exact.get(text),
                folded.get(label_key(text)),
                exact.get(named),
                folded.get(label_key(named)),
                by_number.get(self.scores.numbers.get(code, math.nan)) if by_number else None,
            )
            position = next((found for found in spellings if found is not None), None)
            if position is None:
                scale.complaints[code] = self._unknown(code, labels, scale)
                continue
            scale.values[code] = position
            is_respelled = labels[position] not in (text, named)
            scale.notes["spelling matched to the codebook"] += cleaned.counts[code] * is_respelled
        if scale.level == "nominal":
            scale.categories = labels
            return
        beside = {*map(label_key, self.coding.off_scale)}
        beside |= set() if cleaned.literal else not_applicable.TYPED_OR_WRITTEN - cleaned.kept
        steps = [label for label in labels if label_key(label) not in beside] or list(labels)
        rated = ~np.isnan(scale.values)

        def renumbered(points: dict[str, float]) -> Floats:
            values = scale.values.copy()
            of_labels = np.array([points.get(label, np.nan) for label in labels])
            values[rated] = of_labels[values[rated].astype(np.intp)]
            return values

        places = renumbered({label: place for place, label in enumerate(steps)})
        scale.findings += order.checked(cleaned, steps, places)
        if scale.level == "ordinal":
            scale.categories = labels
            scale.off_scale = tuple(label for label in labels if label not in steps)
            return
        numbers = durations.parse(steps, None)[0]
        points = np.arange(1.0, len(steps) + 1) if None in numbers else np.array(numbers)
        scale.declared = dict(zip(steps, points.tolist(), strict=True))
        scale.values = renumbered(scale.declared)
        lost = np.flatnonzero(rated & np.isnan(scale.values)).tolist()
        scale.notes["answers that are no scores left out"] += cleaned.times(lost)

    def _unknown(self, code: int, labels: tuple[str, ...], scale: Scale) -> Complaint:
        text, answers = self.texts[code], self.cleaned.answers([code])
        near = closest(text, labels) if len(scale.complaints) < MOST_SUGGESTIONS else None
        cause = f"{quoted(text)} is not in the codebook (allowed: {listed(labels, 12)})."
        change = f"Change it to {quoted(near)}" if near else "Correct it"
        if self.cleaned.literal:
            return Complaint(cause, f"{change}, or add it to the categories.")
        is_slip = near and not numerals.is_number(text)
        choices = [*([answers.recoded(near)] if near and is_slip else []), answers.missing()]
        if self.levels == ("ordinal",):
            choices.append(answers.off_scale())
        elif self.levels == ("nominal",):
            choices.append(answers.kept("one more category"))
        mend = (
            f"{change}, add it to {self.cleaned.setting('categories')}, "
            f"or read it as no rating with {option('missing', typed(text[:40]))}."
        )
        return Complaint(cause, mend, tuple(choices))

    def _check_labels(self, times: dict[str, int]) -> None:
        name, size = self.name, len(times)
        as_scores = level_choice(name, "interval", "they are measurements", "gives an ICC")
        example = None if self.coding.level or self.cleaned.literal else suspects.combination(times)
        if example:
            several = level_choice(name, "multi", "several codes per item", "a kappa for each code")
            if not (self.coding.separator or re.search("[;|]", "".join(times))):
                several = replace(several, settings={**several.settings, "separator": ","})
            raise InputError(
                self._problem(
                    f"Cells of {quoted(name)} such as {quoted(example)} seem to hold several codes.",
                    f"Compare them code by code with {option('level', 'multi')}, or count each "
                    "combination as one category at the nominal level.",
                    several,
                    level_choice(
                        name, "nominal", "each combination is one category", counted(size, "label")
                    ),
                )
            )
        if size > limits.CATEGORIES:
            raise NotRatings(
                self._problem(
                    f"{quoted(name)} has {size:,} different labels, and the limit is {limits.CATEGORIES:,}.",
                    "Check that the column holds codes and not free text or ids; "
                    f"for scores use {option('level', 'interval')}.",
                    *[as_scores] * self.scores.prevail,
                )
            )
        fractional = sum(bool(_FRACTIONAL.fullmatch(key)) for key in times)
        most = min(max(sum(times.values()) / 2, 4), MOST_FRACTIONAL_CODES)
        if fractional > most and not self.coding.as_typed:
            raise NotRatings(
                self._problem(
                    f"{quoted(name)} holds continuous scores, for which kappa has no meaning.",
                    f"Use the ICC, with {option('level', 'interval')}. "
                    "If they are codes, list them as categories.",
                    as_scores,
                    Choice("they are codes", {"as_typed": True}, name, counted(size, "code")),
                )
            )

    def _found(self, scale: Scale, texts: dict[int, str] | None = None) -> None:
        """Take the labels that occur as the categories, each in its commonest spelling."""
        cleaned = self.cleaned
        codes: defaultdict[str, list[int]] = defaultdict(list)
        for code in self.texts if texts is None else texts:
            codes[cleaned.key(cleaned.shown(code))].append(code)
        self._check_labels({key: cleaned.times(own) for key, own in codes.items()})
        keys = sorted(
            codes,
            key=lambda key: natural_key(self.texts[codes[key][0]] if self.value_labels else key),
        )
        labels = []
        for position, key in enumerate(keys):
            spellings = cleaned.spellings(codes[key])
            labels.append(key if key.lstrip("-").isdecimal() else commonest(spellings))
            scale.values[codes[key]] = position
            scale.notes["spelling unified"] += spellings.total() - spellings[labels[-1]]
        scale.categories = tuple(labels)
        if self.is_trusted:
            return
        scale.complaints |= suspects.among_labels(
            cleaned, codes, dict(zip(keys, labels, strict=True))
        )
        scale.findings += strays.pointed_out(
            cleaned, labels, [cleaned.times(codes[key]) for key in keys]
        )
        if not self.scores.prevail:
            scale.findings += [] if self.coding.level else order.hint(labels)
        elif self.coding.level and all(len(self.texts[code]) == 1 for code in self._apart):
            # Among stated codes, 9 is as often "other" as it is "missing".
            causes = dict.fromkeys(one.cause for one in self._apart.values())
            scale.findings += [finding(f"{cause} It counts as a category.") for cause in causes]
        else:
            scale.complaints |= self._apart
