"""Findings on single categories, and on the cut points of an ordered scale."""

from collections.abc import Iterator

from irrflow.assess.findings import FEWEST_TO_JUDGE, called, if_any_are_left, strength_of
from irrflow.model.estimate import Estimate, Finding
from irrflow.model.results import SampleCheck, VariableResult
from irrflow.notation.numbers import against, counted, mark, meets

MOST_CUT_POINTS = 2


def low_categories(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    """A code is not to blame where all but a careless rater agree on it."""
    standard = result.category_standard
    if standard is None or not result.category_use:
        return
    if result.is_ordered:
        yield from _low_cut_points(result, standard)
        return
    kappas = {one.category: one for one in result.estimates if one.statistic == "category_kappa"}
    boundaries = _boundaries(result)
    used = [use for use in result.category_use if use.n_ratings]
    if len(used) == 2 and result.level != "multi":  # the two have one kappa, which the rarer limits
        used = [min(used, key=lambda use: use.n_ratings)]
    if result.off_scale:
        used = [use for use in result.category_use if use.category in result.off_scale]
    for use in used:
        kappa = kappas[use.category]
        if kappa.estimate is None or meets(kappa.estimate, standard):
            continue
        if meets(result.kappas_without_careless.get(use.category, -1), standard):
            continue
        # A code that nearly every item has is judged by the few that lack it.
        n_without = round(result.n_items * (1 - use.share) * result.ratings_per_item[1])
        is_common = n_without < min(use.n_items, FEWEST_TO_JUDGE) and use.share > 0.5
        strength = strength_of(
            n_without if is_common else use.n_items, kappa.upper_adjusted, standard
        )
        label, value = f"“{use.category}”", f"κ = {against(kappa.estimate, standard)}"
        boundary = boundaries.get(use.category, "")
        seldom = (
            "was given to nearly every item, so too few lack it to judge."
            if is_common
            else f"was used on only {counted(use.n_items, 'item')}, too few to judge."
        )
        more = f"Double-code more items that {'lack' if is_common else 'have'} it."
        message = {
            "clear": f"Agreement on {label} is clearly below {mark(standard)} ({value}). {boundary}",
            "suggestive": f"Agreement on {label} may be weak ({value}). {boundary}",
            "too_few": f"{label} has low agreement ({value}) but {seldom} "
            + if_any_are_left(more, sample),
        }[strength]
        topic = "common" if is_common else None
        yield Finding("low_category", strength, message.strip(), use.category, topic=topic)


def _low_cut_points(result: VariableResult, standard: float) -> Iterator[Finding]:
    """Near misses lower every step's own kappa, so a scale is judged where it would be cut."""
    if result.careless or any(test.flagged for test in result.bias_tests):
        return  # that rater crosses every cut point, and is named already
    steps = [use.category for use in result.category_use]

    def is_weak(cut: Estimate) -> bool:
        above = sum(use.share for use in result.category_use[steps.index(cut.category or "") :])
        enough = min(above, 1 - above) * result.n_items >= FEWEST_TO_JUDGE
        return enough and cut.estimate is not None and not meets(cut.estimate, standard)

    cuts = (one for one in result.estimates if one.statistic == "cut_point_kappa")
    weak = sorted(filter(is_weak, cuts), key=lambda one: one.estimate or 0)
    clear = [one for one in weak if not meets(one.upper_adjusted or 1, standard)]
    for cut in clear[:MOST_CUT_POINTS] or ([] if result.verdict == "met" else weak[:1]):
        upper = cut.category or ""
        lower = steps[steps.index(upper) - 1]
        how = f"is clearly below {mark(standard)}" if clear else "may be weak"
        message = (
            f"Agreement on whether an item is “{upper}” or higher {how} "
            f"(κ = {against(cut.estimate or 0, standard)}). "
            f"Agree on examples that divide “{lower}” from “{upper}”."
        )
        yield Finding(
            "low_category", "clear" if clear else "suggestive", message, upper, topic="cut_point"
        )


def _boundaries(result: VariableResult) -> dict[str, str]:
    """Describe, for each category, the confusion that it is most often part of."""
    confused = result.most_confused
    total = sum(cell.count for cell in confused)
    of_all = counted(total, "disagreement" if result.is_pair else "disagreeing pair")
    sentences: dict[str, str] = {}
    for cell in confused:
        if result.is_pair:
            first, second = (rater.name for rater in result.raters)
            what = (
                f"{called(first, first=True)} codes “{cell.first}” "
                f"where {called(second)} codes “{cell.second}”"
            )
        else:
            what = f"“{cell.first}” is confused with “{cell.second}”"
        sentence = f"{what} in {cell.count:,} of {of_all}: review that boundary."
        sentences.setdefault(cell.first, sentence)
        sentences.setdefault(cell.second, sentence)
    return sentences
