"""Repeated readings that were read as separate items, as with ids of scan and session."""

from collections.abc import Iterator

import numpy as np

from irrflow.model.estimate import Finding
from irrflow.model.ids import BETWEEN, parts_of
from irrflow.model.ratings import Ints, Ratings

TOPIC = "recurring_ids"
# Sessions are few. With many values, a piece of an id is the participant or the trial.
MOST_SESSIONS = 12
# How alike a rater's ratings must be beyond chance: on a kappa's scale, and in standard errors.
ALIKE, STANDARD_ERRORS = 0.4, 3


def alike_items(ratings: Ratings) -> Iterator[Finding]:
    """Find items whose ids differ in one piece, and which each rater rates much the same."""
    if ratings.cluster is not None or ratings.unit or BETWEEN not in ratings.items[0]:
        return
    pieces = list(map(parts_of, ratings.item_keys))
    for place in range(min(map(len, pieces))):
        if not 1 < len({own[place] for own in pieces}) <= MOST_SESSIONS:
            continue
        seen: dict[tuple[str, ...], int] = {}
        rest = ((*own[:place], *own[place + 1 :]) for own in pieces)
        subject = np.array([seen.setdefault(one, len(seen)) for one in rest])
        if len(seen) > MOST_SESSIONS and _are_alike(ratings, subject):
            message = (
                f"The {len(pieces):,} items fall into {len(seen):,} sets whose ids differ in one "
                "column, and whose ratings are much alike. Counted as separate items, they make "
                "the interval too narrow. If they are repeated readings, name that column as the "
                "occasion; if they come from one participant, name the cluster."
            )
            yield Finding("assumption", "suggestive", message, topic=TOPIC)
            return


def _are_alike(ratings: Ratings, subject: Ints) -> bool:
    """Compare a rater's neighbouring ratings of one subject with those of two subjects."""
    own = subject[ratings.item]
    shuffled = np.random.default_rng(0).permutation(len(subject))[own]
    order = np.lexsort((shuffled, ratings.rater))
    step = np.diff(ratings.value[order].astype(float))
    distance = (step != 0) if ratings.level == "nominal" else step**2
    same_rater, same_subject = np.diff(ratings.rater[order]) == 0, np.diff(own[order]) == 0
    within, apart = distance[same_rater & same_subject], distance[same_rater & ~same_subject]
    if not (len(within) and apart.any()):
        return False
    # Raters repeat one another, so the subjects are what counts as the sample.
    n_subjects = len(np.unique(own[order][1:][same_rater & same_subject]))
    return bool(1 - within.mean() / apart.mean() > max(ALIKE, STANDARD_ERRORS / n_subjects**0.5))
