"""The order of an ordinal scale's labels: asked for where it is lacking, and tested where given."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Floats
from irrflow.notation.numbers import counted
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings import scales
from irrflow.readers.ratings.cleaning import Cleaned
from irrflow.readers.ratings.complaints import all_quoted, finding, level_choice
from irrflow.readers.ratings.set_apart import set_apart
from irrflow.settings.options import by_door, option

MOST_PERMUTED = 7
FEWEST_STEPS_HINTED = 4
FEWEST_DISAGREEMENTS = 8


def by_near_misses(cleaned: Cleaned, labels: Sequence[str], places: Floats) -> list[str] | None:
    """Return the order in which nearly all disagreements are between neighbours, if only one is.

    ``places`` has each code's place among the labels. The result is only ever offered.
    """
    size = len(labels)
    if not 3 <= size <= MOST_PERMUTED:
        return None
    first, second = cleaned.entries.pairs(places)
    cells = np.bincount((first * size + second).astype(np.intp), minlength=size**2)
    table = cells.reshape(size, size) * (1 - np.eye(size))
    table += table.T
    n_disagreements = table.sum() / 2
    orders = np.array([one for one in permutations(range(size)) if one[0] < one[-1]])
    near = table[orders[:, :-1], orders[:, 1:]].sum(axis=1)
    best, runner_up = np.sort(near)[[-1, -2]]
    if n_disagreements < FEWEST_DISAGREEMENTS or best < 0.85 * n_disagreements:
        return None
    return [labels[at] for at in orders[near.argmax()]] if best - runner_up >= 2 else None


def _in_order(name: str, key: str, steps: Sequence[str], why: str) -> Choice:
    label = " < ".join(steps)
    return Choice(label, {key: list(steps)}, name, f"{counted(len(steps), 'step')}, {why}")


def _unordered(name: str, size: int) -> Choice:
    return level_choice(name, "nominal", "they have no order", counted(size, "label"))


def _orders(cleaned: Cleaned, key: str, labels: Sequence[str], places: Floats) -> Iterator[Choice]:
    """Yield the orders for which there is a reason, as values of the setting ``key``."""
    name = cleaned.entries.name
    if known := scales.in_scale_order(labels, by_number=True):
        if (whole := scales.with_unused_grades(known)) != known:
            yield _in_order(name, key, whole, "some unused")
        yield _in_order(name, key, known, "a well-known order")
        return
    if len(labels) < 3:
        yield _in_order(name, key, labels, "for which the order changes nothing")
    if strays := scales.beside_a_scale(labels):
        known = scales.in_scale_order([label for label in labels if label not in strays])
        steps = scales.with_unused_grades(known or [])
        for fate, meaning in (("off_scale", "beside the scale"), ("missing", "as no rating")):
            label = f"{' < '.join(steps)}, with {all_quoted(strays)} {meaning}"
            preview = f"{counted(len(steps), 'step')}, a well-known order"
            yield Choice(label, {key: steps, fate: strays}, name, preview)
    if fitting := by_near_misses(cleaned, labels, places):
        yield _in_order(name, key, fitting, "going by which labels are confused")


def question(cleaned: Cleaned, labels: Sequence[str], places: Floats) -> InputError:
    """Ask for the order of words. As it is listed, the choice of one's own order is refused."""
    name = cleaned.entries.name
    choices = list(_orders(cleaned, "categories", labels, places))
    own = {"categories": list(labels), "unordered": True}
    how = by_door("lowest first, and without 'unordered'", "lowest first")
    choices += [
        Choice("put them in order", own, name, f"{how}; as listed they are in none", True),
        _unordered(name, len(labels)),
    ]
    cause = f"{quoted(name)} is ordinal, but nothing gives the order of {all_quoted(labels, 12)}."
    mend = f"List them from lowest to highest with {option('categories')}."
    return InputError(Problem(cause, mend, cleaned.entries.file, choices=tuple(choices)))


