"""Ratings that were given because the coders had differed, and so are not independent of theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from irrflow.model.errors import InputError, Problem, closest, listed, quoted
from irrflow.model.estimate import Finding, Note
from irrflow.model.ratings import Ratings
from irrflow.readers.roles.rater_names import rater_called
from irrflow.settings.config import Config
from irrflow.settings.options import config_key
from irrflow.stats.symmetry import chance_of_as_many

MOSTLY_DISPUTED = 0.9
BY_CHANCE = 0.01
ADJUDICATED = "ratings by the adjudicator left out of the estimate"


@dataclass(frozen=True, slots=True)
class Adjudicator:
    """``items`` are those that two others had rated. On any further ones, ``name`` is a coder."""

    name: str
    items: set[str]
    also_codes: bool

    def set_apart(self, ratings: Ratings) -> Ratings:
        name, raters, rater = self.name, ratings.raters, ratings.rater
        if self.also_codes:
            is_called_in = np.array([item in self.items for item in ratings.items])[ratings.item]
            rater = np.where(is_called_in & (rater == raters.index(name)), len(raters), rater)
            name = f"{name} (adjudicating)"
            raters = (*raters, name)
        design = replace(ratings.design, roles={**ratings.design.roles, name: "adjudicator"})
        n_own = int((rater == raters.index(name)).sum())
        notes = (*ratings.notes, Note(ADJUDICATED, n_own)) if n_own else ratings.notes
        # That this rater follows the others is no longer a doubt.
        findings = tuple(
            one for one in ratings.findings if (one.kind, one.raters) != ("reading", (self.name,))
        )
        return replace(
            ratings, raters=raters, rater=rater, design=design, notes=notes, findings=findings
        )


def absent(variables: Sequence[Ratings], config: Config) -> list[Finding]:
    """The adjudicator may have yet to begin, unless a rater of much the same name has done so."""
    name, raters = config.consensus.adjudicator, variables[0].raters
    if not name or rater_called(name, raters, config):
        return []
    cause = f"The adjudicator, {quoted(name)}, has no ratings (raters: {listed(raters)})."
    correct = f"Correct {config_key('consensus.adjudicator')}"
    near = closest(name, variables[0].raters_in("coder"))
    if near and _called_in(variables, near):
        raise InputError(Problem(cause, f"Did you mean {quoted(near)}? {correct}."))
    return [
        Finding("reading", "suggestive", f"{cause} {correct}, or add the ratings when they come.")
    ]


def called_in(variables: Sequence[Ratings], config: Config) -> Adjudicator | None:
    """A coder who rates like any other, and also has the last word, stays in the estimate."""
    rater = rater_called(config.consensus.adjudicator, variables[0].raters_in("coder"), config)
    return _called_in(variables, rater) if rater else None


def _called_in(variables: Sequence[Ratings], rater: str) -> Adjudicator | None:
    rated, disputed, doubled = set[str](), set[str](), set[str]()
    for ratings in (one.independent() for one in variables):
        is_own = ratings.rater == ratings.raters.index(rater)
        others = ratings.take(~is_own)
        one_value = np.zeros(len(ratings.items))
        one_value[others.item] = others.value
        for found, items in (
            (rated, ratings.item[is_own]),
            (disputed, others.item[others.value != one_value[others.item]]),
            (doubled, np.flatnonzero(np.bincount(others.item) > 1)),
        ):
            found.update(ratings.items[item] for item in items.tolist())
    own, rest = (
        np.array([item in disputed for item in sorted(items)], bool)
        for items in (doubled & rated, doubled - rated)
    )
    are_items = variables[0].unit is None  # bins and characters are not chosen one by one
    is_selected = own.sum() >= MOSTLY_DISPUTED * len(rated) or (
        are_items and chance_of_as_many(own, rest) < BY_CHANCE
    )
    if not (len(rest) and is_selected):
        return None
    return Adjudicator(rater, doubled, also_codes=are_items and bool(rated - doubled))
