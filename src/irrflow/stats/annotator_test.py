"""The alternative annotator test of Calderon, Reichart and Dror (2025).

Each person is left out in turn, and competes with the model to be closer to the others.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.model.validation import FALSE_DISCOVERY_RATE
from irrflow.stats.arrays import occurrences
from irrflow.stats.item_sample import ItemSample
from irrflow.stats.panel import Panel

FEWEST_ITEMS = 30
PASSING_RATE = 0.5


@dataclass(frozen=True, eq=False)
class Turns:
    """One entry for each person who has enough items."""

    rater: Ints
    model_advantage: Floats
    person_advantage: Floats
    p: Floats

    @property
    def model_wins(self) -> Bools:
        return benjamini_yekutieli(self.p, FALSE_DISCOVERY_RATE)

    @property
    def winning_rate(self) -> float:
        return float(self.model_wins.mean())

    @property
    def advantage_probability(self) -> float:
        return float(self.model_advantage.mean())

    @property
    def passed(self) -> bool:
        return self.winning_rate >= PASSING_RATE


def lead_in_labels(people: Panel, answer: Ints) -> Ints:
    """Return, for each rating, 1 if it matches more of the others than the model does, or 0 or −1.

    ``answer`` has one entry per item. One outside the codebook is ``n_categories``.
    """
    base = people.n_categories + 1
    own = occurrences(people.item * base + people.value, people.n_items * base) - 1
    matches = people.value == answer[people.item]
    theirs = people.per_item(matches)[people.item] - matches
    return np.sign(own - theirs).astype(np.intp)


def lead_in_scores(people: Panel, score: Floats, answer: Floats) -> Ints:
    """The same for scores, where an answer outside the codebook is infinite.

    The root mean squared difference from the others rises with the distance from their mean.
    """
    others = people.others_mean(score)
    lead = np.abs(answer[people.item] - others) - np.abs(score - others)
    is_tie = np.abs(lead) <= 1e-12 * np.abs(score).max(initial=0)
    return np.where(is_tie, 0, np.sign(lead)).astype(np.intp)


def leave_each_out(people: Panel, lead: Ints, margin: float) -> Turns | None:
    """Test that each person's mean lead, which is W_person − W_model, is below the margin."""
    sample = ItemSample.of(people)
    tested = np.flatnonzero(people.workload >= FEWEST_ITEMS)
    if not len(tested) or sample.has_one_cluster:
        return None
    rows = []
    for rater in tested:
        own = people.by_rater[rater]
        items, ahead = sample.take(people.item[own]), lead[own]
        rows.append((items.mean(ahead <= 0), items.mean(ahead >= 0), _p(items, ahead, margin)))
    return Turns(tested, *np.array(rows).T)


def _p(items: ItemSample, lead: Ints, margin: float) -> float:
    mean = items.mean(lead)
    spread = items.spread(lead - mean)
    se = (spread.clustered / (items.n * (items.n - 1))) ** 0.5
    if not se:
        return float(mean >= margin)
    return float(scipy.special.stdtr(spread.df or items.n - 1, (mean - margin) / se))


def benjamini_yekutieli(p: Floats, rate: float) -> Bools:
    """Return which hypotheses are rejected at this false discovery rate, however they depend."""
    rank, rising = np.arange(1, len(p) + 1), np.sort(p)
    small = rising[rising <= rank / len(p) * rate / (1 / rank).sum()]
    return p <= small.max(initial=-1)
