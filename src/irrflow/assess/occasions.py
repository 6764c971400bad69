"""Repeated readings: agreement between raters on each occasion, and within each rater."""

from dataclasses import replace

import numpy as np

from irrflow.assess.estimator import MOST_PAIRED_RATERS, Estimator, led
from irrflow.assess.reference import as_wrong, is_scale
from irrflow.model.design import Design
from irrflow.model.estimate import Estimate
from irrflow.model.facets import IntraRater, OccasionResult
from irrflow.model.ratings import Bools, Ints, Ratings
from irrflow.settings.analysis import Analysis
from irrflow.stats.arrays import members, row_keys
from irrflow.stats.repeatability import within_rater


def occasions_as_raters(ratings: Ratings) -> Ratings:
    """Let the occasions take the raters' place. No item may have more than one rater."""
    design = ratings.design
    names, reading = _readings(ratings, "reading {}")
    return replace(
        ratings,
        raters=names,
        rater=reading,
        occasion=None,
        design=Design(participant=design.participant, occasions=design.occasions),
    )


def in_rounds(coders: Ratings) -> Ratings:
    """Where a round of readings took several days, let the rounds be the occasions."""
    if coders.occasion is None or not coders.design.occasions_are_dates:
        return coders
    names, reading = _readings(coders, "{}")
    return replace(coders, occasion=reading, design=replace(coders.design, occasions=names))


def _readings(ratings: Ratings, label: str) -> tuple[tuple[str, ...], Ints]:
    """Where no item was read on every occasion, as with dates, number each item's own readings."""
    occasion = np.zeros_like(ratings.rater) if ratings.occasion is None else ratings.occasion
    cell = row_keys([ratings.item, ratings.rater])
    size = np.bincount(cell, minlength=1)
    if len(np.unique(occasion[size[cell] > 1])) <= size.max():
        return ratings.design.occasions, occasion
    return tuple(label.format(number + 1) for number in range(size.max())), ratings.reading()


def out_of_step(coders: Ratings) -> Bools:
    """Mark the readings of a coder who first read an item when another was reading it again."""
    if coders.occasion is None:
        return np.zeros(len(coders.item), bool)
    own, together = (row_keys([coders.item, one]) for one in (coders.rater, coders.occasion))
    is_first = coders.reading() == 0
    is_mixed = np.isin(together, together[~is_first]) & is_first
    return np.isin(own, own[is_mixed])


def on_each_occasion(coders: Ratings, analysis: Analysis) -> dict[str, Estimator]:
    """Leave out the occasions on which no two coders rated the same item."""
    if coders.occasion is None:
        return {}
    names = coders.design.occasions
    parts = (
        Estimator(replace(coders.take(rows), occasion=None), analysis)
        for rows in members(coders.occasion, len(names))
    )
    return {name: part for name, part in zip(names, parts, strict=True) if part.panel.n_items}


def by_occasion(parts: dict[str, Estimator], primary: str) -> tuple[OccasionResult, ...]:
    is_brief = len(parts) > MOST_PAIRED_RATERS
    return tuple(
        OccasionResult(
            name,
            part.panel.n_items,
            part.panel.n_raters,
            _estimates(part, primary if primary in part.offered else part.by_design(), is_brief),
        )
        for name, part in parts.items()
    )


def intra_rater(ratings: Ratings, analysis: Analysis) -> tuple[IntraRater, ...]:
    """Compare each coder's readings with each other, and each model's runs."""
    if ratings.occasion is None:
        return ()
    found, is_crowd = [], len(ratings.raters) > MOST_PAIRED_RATERS
    for name, rows in zip(ratings.raters, members(ratings.rater, len(ratings.raters)), strict=True):
        role = ratings.design.role(name)
        if role not in ("coder", "model"):
            continue
        own, widened = _with_outside(ratings.take(rows), analysis)
        part = Estimator(occasions_as_raters(own), widened)
        if not part.panel.n_items:
            continue
        estimates = _estimates(part, _leading(part), is_crowd or role == "model")
        if not ratings.categories:
            estimates += tuple(
                led(one, analysis) for one in within_rater(part.panel, analysis.confidence)
            )
        found.append(IntraRater(name, part.panel.n_items, part.panel.n_raters, estimates))
    return tuple(found)


def _with_outside(ratings: Ratings, analysis: Analysis) -> tuple[Ratings, Analysis]:
    """A model's answers outside the codebook are one more category, and on a scale no answer."""
    if is_scale(ratings):
        return ratings.take(~ratings.outside), analysis
    return as_wrong(ratings, np.zeros(0), analysis)


def _leading(part: Estimator) -> str:
    """The user's choice holds within a rater too, where it fits this many occasions."""
    wanted = part.analysis.wanted
    return wanted if wanted and wanted in part.offered else part.by_design()


def _estimates(part: Estimator, leading: str, is_brief: bool) -> tuple[Estimate, ...]:
    others = ["percent_agreement"] if is_brief else part.offered
    return tuple(map(part.estimate, dict.fromkeys([leading, *others])))
