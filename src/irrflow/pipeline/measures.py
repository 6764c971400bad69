"""From the settings of each measure to its ratings, which are then estimated like any others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from irrflow.assess.measures import opposed_parts, over_variables, per_participant, scores
from irrflow.model.errors import InputError, Problem, Problems, closest, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.facets import Derivation, MeasurePart
from irrflow.model.ids import parts_of
from irrflow.model.ratings import Ints, Ratings
from irrflow.notation.numbers import plain
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key, wildcard
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings.id_spellings import spelled_alike
from irrflow.settings.config import Config
from irrflow.settings.measures import Measure
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions

if TYPE_CHECKING:
    from irrflow.readers.read import Intake

Readings = Mapping[str, Sequence[Ratings]]


def derived(intake: "Intake", config: Config) -> list[Ratings]:
    problems, found = Problems(), []
    for name, measure in config.measures.items():
        with problems.collecting():
            found.append(derive(name, measure, intake.readings, intake.options))
    problems.raise_any()
    return found


def derive(name: str, measure: Measure, readings: Readings, options: ReadOptions) -> Ratings:
    """``readings`` has each variable at every level that it may have; a sum reads it as numbers."""
    if name.casefold() in map(str.casefold, readings):
        raise _refusal(name, "has the name of a variable.", "Give it a name of its own.")
    wanted = {
        variable: labels
        for pattern, labels in measure.parts.items()
        for variable in _matching(name, pattern, list(readings))
    }
    variables = _on_shared_ids([readings[one][0 if wanted[one] else -1] for one in wanted])
    _check_units(name, measure, variables)
    problems, parts = Problems(), []
    for ratings in variables:
        with problems.collecting():
            labels = wanted[ratings.name]
            parts.append(_counted(name, ratings, labels) if labels else _scored(name, ratings))
    problems.raise_any()
    parts = _with_reversals(name, measure, parts, variables, options)
    ratings = over_variables(
        name, Derivation(measure.operation, tuple(parts), measure.per), variables
    )
    if measure.per and len(ratings.item):
        ratings = per_participant(ratings, *_participants(name, measure.per, variables[0], options))
    if np.bincount(ratings.item, minlength=1).max() < 2:
        unit = "participant" if measure.per else "item"
        mend = (
            "A participant's score needs an item that all of that participant's raters rated."
            if measure.per
            else "A total needs all of its parts from one rater. Check which variables it names."
        )
        raise _refusal(name, f"has no {unit} with two scores to compare.", mend)
    return replace(
        ratings,
        parts=ratings.parts if len(parts) > 1 else None,
        findings=(*opposed_parts(ratings), *(_assumed_scale(one) for one in parts if one.assumed)),
    )


def part_names(name: str, measure: Measure, available: list[str]) -> list[str]:
    found = (one for pattern in measure.parts for one in _matching(name, pattern, available))
    return list(dict.fromkeys(found))


def _refusal(name: str, cause: str, mend: str) -> InputError:
    return InputError(Problem(f"The measure {quoted(name)} {cause}", mend))


def _matching(name: str, pattern: str, variables: list[str]) -> list[str]:
    """A pattern is a name, a name with * for any text, or a run such as q1..q6."""
    if pattern in variables:
        return [pattern]
    if found := list(filter(wildcard(pattern), variables)):
        return found
    keys, ends = list(map(label_key, variables)), list(map(label_key, pattern.split("..")))
    if len(ends) == 2 and set(ends) <= set(keys):
        first, last = sorted(map(keys.index, ends))
        return variables[first : last + 1]
    near = closest(pattern, variables)
    raise _refusal(
        name,
        f"names {quoted(pattern)}, which is not among {listed(variables, 12)}.",
        f"Did you mean {quoted(near)}?"
        if near
        else f"Correct the name, or read that column too with {option('variables')}.",
    )


def _on_shared_ids(variables: list[Ratings]) -> list[Ratings]:
    """Variables that were read apart may number their items and raters differently."""
    first = variables[0]
    if all(
        (one.items is first.items or list(one.items) == list(first.items))
        and (one.raters, one.design.occasions) == (first.raters, first.design.occasions)
        for one in variables
    ):
        return variables

    def places(own: Sequence[str], shared: Sequence[str]) -> Ints:
        place = {text: number for number, text in enumerate(shared)}
        return np.array([place.get(text, -1) for text in own], np.intp)

    found = []
    for one in variables:
        item = places(one.items, first.items)[one.item]
        rater = places(one.raters, first.raters)[one.rater]
        known, occasion = (item >= 0) & (rater >= 0), one.occasion
        if occasion is not None:
            occasion = places(one.design.occasions, first.design.occasions)[occasion]
            known &= occasion >= 0
        renumbered = replace(
            one, item=item, rater=rater, occasion=occasion, items=first.items, raters=first.raters
        )
        found.append(renumbered.take(known))
    return found


def _check_units(name: str, measure: Measure, variables: Sequence[Ratings]) -> None:
    unit = next((one.unit for one in variables if one.weight is not None), None)
    if unit and (len(variables) > 1 or not measure.per):
        raise _refusal(
            name,
            f"adds up events or spans, which have a score only for a whole {unit.source}.",
            f"Name one variable, as in share({variables[0].name}=CODE) per {unit.source}.",
        )


def _counted(name: str, ratings: Ratings, labels: list[str]) -> MeasurePart:
    known = ratings.codes or ratings.categories
    if not known:
        numbers = numerals.parse(labels)[0]
        if None in numbers:
            cause = f"counts {listed(labels)} in {quoted(ratings.name)}, which holds numbers."
            raise _refusal(name, cause, "Give the numbers to count.")
        return MeasurePart(ratings.name, counted=tuple(plain(one or 0) for one in numbers))
    counted: list[str] = []
    for label in labels:
        if not (found := [label] if label in known else list(filter(wildcard(label), known))):
            cause = f"counts {quoted(label)}, which is no label of {quoted(ratings.name)}."
            raise _refusal(name, cause, f"Choose from: {listed(known, 20)}.")
        counted += found
    hits = np.isin(known, counted)
    if ratings.membership is not None:
        hits = ratings.membership @ hits
    points = dict(zip(ratings.categories, hits.astype(float).tolist(), strict=True))
    return MeasurePart(ratings.name, points, tuple(dict.fromkeys(counted)))


def _scored(name: str, ratings: Ratings) -> MeasurePart:
    """Steps of a scale count by their number, or by their position where they are words."""
    if not ratings.categories:
        return MeasurePart(ratings.name)
    steps = [label for label in ratings.categories if label not in ratings.off_scale]
    numbers = [one for one in numerals.parse(steps)[0] if one is not None]
    are_numbers = len(numbers) == len(steps)
    if ratings.level == "nominal" and (ratings.codes or not are_numbers or len(steps) > 2):
        label = (ratings.codes or steps)[-1]
        raise _refusal(
            name,
            f"adds up {quoted(ratings.name)}, whose labels have no order ({listed(steps, 5)}).",
            f"Count one label instead, as in count({ratings.name}={label}), or make it a scale "
            f"with {option('level', typed(ratings.name + '=ordinal'))}.",
        )
    points = numbers if are_numbers else list(map(float, range(1, len(steps) + 1)))
    return MeasurePart(
        ratings.name, dict(zip(steps, points, strict=True)), by_position=not are_numbers
    )


def _with_reversals(
    name: str,
    measure: Measure,
    parts: list[MeasurePart],
    variables: Sequence[Ratings],
    options: ReadOptions,
) -> list[MeasurePart]:
    """Without a declared scale, a part is reversed on the range of all the parts' scores."""
    names = [part.variable for part in parts]
    reverse = {one for pattern in measure.reverse for one in _matching(name, pattern, names)}
    if not reverse:
        return parts
    used = np.concatenate(list(map(scores, variables, parts)))
    seen = float(np.nanmin(used)), float(np.nanmax(used))
    found = []
    for ratings, part in zip(variables, parts, strict=True):
        ends = ratings.score_range
        if part.points and (part.by_position or options.coding(part.variable).categories):
            ends = min(part.points.values()), max(part.points.values())
        is_reversed = part.variable in reverse
        found.append(
            replace(part, reversed_on=ends or seen, assumed=not ends) if is_reversed else part
        )
    return found


def _assumed_scale(part: MeasurePart) -> Finding:
    low, high = map(plain, part.reversed_on or ())
    message = (
        f"“{part.variable}” was reversed on a scale of {low} to {high}, the lowest and highest "
        "scores given. If the scale is wider, state its range, or the scores will be shifted."
    )
    return Finding("assumption", "suggestive", message, topic="reversed_scale")


def _participants(
    name: str, per: str, ratings: Ratings, options: ReadOptions
) -> tuple[Sequence[str], Ints]:
    is_cluster = ratings.sources or label_key(per) == label_key(options.cluster or per)
    if is_cluster and ratings.cluster is not None:
        return ratings.sources or ratings.participants, ratings.cluster
    columns = list(map(label_key, options.item))
    if label_key(per) in columns:
        place = columns.index(label_key(per))
        ids = [parts_of(item)[place] for item in ratings.items]
        ids = spelled_alike(Column.of(ids)).cells() if options.loose_ids else ids
        names, of_item = np.unique(ids, return_inverse=True)
        return names.tolist(), of_item
    raise _refusal(
        name,
        f"is per {quoted(per)}, which is neither the participants' column nor part of an item's id.",
        f"Name it with {option('cluster', per)}, or add it to {option('item')}.",
    )
