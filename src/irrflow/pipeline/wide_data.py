"""The final data with a row for each item: its ids and descriptions, its values, and the measures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from irrflow.assess.measures import of_settled
from irrflow.cycle.decisions import Facts
from irrflow.cycle.final_data import WideColumn
from irrflow.cycle.outcomes import NOT_APPLICABLE, Outcomes
from irrflow.model.facets import Derivation
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import plain
from irrflow.pipeline import waiting
from irrflow.readers.formats.labels import fold, label_key, loose_key
from irrflow.readers.read import Intake
from irrflow.settings.config import Config


@dataclass(frozen=True)
class Described:
    """The columns that identify the items and those that describe them, each by item."""

    ids: Facts
    facts: Facts
    value_labels: Mapping[str, Mapping[str, str]]

    @classmethod
    def of(cls, intake: Intake) -> "Described":
        columns, items = intake.item_columns(), intake.settled()[0].items
        ids, facts = (
            {name: dict(zip(items, cells, strict=True)) for name, cells in own.items()}
            for own in (columns.ids, columns.facts)
        )
        return cls(ids, facts, columns.value_labels)

    @property
    def columns(self) -> Facts:
        return {**self.ids, **self.facts}


def wide_columns(
    intake: Intake, config: Config, outcomes: Mapping[str, Outcomes], described: Described
) -> list[WideColumn]:
    variables, labels = {one.name: one for one in intake.settled()}, config.reporting().labels
    rated = dict.fromkeys(item for own in outcomes.values() for item in own)
    items = [item for item in next(iter(variables.values())).items if item in rated]
    items = list(dict.fromkeys([*items, *rated]))  # each variable's events have their own runs
    values = [
        WideColumn.of(one, _settled(outcomes[name], items), labels.get(name))
        for name, one in variables.items()
    ]
    for measure in waiting.measures(intake, config):
        if derivation := measure.measure:
            first = variables[derivation.parts[0].variable]
            cells = _measured(derivation, first, outcomes, described, items)
            values.append(WideColumn(measure.name, cells, labels.get(measure.name), "interval"))
    taken = {fold(one.name) for one in values}
    ids = described.ids or {"item": dict(zip(items, items, strict=True))}
    front = [
        WideColumn(name, cells, value_labels=described.value_labels.get(name, {}))
        for name, own in {**ids, **described.facts}.items()
        if fold(name) not in taken and any(cells := [own.get(item, "") for item in items])
    ]
    return [*front, *values]


def _settled(outcomes: Outcomes, items: Sequence[str]) -> list[str]:
    return [(outcomes[item].value or "") if item in outcomes else "" for item in items]


def _measured(
    derivation: Derivation,
    first: Ratings,
    outcomes: Mapping[str, Outcomes],
    described: Described,
    items: Sequence[str],
) -> list[str]:
    """``first`` is the measure's first part."""
    values = {
        part.variable: {
            item: one.value
            for item, one in outcomes[part.variable].items()
            if one.origin != NOT_APPLICABLE and one.value != ""
        }
        for part in derivation.parts
    }
    holder = _holders(derivation.per, first, described)
    weights = (
        None if first.weight is None else dict(zip(first.items, first.weight.tolist(), strict=True))
    )
    scores = of_settled(derivation, values, holder, weights)
    found = (scores.get(holder.get(item, "")) for item in items)
    return ["" if score is None else plain(score) for score in found]


def _holders(column: str | None, ratings: Ratings, described: Described) -> dict[str, str]:
    """Return what each item's measure is of: its participant, or else itself."""
    columns = {fold(name): own for name, own in described.columns.items()}
    if column and fold(column) in columns:
        is_loose = ratings.id_keys and fold(column) in map(fold, described.ids)
        key = loose_key if is_loose else label_key
        return {item: key(cell) for item, cell in columns[fold(column)].items()}
    names = (
        map(str, ratings.cluster.tolist())
        if column and ratings.cluster is not None
        else ratings.items
    )
    return dict(zip(ratings.items, names, strict=True))
