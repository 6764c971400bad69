"""Which of a study's items were used in training, and so leave it.

Labs number their training clips from 1, and their study clips too, so a shared id is no evidence.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from irrflow.model.cycle import Attempt
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings.id_spellings import IdSpellings, id_key
from irrflow.settings.config import Config

FEWEST_TO_COMPARE = 10
# Above this likeness, two sets of answers are about the same items.
ALIKE = 0.5
Given = Callable[[str, str], Mapping[str, str]]


@dataclass(frozen=True)
class Training:
    """``unclear`` items have the id of one that a coder trained on, with no evidence either way."""

    left_out: frozenset[str] = frozenset()
    unclear: frozenset[str] = frozenset()


def training_items(
    attempts: Sequence[Attempt],
    config: Config,
    items: Collection[str],
    digests: Collection[str],
    given: Given,
) -> Training:
    """``digests`` are the exports', and ``given(coder, variable)`` a coder's study ratings by item."""
    if not attempts or config.certification.separate_ids:
        return Training()
    known = set(items)
    spelled = IdSpellings(known, loose=config.loose_ids)
    shared = [known.intersection(map(spelled, one.items)) for one in attempts]
    all_shared = frozenset[str]().union(*shared)
    if config.certification.same_ids or not all_shared:
        return Training(all_shared)
    study_forms = {_form(item, config) for item in known - all_shared}
    same, other, unclear = set[str](), set[str](), set[str]()
    for attempt, ids in zip(attempts, shared, strict=True):
        pairs = _then_and_now(attempt, spelled, given)
        alike = likeness(pairs) if sum(map(len, pairs)) >= FEWEST_TO_COMPARE else None
        *trainees_files, _ = attempt.inputs.values() or [""]
        if alike == 1 or any(digest in digests for digest in trainees_files):
            same |= ids
        elif alike is not None and alike < ALIKE:
            other |= ids
        else:
            same |= {item for item in ids if study_forms and _form(item, config) not in study_forms}
            card = attempt.scorecard
            if any(given(card.coder, one.name) for one in card.variables):
                unclear |= ids
    return Training(frozenset(same), frozenset(unclear - same - other))


def _form(item: str, config: Config) -> str:
    """Return what is left of an id without its numbers: practice_07 is not named like clip_07."""
    return re.sub(r"\d+", "0", id_key(item) if config.loose_ids else item.casefold())


def _then_and_now(
    attempt: Attempt, spelled: IdSpellings, given: Given
) -> list[list[tuple[str, str]]]:
    """Pair the trainee's answers with their study ratings of the same ids, for each variable."""
    pairs = []
    for score in attempt.scorecard.variables:
        now = given(attempt.scorecard.coder, score.name)
        then = {spelled(item): own for item, own in attempt.known_answers(score).items()}
        pairs.append([(then[item][1], now[item]) for item in then.keys() & now.keys()])
    return pairs


def likeness(variables: Sequence[Sequence[tuple[str, str]]]) -> float | None:
    """Return how alike pairs of answers are: 1 if equal, 0 by chance, None if none of them vary."""
    found = [(own, len(pairs)) for pairs in variables if (own := _likeness(pairs)) is not None]
    return sum(own * n for own, n in found) / sum(n for _, n in found) if found else None


def _likeness(pairs: Sequence[tuple[str, str]]) -> float | None:
    keys = [(label_key(first), label_key(second)) for first, second in pairs]
    if len({key for pair in keys for key in pair}) < 2:
        return None
    try:
        scores = np.array(keys, float)
        observed, expected = np.square(np.diff(scores)).mean(), 2 * scores.var()
    except ValueError:
        first, second = (Counter(side) for side in zip(*keys, strict=True))
        observed = np.mean([one != other for one, other in keys])
        expected = 1 - sum(first[key] * second[key] for key in first) / len(keys) ** 2
    return float(1 - observed / expected) if expected > 0 else None
