"""Interpreted entries to Ratings: one value for each item and rater, and enough to compare."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from irrflow.model.design import Design
from irrflow.model.errors import InputError, Problem, Problems, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Ratings
from irrflow.readers.ratings import automatic_answers, not_applicable, suspects
from irrflow.readers.ratings.cleaning import MOST_COMPLAINTS, Cleaned, as_notes
from irrflow.readers.ratings.codebook import Codebook
from irrflow.readers.ratings.complaints import NotRatings
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.repeats import Repeated, without_repeats
from irrflow.readers.ratings.scale import Scale
from irrflow.readers.ratings.set_apart import MOST_STEPS
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions


class NothingToCompare(InputError):
    """No item of a variable has two ratings."""


class Assembled(NamedTuple):
    """``readings`` has one Ratings for each level that the variable may have."""

    readings: list[Ratings]
    counted: Entries
    level_is_known: bool


def assemble(
    entries: Entries, options: ReadOptions, design: Design | None = None, *, literal: bool = False
) -> Assembled:
    """People's cells alone make the codebook. The answers of models are then read by it."""
    design = design or Design()
    models = design.named("model")
    people = automatic_answers.of_people(entries, models)
    cleaned = Cleaned(people, options.coding(entries.name), literal, options.as_typed)
    problems = Problems(cleaned.problems(cleaned.complaints))
    if not cleaned.texts and not problems:
        raise _no_ratings(entries)
    problems += suspects.among_marks(cleaned)
    codebook = Codebook(cleaned, options.decimal)
    findings = _about_not_applicable(codebook, problems)
    scales = _scales(codebook, problems)
    if people is not entries and not problems:
        entries = automatic_answers.read(entries, models, codebook, scales)
    value = scales[0].values[entries.cells.codes]
    if (unrated := np.isnan(value)).any():
        entries, value = entries.take(~unrated), value[~unrated]
    try:
        entries = without_repeats(entries, value, options.duplicates, cleaned.notes, options)
    except Repeated as error:
        raise Repeated(*error.problems, *problems) from None
    problems.raise_any()
    check_overlap(entries, design, may_wait=options.may_wait)
    readings = [
        replace(
            entries.as_ratings(scale.level, scale.categories, scale.of(entries.cells), design),
            off_scale=scale.off_scale,
            score_range=cleaned.coding.range,
            notes=as_notes(cleaned.notes + scale.notes),
            findings=(*findings, *scale.findings),
        )
        for scale in scales
    ]
    if codebook.levels == ("nominal",) and not (codebook.is_trusted or cleaned.coding.categories):
        of_people = readings[0]
        if models:
            of_people = of_people.take(~automatic_answers.given_by(entries, models))
        Problems(suspects.among_raters(of_people, entries.file)).raise_any()
    readings = [
        replace(one, findings=(*one.findings, *not_applicable.one_sided(one))) for one in readings
    ]
    return Assembled(readings, entries, len(codebook.levels) == 1)


def _about_not_applicable(codebook: Codebook, problems: Problems) -> list[Finding]:
    """Among measurements N/A can only be no rating, and a codebook that lacks it has said so."""
    cleaned, levels, scores = codebook.cleaned, codebook.levels, codebook.scores
    if not cleaned.taken_for_empty or levels[0] in ("interval", "ratio"):
        return []
    is_long = len(levels) > 1 and len(set(scores.numbers.values())) > MOST_STEPS
    if is_long or not (codes := not_applicable.doubtful(cleaned)):
        return []
    if cleaned.coding.categories or cleaned.is_as_typed:
        return [not_applicable.left_out(cleaned, codes)]
    problems.append(not_applicable.question(cleaned, codes, may_be_a_scale="ordinal" in levels))
    return []


def _scales(codebook: Codebook, problems: Problems) -> list[Scale]:
    """Where the level is open, the values must make sense at each level that is shown."""
    scales, refusals = [], []
    for level in codebook.levels:
        try:
            scales.append(codebook.scale(level))
        except InputError as error:
            refusals.append(error)
    if not scales:
        raise type(refusals[0])(*problems, *(one for error in refusals for one in error.problems))
    cleaned = codebook.cleaned
    complaints = {
        code: complaint for scale in scales for code, complaint in scale.complaints.items()
    }
    if len(scales) > 1 and not scales[0].complaints:
        as_code = f" If the numbers are codes, say so with {option('level', 'nominal')}."
        complaints = {
            code: replace(one, mend=one.mend + as_code) for code, one in complaints.items()
        }
    problems.extend(cleaned.problems(complaints))
    if len(complaints) > MOST_COMPLAINTS and 2 * cleaned.times(complaints) > sum(cleaned.counts):
        raise NotRatings(*problems)
    return scales


def _nothing_to_compare(entries: Entries, cause: str, mend: str) -> InputError:
    return NothingToCompare(Problem(cause, mend, entries.file, awaits_ratings=True))


def _no_ratings(entries: Entries) -> InputError:
    cause = f"There are no ratings of {quoted(entries.name)}."
    mend = "Check its name, the filters and the missing codes, or remove the variable."
    return _nothing_to_compare(entries, cause, mend)


def check_overlap(entries: Entries, design: Design, *, may_wait: bool = False) -> None:
    """Beside a key, a variable that no one else rated is a result: it was skipped."""
    if not len(entries.item):
        raise _no_ratings(entries)
    if may_wait or design.named("key") or np.bincount(entries.item).max() > 1:
        return
    raters = np.flatnonzero(np.bincount(entries.rater)).tolist()
    name = quoted(entries.name)
    if len(raters) == 1:
        only = quoted(entries.raters[raters[0]])
        mend = "Add the other coders' ratings, or check who is named as the rater."
        cause = f"At least two raters are needed, but {name} has only one: {only}."
        raise _nothing_to_compare(entries, cause, mend)

    def sample(rater: int) -> str:
        ids = [quoted(entries.items[item], 30) for item in entries.item[entries.rater == rater][:3]]
        return f"{entries.raters[rater]}: {listed(ids)}"

    raise _nothing_to_compare(
        entries,
        f"The raters of {name} share no items, and reliability needs items rated at least twice. "
        f"Some of their ids: {'; '.join(map(sample, raters[:4]))}.",
        f"Check that all spell the ids alike, and that {option('item')} names the right column.",
    )