def checked(cleaned: Cleaned, steps: Sequence[str], places: Floats) -> list[Finding]:
    """Ask where a given order looks like an accident, and point out what else speaks against it."""
    name, coding = cleaned.entries.name, cleaned.coding
    if coding.unordered and not coding.order:
        raise InputError(
            Problem(
                f"{quoted(name)} is {coding.level or 'a scale'}, but its categories are marked "
                f"as being in no order: {all_quoted(steps, 12)}.",
                f"List them from lowest to highest with {option('categories')}, and remove the "
                "setting 'unordered'.",
                choices=(*_orders(cleaned, "order", steps, places), _unordered(name, len(steps))),
            )
        )
    numbers = numerals.parse(steps)[0]
    if None not in numbers:
        return _among_numbers(cleaned, steps, np.array(numbers, float), places)
    known = scales.corrected_order(steps)
    is_named = known or scales.in_scale_order(steps, by_number=True)
    better = known or (None if is_named else by_near_misses(cleaned, steps, places))
    if better is None or list(steps) in (better, better[::-1]):
        return _doubtful_steps(cleaned, steps, numbers, places)
    is_alphabetical = list(steps) == sorted(steps, key=str.casefold)
    why = "their usual order is" if known else "the raters' near misses suggest"
    cause = (
        f"The categories of {quoted(name)} are listed as {all_quoted(steps, 12)}, "
        f"but {why} [{', '.join(better)}]."
    )
    if cleaned.is_as_typed or coding.order or not (known or is_alphabetical):
        return [finding(f"{cause} The order as listed was used, and it changes the result.")]
    choices = (
        _in_order(name, "order", better, "in place of the order given"),
        Choice("keep the order as listed", {"as_typed": True}, name, " < ".join(steps)),
    )
    mend = f"List them so with {option('categories')}, or keep yours with {option('as_typed')}."
    raise InputError(Problem(cause, mend, cleaned.entries.file, choices=choices))


def _among_numbers(
    cleaned: Cleaned, steps: Sequence[str], numbers: Floats, places: Floats
) -> list[Finding]:
    rises = np.diff(numbers)
    if (rises > 0).any() and (rises < 0).any() and cleaned.coding.level == "ordinal":
        return [
            finding(f"The steps are not in the order of their numbers: {all_quoted(steps, 12)}.")
        ]
    place = places[cleaned.entries.cells.codes]
    rated = ~np.isnan(place)
    score, item = numbers[place[rated].astype(np.intp)], cleaned.entries.item[rated]
    far = set_apart(np.unique(numbers), score, item, "nominal") if len(score) else []
    apart = [step for step, number in zip(steps, numbers, strict=True) if number in far]
    return _as_steps(cleaned, apart)


def _doubtful_steps(
    cleaned: Cleaned, steps: Sequence[str], numbers: Sequence[float | None], places: Floats
) -> list[Finding]:
    words = [step for step, number in zip(steps, numbers, strict=True) if number is None]
    is_lone = len(words) == 1 and len(steps) > 2 and not any(map(str.isdigit, words[0]))
    first, second = cleaned.entries.pairs(places)

    def is_confused_with_any(label: str) -> bool:
        """A real step is mistaken for its neighbours."""
        distance = np.abs(first - second)[
            (first == steps.index(label)) != (second == steps.index(label))
        ]
        return bool((distance > 1).mean() > 0.4) if len(distance) else label == steps[-1]

    strays = words if is_lone else scales.beside_a_scale(steps)
    return _as_steps(cleaned, list(filter(is_confused_with_any, strays)))


def _as_steps(cleaned: Cleaned, labels: Sequence[str]) -> list[Finding]:
    labels = [label for label in labels if label_key(label) not in cleaned.kept]
    message = (
        f"{all_quoted(labels)} is unlike the other categories, but counts as a step of the scale. "
        "If it means no rating, or that the scale does not apply, say so: it changes the result."
    )
    return [finding(message)] if labels and not cleaned.is_as_typed else []


def hint(labels: Sequence[str]) -> list[Finding]:
    """Words are nominal unless the user says otherwise, but they may not know that they can."""
    strays = scales.beside_a_scale(labels)
    steps = [label for label in labels if label not in strays]
    is_short = len(steps) < FEWEST_STEPS_HINTED or all(len(label) == 1 for label in steps)
    if is_short or not (known := scales.in_scale_order(steps)):
        return []
    message = (
        f"These labels have a well-known order ({' < '.join(known)}), but were compared as "
        "unordered. State the level as ordinal to give credit for near misses."
    )
    beside = f" {all_quoted(strays)} counts as a category too, but is no step of that scale."
    return [finding(message + beside * bool(strays))]
