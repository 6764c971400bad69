"""Each item's final value. Settling makes the data set, and never touches the estimate."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from graphlib import TopologicalSorter
from statistics import fmean
from typing import NamedTuple

import numpy as np

from irrflow.model.cycle import Settlement, SettlingRule
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import plain
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key
from irrflow.readers.roles.rater_names import rater_called
from irrflow.settings.config import Config
from irrflow.settings.options import config_key

UNSETTLED, DECIDED, NOT_APPLICABLE = "unsettled", "consensus", "not applicable"
_ORIGINS: dict[SettlingRule, str] = {
    "majority": "majority",
    "primary": "primary coder",
    "adjudicator": "adjudicator",
    "mean": "mean of ratings",
}


class Case(NamedTuple):
    """The coders' ratings of one item on one variable. ``shown`` is how sheets print them."""

    raters: tuple[int, ...]
    values: tuple[float, ...]
    shown: str


class Decision(NamedTuple):
    """An empty ``value`` is the decision that the item cannot be rated."""

    value: str
    by: str
    reason: str


class Outcome(NamedTuple):
    """``value`` is None until it is settled. ``is_open`` ones need a decision."""

    case: Case
    value: str | None
    origin: str
    by: str = ""
    reason: str = ""
    was_disputed: bool = False
    is_open: bool = False


NO_RATINGS = Case((), (), "(no ratings)")
Cases = dict[str, Case]
Outcomes = dict[str, Outcome]


def cases_of(ratings: Ratings) -> Cases:
    """Return the coders' first readings by item."""
    own = ratings.independent()
    order = np.lexsort((own.rater, own.item))
    raters, values = own.rater[order].tolist(), own.value[order].tolist()
    items, starts = np.unique(own.item[order], return_index=True)
    ends = [*starts[1:].tolist(), len(order)]

    @cache
    def shown(rater: int, value: float) -> str:
        return f"{own.raters[rater]}: {own.label(value)}"

    @cache
    def case(who: tuple[int, ...], what: tuple[float, ...]) -> Case:
        return Case(who, what, "; ".join(map(shown, who, what)))

    return {
        own.items[item]: case(tuple(raters[start:end]), tuple(values[start:end]))
        for item, start, end in zip(items.tolist(), starts.tolist(), ends, strict=False)
    }


class Settler:
    """Settles one variable. ``second_coders`` are those to whom a draw gave each item."""

    def __init__(
        self, ratings: Ratings, config: Config, second_coders: Mapping[str, Collection[str]]
    ) -> None:
        self.ratings, self.config, self.second_coders = ratings, config, second_coders
        self.label = cache(ratings.label)
        self.rules = config.consensus.rules(ratings.name)
        tolerance = 0 if ratings.categories else config.analysis(ratings.name).tolerance or 0
        self.slack = tolerance * (1 + 1e-9)
        self.primary = self._primary(config.consensus.primary) if "primary" in self.rules else None
        self.is_primary_named = bool(config.consensus.primary)
        self.adjudicated = self._ratings_by(config.consensus.adjudicator or "")
        for name in ratings.raters_in("adjudicator"):  # apart from the same person's coding
            self.adjudicated |= self._ratings_by(name)
        is_a_scale = ratings.level != "nominal"
        self.scores = numerals.parse(ratings.categories)[0] if is_a_scale else None

    def _number(self, name: str) -> int | None:
        rater = rater_called(name, self.ratings.raters, self.config)
        return self.ratings.raters.index(rater) if rater else None

    def _primary(self, name: str | None) -> int | None:
        """Unless named, it is the coder who rated more items than anyone else."""
        if name and (number := self._number(name)) is not None:
            return number
        coded = self.ratings.independent()
        counts = np.bincount(coded.rater, minlength=len(coded.raters))
        busiest = np.flatnonzero(counts > 0.9 * counts.max())
        if not name and (len(busiest) == 1 or self.second_coders):
            return int(busiest[0]) if len(busiest) == 1 else None
        cause = f"No coder is called {quoted(name)}" if name else "Any coder could be the primary"
        mend = f"Name the primary coder with {config_key('consensus.primary')}."
        raise InputError(Problem(f"{cause} (found: {listed(coded.raters_in('coder'))}).", mend))

    def _ratings_by(self, name: str) -> dict[str, tuple[str, str]]:
        if (number := self._number(name)) is None:
            return {}
        own = self.ratings.take(self.ratings.rater == number).first_readings()
        pairs = zip(own.item.tolist(), own.value.tolist(), strict=True)
        return {own.items[item]: (own.label(value), own.raters[number]) for item, value in pairs}

    def outcome(self, item: str, case: Case, decision: Decision | None) -> Outcome:
        """What people decided goes before a tolerance or a rule."""
        values = case.values
        differ = len(set(values)) != 1
        if decision and (differ or decision.value != self.label(values[0])):
            return Outcome(case, decision.value, DECIDED, decision.by, decision.reason, differ)
        if not differ:
            origin = "agreement" if len(values) > 1 else "single rating"
            return Outcome(case, self.label(values[0]), origin)
        if values and max(values) - min(values) <= self.slack:
            return Outcome(case, plain(fmean(values)), "mean of ratings within the tolerance")
        for rule in self.rules:
            if found := self._by_rule(rule, item, case):
                return Outcome(case, found[0], _ORIGINS[rule], found[1], was_disputed=True)
        return Outcome(case, None, UNSETTLED, was_disputed=True, is_open=True)

    def _by_rule(self, rule: SettlingRule, item: str, case: Case) -> tuple[str, str] | None:
        """Return the value and whose it is, or None where the rule does not reach."""
        ratings, values = self.ratings, case.values
        if rule == "adjudicator":
            return self.adjudicated.get(item)
        if not values:
            return None
        if rule == "majority":
            ((value, count),) = Counter(values).most_common(1)
            return (self.label(value), "") if 2 * count > len(values) else None
        if rule == "mean":
            if self.scores is None:
                return None
            scores = [self.scores[int(value)] if self.scores else value for value in values]
            return None if None in scores else (plain(fmean(one or 0 for one in scores)), "")
        second = self.second_coders.get(item, ())
        firsts = [at for at in case.raters if label_key(ratings.raters[at]) not in second]
        rater = firsts[0] if len(firsts) == 1 and not self.is_primary_named else self.primary
        if rater is None or rater not in case.raters:
            return None
        return self.label(values[case.raters.index(rater)]), ratings.raters[rater]


