"""Variables that look like follow-up questions, though no condition was stated."""

from collections.abc import Iterator, Sequence

import numpy as np

from irrflow.model.errors import quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Ints, Ratings
from irrflow.readers.ratings.complaints import all_quoted, finding
from irrflow.settings.options import config_key

FEWEST_RATINGS = 10
MOST_ANSWERS_TO_A_FILTER = 3
MOST_CATEGORIES = 30


def unstated(variables: Sequence[Ratings]) -> Iterator[tuple[str, Finding]]:
    """Find a label that each rater gave exactly where they gave an earlier variable one answer."""
    filters: dict[bytes, tuple[Ratings, str]] = {}
    for ratings in variables if len(variables) > 1 else ():
        size = len(ratings.categories)
        if (
            ratings.codes
            or size > MOST_CATEGORIES
            or not (filters or size <= MOST_ANSWERS_TO_A_FILTER)
        ):
            continue
        for label, readings in _readings_by_label(ratings):
            parent, answer = filters.get(readings.tobytes(), (ratings, label))
            if size > len(parent.categories) and not ratings.only_if:
                yield ratings.name, _finding(label, parent, answer)
                break
            if size <= MOST_ANSWERS_TO_A_FILTER:
                filters.setdefault(readings.tobytes(), (ratings, label))


def _readings_by_label(ratings: Ratings) -> Iterator[tuple[str, Ints]]:
    readings = ratings.item * len(ratings.raters) + ratings.rater
    if ratings.occasion is not None:
        readings = readings * len(ratings.design.occasions) + ratings.occasion
    for place, label in enumerate(ratings.categories):
        if len(own := readings[ratings.value == place]) >= FEWEST_RATINGS:
            yield label, np.sort(own)


def _finding(label: str, parent: Ratings, answer: str) -> Finding:
    others = [one for one in parent.categories if one != answer]
    return finding(
        f"This is {quoted(label)} exactly where the same rater gave {quoted(parent.name)} the answer "
        f"{quoted(answer)}, so that agreement counts here once more. If it is a follow-up, say "
        f"that it applies only if {quoted(parent.name)} is {all_quoted(others)} "
        f"({config_key('only_if')})."
    )
