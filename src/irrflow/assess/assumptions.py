"""Findings for the classic mistakes, where a correct number would still mislead."""

from collections.abc import Iterator

from irrflow.assess.findings import called, if_any_are_left
from irrflow.model.errors import listed
from irrflow.model.estimate import Finding, Strength
from irrflow.model.ratings import LOOK_ALIKE
from irrflow.model.results import SampleCheck, VariableResult
from irrflow.notation.numbers import coefficient, counted, percent
from irrflow.notation.statistics import icc_form
from irrflow.settings.options import option

FEWEST_FOR_A_HABIT = 5
REVERSED_CORRELATION = -0.5
REVERSED_T = 3
NARROW_SD_SHARE = 0.15
DOMINANT_SHARE = 0.75
FEWEST_CLUSTERS = 10
MOST_NAMED = 100


def broken(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    yield from _undefined(result, sample)
    yield from _range(result, sample)
    yield from _clusters(result, sample)
    if not result.study_design.has_slots:
        yield from _reversed(result)
        yield from _constant(result)
    for check in (
        _icc_form,
        _slips,
        _unused,
        _slips_of_the_pen,
    ):
        yield from check(result)


def _finding(
    topic: str, message: str, raters: tuple[str, ...] = (), strength: Strength = "clear"
) -> Finding:
    return Finding("assumption", strength, message, raters=raters, topic=topic)


def _undefined(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    if result.headline and result.headline.undefined:
        message = (
            f"The coefficient is undefined because {result.headline.undefined}."
            + if_any_are_left(
                " Double-code more items, including some that differ on this variable.", sample
            )
        )
        yield _finding("undefined", message)


def _reversed(result: VariableResult) -> Iterator[Finding]:
    pair = tuple(rater.name for rater in result.raters) if result.n_raters == 2 else None
    for rater in result.raters[:1] if pair else result.raters:
        others, r = called(pair[1]) if pair else "the others", rater.correlation or 0
        name = called(rater.name, first=True)
        if rater.swapped:
            first, second = rater.swapped
            what = f"{name} codes “{first}” where {others} would code “{second}”, and the reverse."
        elif r <= REVERSED_CORRELATION and r**2 * (rater.n_ratings - 2) > REVERSED_T**2 * (
            1 - r**2
        ):
            if rater.n_ratings < FEWEST_FOR_A_HABIT:
                continue
            what = f"{name} scores high where {others} would score low (r = {coefficient(r)})."
        else:
            continue
        message = f"{what} Check whether the codes are reversed in one coder's file."
        yield _finding("reversed_codes", message, pair or (rater.name,))


def _constant(result: VariableResult) -> Iterator[Finding]:
    if len({rater.only_value for rater in result.raters}) == 1 and result.raters[0].only_value:
        return
    # In a large team, a few identical ratings in a row happen by chance.
    fewest = FEWEST_FOR_A_HABIT if result.n_raters <= 3 else 4 * FEWEST_FOR_A_HABIT
    for rater in result.raters:
        if rater.only_value is not None and rater.n_ratings >= min(fewest, max(result.n_items, 2)):
            effect = (
                "That forces Cohen's kappa to 0, whatever the other coder does."
                if result.n_raters == 2 and result.categories
                else "Such ratings cannot tell items apart."
            )
            message = (
                f"{called(rater.name, first=True)} gave “{rater.only_value}” to all {rater.n_ratings:,} items. {effect} "
                "Check that the column was filled in as meant."
            )
            yield _finding("constant_rater", message, (rater.name,))


def _icc_form(result: VariableResult) -> Iterator[Finding]:
    if not result.primary or not result.primary.startswith("icc_"):
        return
    form = icc_form(result.primary)
    model, unit = form.split(",")
    shifted = any(test.flagged and test.aspect == "severity" for test in result.bias_tests)
    problems = []
    if model == "1" and result.design in ("pair", "crossed"):
        problems.append(
            "assumes that each item has its own raters, but these raters share the items"
        )
    if model != "1" and result.design == "nested":
        problems.append("needs raters who share items, but here each item has its own")
    elif model == "3" and result.design == "sparse":
        problems.append("ignores differences between raters, which count when raters rotate")
    elif model == "3" and shifted:
        problems.append("ignores differences in level, and these raters do differ in level")
    if unit == "k" and result.n_single:
        problems.append(
            f"describes the mean of several ratings, but {counted(result.n_single, 'item')} had just one"
        )
    if problems:
        better = "ICC(1,1)" if result.design == "nested" else "ICC(2,1)"
        message = f"ICC({form}) {'; and '.join(problems)}. {better} fits this design."
        if model == "1" and result.design in ("pair", "crossed"):
            message += f" If changing people filled these columns, say so with {option('slots')}."
        yield _finding("icc_form", message)


def _slips(result: VariableResult) -> Iterator[Finding]:
    if result.slips:
        which = "the item with id" if len(result.slips) == 1 else "the items with ids"
        message = (
            f"The scores differ far more on {which} {listed(result.slips, 10)} than on the rest. "
        ) + ("Look at them again." if result.categories else "Check for typing slips.")
        if result.level != "ordinal" or (result.primary or "").startswith("icc_"):
            message += (
                " The errors are not normal, so the ICC's usual F interval is too narrow; "
                "the default interval allows for that."
            )
        items = result.slips[:MOST_NAMED]
        yield Finding("assumption", "clear", message, topic="non_normal_errors", items=items)


def _range(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    if result.verdict != "missed" or result.sd is None:
        return
    if result.scale_span and result.sd < NARROW_SD_SHARE * result.scale_span:
        evidence = f"their SD is {percent(result.sd / result.scale_span)} of the scale"
    elif (result.modal_share or 0) >= DOMINANT_SHARE:
        evidence = f"{percent(result.modal_share or 0)} of them are the same"
    else:
        return
    message = (
        f"The scores vary little: {evidence} (restricted range). "
        "Reliability is low on such items even if the raters are close."
    )
    yield _finding("restricted_range", message + if_any_are_left(" Sample a wider range.", sample))


def _unused(result: VariableResult) -> Iterator[Finding]:
    unused = [f"“{use.category}”" for use in result.category_use if not use.n_ratings]
    if unused:
        message = f"No one used {listed(unused)} on these items, so agreement there is untested."
        yield _finding("unused_category", message, strength="too_few")


def _clusters(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    if not result.n_clusters or result.n_clusters >= FEWEST_CLUSTERS:
        return
    unit, column = result.unit, result.study_design.participant
    parts = f"{unit.name}s" if unit else "items"
    whole, plural = (
        (unit.source, f"{unit.source}s")
        if unit
        else (f"value of “{column}”", f"values of “{column}”")
        if column
        else ("cluster", "clusters")
    )
    if result.n_clusters == 1:
        message = f"The {parts} of one {whole} are not independent, so there is no interval."
        yield _finding(
            "few_clusters", message + if_any_are_left(f" Double-code more {plural}.", sample)
        )
    else:
        message = (
            f"The {parts} come from only {result.n_clusters} {plural}, so the intervals are wide "
            "and approximate."
        ) + if_any_are_left(f" More {plural} would help more than more {parts}.", sample)
        yield _finding("few_clusters", message, strength="too_few")


def _slips_of_the_pen(result: VariableResult) -> Iterator[Finding]:
    for note in result.notes:
        if note.text.startswith(LOOK_ALIKE):
            pair = note.text.removeprefix(LOOK_ALIKE)
            message = (
                f"{pair} look like one code, misspelt, but count as two. "
                f"Correct one, or merge them with {option('recode')}."
            )
            yield _finding("look_alike_codes", message)
