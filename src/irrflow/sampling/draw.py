"""Drawing items from a frame, and sharing them out among second coders."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from fractions import Fraction

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.notation.numbers import counted
from irrflow.sampling.subset import Rule
from irrflow.settings.options import option


def size_of_top_up(rule: Rule, n_new: int, n_earlier: int, n_drawn: int) -> int:
    """New items are drawn at the rule's rate, or more if the study as a whole needs that."""
    at_rate = Rule(0, rule.percent).required(n_new)
    return min(n_new, max(at_rate, rule.required(n_earlier + n_new) - n_drawn))


def draw(strata: Mapping[str, str], size: int, rule: Rule, *, within_each: bool) -> list[str]:
    """``strata`` gives each item's stratum, and each stratum gets its share of ``size``.

    ``within_each`` rounds every share up, so that no participant or coder falls below the rate.
    """
    members: defaultdict[str, list[str]] = defaultdict(list)
    for item, stratum in strata.items():
        members[stratum].append(item)
    shares = {
        stratum: Fraction(size * len(items), len(strata)) for stratum, items in members.items()
    }
    sizes = {stratum: math.floor(share) for stratum, share in shares.items()}
    if within_each:
        sizes = {
            stratum: max(count, Rule(1, rule.percent).required(len(members[stratum])))
            for stratum, count in sizes.items()
        }
    by_chance = Rule(seed=rule.seed).draw(members, len(members))
    for stratum in sorted(by_chance, key=lambda one: sizes[one] - shares[one])[
        : max(size - sum(sizes.values()), 0)
    ]:
        sizes[stratum] += 1
    return [
        item for stratum in sorted(members) for item in rule.draw(members[stratum], sizes[stratum])
    ]


def draw_whole(
    strata: Mapping[str, str],
    n_items: Mapping[str, int],
    size: int,
    fewest_items: int,
    rule: Rule,
    *,
    within_each: bool,
) -> list[str]:
    """Draw ``size`` participants, and more if those hold fewer than ``fewest_items``."""
    drawn = draw(strata, size, rule, within_each=within_each)
    lacking, taken = fewest_items - sum(n_items[name] for name in drawn), set(drawn)
    for name in rule.draw(strata.keys() - taken, len(strata)) if lacking > 0 else ():
        if lacking > 0:
            drawn.append(name)
            lacking -= n_items[name]
    return drawn


def assign(
    barred: Mapping[str, set[str]], coders: Sequence[str], per_item: int, earlier: Mapping[str, int]
) -> dict[str, list[str]]:
    """Give each item to ``per_item`` coders who have not rated it, as evenly as that allows."""
    load = {coder: earlier.get(coder, 0) for coder in coders}
    given: dict[str, list[str]] = {}
    for item, own in barred.items():
        free = sorted((coder for coder in coders if coder not in own), key=load.__getitem__)
        if len(free) < per_item:
            cause = (
                f"{quoted(item)} needs {counted(per_item, 'more coder')}, but "
                f"{f'only {len(free)}' if free else 'none'} of those named could rate it blind."
            )
            raise InputError(Problem(cause, f"Name more coders with {option('sample.coders')}."))
        given[item] = free[:per_item]
        for coder in given[item]:
            load[coder] += 1
    while any(
        _relieve(coder, given, barred, load) for coder in sorted(load, key=lambda one: -load[one])
    ):
        pass
    return given


def _relieve(
    busy: str, given: dict[str, list[str]], barred: Mapping[str, set[str]], load: dict[str, int]
) -> bool:
    """Pass items along a chain of coders that ends at one with at least two fewer."""
    if load[busy] - min(load.values()) < 2:
        return False
    came_from: dict[str, tuple[str, str] | None] = {busy: None}
    queue = deque([busy])
    while queue:
        coder = queue.popleft()
        if load[coder] <= load[busy] - 2:
            load[busy], load[coder] = load[busy] - 1, load[coder] + 1
            while step := came_from[coder]:
                giver, item = step
                given[item][given[item].index(giver)] = coder
                coder = giver
            return True
        for item, holders in given.items():
            for taker in load if coder in holders else ():
                if taker not in came_from and taker not in holders and taker not in barred[item]:
                    came_from[taker] = (coder, item)
                    queue.append(taker)
    return False