def settle_all(
    variables: Sequence[Ratings],
    cases: Mapping[str, Cases],
    decisions: Mapping[tuple[str, str], Decision],
    config: Config,
    second_coders: Mapping[str, Collection[str]],
) -> dict[str, Outcomes]:
    """A follow-up goes by the settled value of its gate, and no longer by each coder's own."""
    by_name = {one.name: one for one in variables}
    known = {*by_name, *config.variables}
    if unknown := [quoted(name) for name in config.consensus.variables if name not in known]:
        cause = (
            f"{config_key('consensus.variables')} names {listed(unknown)}, which the study lacks."
        )
        raise InputError(Problem(cause, "Correct the name."))
    found: dict[str, Outcomes] = {}
    gates = {one.name: one.only_if.keys() & by_name.keys() for one in variables}
    for name in TopologicalSorter(gates).static_order():
        ratings, own = by_name[name], cases[name]
        settler = Settler(ratings, config, second_coders)
        applies = _applies(ratings, [by_name[gate] for gate in gates[name]], found)
        disputed = (
            item for gate in gates[name] for item, to in found[gate].items() if to.was_disputed
        )
        own = own | {item: NO_RATINGS for item in disputed if applies[item] and item not in own}
        found[name] = {}
        for item, case in own.items():
            outcome = settler.outcome(item, case, decisions.get((name, item)))
            if (state := applies.get(item, True)) is False:
                outcome = Outcome(case, "", NOT_APPLICABLE)
            elif state is None:
                outcome = outcome._replace(value=None, origin=UNSETTLED, by="", reason="")
            found[name][item] = outcome
    return {name: found[name] for name in by_name}


def _applies(
    ratings: Ratings, gates: Sequence[Ratings], found: Mapping[str, Outcomes]
) -> dict[str, bool | None]:
    """Return, for the items that have a gate, whether the variable applies; None if not yet known."""
    states: defaultdict[str, list[bool | None]] = defaultdict(list)
    for gate in gates:
        wanted = set(ratings.only_if[gate.name])
        for item, one in found[gate.name].items():
            answers = (one.value or "").split("; ") if gate.codes else [one.value]
            states[item].append(None if one.value is None else not wanted.isdisjoint(answers))
    return {
        item: False if False in own else None if None in own else True
        for item, own in states.items()
    }


def tally(outcomes: Iterable[Outcomes], n_unused: Mapping[str, int]) -> Settlement:
    """A follow-up whose gate is still open counts as unsettled."""
    origins = Counter(one.origin for own in outcomes for one in own.values() if one.was_disputed)
    by_rule = {rule: origins[origin] for rule, origin in _ORIGINS.items() if origins[origin]}
    n_settled = origins.total() - origins[UNSETTLED]
    return Settlement(origins.total(), n_settled, origins[DECIDED], by_rule, dict(n_unused))
