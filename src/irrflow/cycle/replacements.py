"""Drawing others in place of drawn items that have left the study, such as a clip without sound."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from irrflow.cycle import draws
from irrflow.cycle.team import Team
from irrflow.model.cycle import Draw, of_the_subset
from irrflow.settings.cycle import Sample


def n_unreplaced(recorded: Sequence[Draw], gone: Collection[str]) -> int:
    subset = of_the_subset(recorded)
    n_lost = sum(one.item in gone for draw in subset for one in draw.drawn)
    return n_lost - sum(len(one.drawn) for one in subset if not one.frame)


def replacement(team: Team, sample: Sample, n_lost: int) -> Draw | None:
    """Take those that a draw without the lost items would have taken, as far as the rule needs them.

    They stay in the frame of the draw that covered them, so this record has none.
    """
    subset = of_the_subset(team.draws)
    covered = {item for one in subset for item in one.frame}
    items = {item: about for item, about in team.items.items() if item in covered}
    if n_lost <= 0 or not items:
        return None
    drawn = {one.item for draw in subset for one in draw.drawn}
    rule, units = draws.rule_of(sample, team.config), draws.whole(items, sample.by)
    strata = draws.strata_of(units, items, sample)
    taken = {name for name, own in units.items() if not drawn.isdisjoint(own)}
    afresh = draws.chosen(items, sample, rule)
    lacking = Counter(strata[name] for name in afresh)
    lacking.subtract(strata[name] for name in taken)
    spare = sorted(afresh.keys() - taken, key=rule.rank)
    chosen: dict[str, list[str]] = {}
    n_new = 0
    while spare and n_new < n_lost:
        name = max(spare, key=lambda one: lacking[strata[one]])
        if not (
            len(drawn) + n_new < rule.required(len(covered))
            or len(taken) + len(chosen) < rule.required(len(units))
            or (sample.within and lacking[strata[name]] > 0)
        ):
            break
        spare.remove(name)
        lacking[strata[name]] -= 1
        chosen[name] = units[name]
        n_new += len(units[name])
    if not chosen:
        return None
    return replace(
        draws.recorded(chosen, items, sample, team.draws, team), frame=(), participants=()
    )
