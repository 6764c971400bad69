"""Making a draw's record: which items, and who rates them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date

from irrflow.cycle.item_list import Listed
from irrflow.cycle.team import Team
from irrflow.model.cycle import RECORD_FORMAT, Assignment, Draw, of_the_subset
from irrflow.model.errors import InputError, Problem, quoted
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.ratings.id_spellings import id_key
from irrflow.sampling.draw import assign, draw, draw_whole, size_of_top_up
from irrflow.sampling.subset import Rule
from irrflow.settings.config import Config
from irrflow.settings.cycle import Sample
from irrflow.settings.options import option

Items = Mapping[str, Listed]


def choices(config: Config, draws: Sequence[Draw]) -> Sample:
    """A top-up repeats the last draw's choices, unless new ones are given.

    A first draw takes whole clusters, unless it is to draw within them.
    """
    own = config.sample
    last = next(reversed(of_the_subset(draws)), None)
    if last and not (own.stratify or own.within) and last.method != "simple":
        own = own.updated(**{"within" if last.method == "within" else "stratify": last.column})
    for key in {"minimum", "percent"} - own.model_fields_set:
        if (earlier := getattr(last, key, None)) is not None:
            own = own.updated(**{key: earlier})
    usual = last.by if last else config.cluster
    is_within = usual and fold(usual) == fold(own.within or "")
    by = own.by or (None if is_within else usual)
    own = own.updated(by=None if fold(by or "") == "none" else by)
    if not last or not last.drawn:
        return own
    return own.updated(
        per_item=own.per_item or len(last.drawn[0].coders),
        show=own.show or list(last.drawn[0].shown),
    )


def participants_of(draws: Iterable[Draw]) -> dict[str, str]:
    return {
        item: name for one in draws for item, name in zip(one.frame, one.participants, strict=False)
    }


def whole(items: Items, by: str | None) -> dict[str, list[str]]:
    """Return the items of each participant; without ``by``, each item stands alone."""
    found = defaultdict(list)
    for item, about in items.items():
        if by and not about.cells.get(by):
            cause = f"Item {quoted(item)} has no {quoted(by)}, by which the draw goes."
            raise InputError(Problem(cause, f"Fill it in, or change {option('sample.by')}."))
        if by in about.varying:
            cause = f"Item {quoted(item)} has several values of {quoted(by or '')}, so its id is not whole."
            raise InputError(Problem(cause, f"Add that column to {option('item')}."))
        found[about.stratum(by) if by else item].append(item)
    return found


def strata_of(units: Mapping[str, list[str]], items: Items, sample: Sample) -> dict[str, str]:
    column = sample.stratify or sample.within
    return {
        name: min(items[item].stratum(column) for item in own) if column else ""
        for name, own in units.items()
    }


def rule_of(sample: Sample, config: Config) -> Rule:
    """Participants come by their keys already."""
    key = id_key if config.loose_ids and not sample.by else str
    return Rule(sample.minimum, sample.percent, sample.seed, key)


def chosen(
    items: Items, sample: Sample, rule: Rule, earlier: Sequence[Draw] = ()
) -> dict[str, list[str]]:
    """Return the drawn participants with their items.

    The rule holds for participants and for items alike. New items of a participant whom an
    earlier draw covered share that participant's lot.
    """
    units, before = whole(items, sample.by), participants_of(earlier) if sample.by else {}
    drawn_before = [one.item for draw in earlier for one in draw.drawn]
    covered = set(before.values())
    taken = {before[item] for item in drawn_before if item in before}
    new = {name: own for name, own in units.items() if name not in covered}
    strata = strata_of(new, items, sample)
    n_framed = sum(len(one.frame) for one in earlier)
    n_items = size_of_top_up(rule, len(items), n_framed, len(drawn_before))
    within_each = bool(sample.within)
    if not sample.by:
        return {item: [item] for item in draw(strata, n_items, rule, within_each=within_each)}
    continued = [name for name in units if name in taken]
    n_items = min(n_items, rule.required(n_framed + len(items)) - len(drawn_before))
    drawn = draw_whole(
        strata,
        {name: len(own) for name, own in new.items()},
        size_of_top_up(rule, len(new), len(covered), len(taken)),
        n_items - sum(len(units[name]) for name in continued),
        rule,
        within_each=within_each,
    )
    return {name: units[name] for name in (*continued, *drawn)}


def new_draw(items: Items, sample: Sample, earlier: Sequence[Draw], team: Team) -> Draw:
    """``items`` are those that no earlier draw covered."""
    subset = of_the_subset(earlier)
    drawn = chosen(items, sample, rule_of(sample, team.config), subset)
    return recorded(drawn, items, sample, earlier, team)


def recorded(
    drawn: Mapping[str, list[str]],
    items: Items,
    sample: Sample,
    earlier: Sequence[Draw],
    team: Team,
) -> Draw:
    """Share out the participants or items that were ``drawn`` from these ``items``."""
    coders = team.second_coders(sample.coders)
    participant = participants_of(earlier) if sample.by else {}
    holders = {
        participant[one.item]: list(one.coders)
        for draw in earlier
        for one in draw.drawn
        if one.item in participant and draw.purpose != "again"
    }
    barred = {name: team.raters_of(own, among=coders) for name, own in drawn.items()}
    given = {
        name: own
        for name in drawn
        if (own := holders.get(name)) and set(own) <= set(coders) - barred[name]
    }
    per_item = sample.per_item or (1 if team.has_first_coder else 2)
    rest = {name: own for name, own in barred.items() if name not in given}
    given |= assign(rest, coders, per_item, _load(earlier))
    column = sample.stratify or sample.within
    return replace(
        _record(
            team.config,
            sample.seed,
            (
                Assignment(item, tuple(given[name]), _shown(items[item], sample))
                for name, own in drawn.items()
                for item in own
            ),
        ),
        method="within" if sample.within else "stratified" if column else "simple",
        column=column,
        frame=tuple(items),
        by=sample.by,
        minimum=sample.minimum,
        percent=sample.percent,
        team=tuple(coders),
        participants=tuple(about.stratum(sample.by) for about in items.values() if sample.by),
    )


def handover(
    open_items: Sequence[Assignment], leaving: Sequence[str], earlier: Sequence[Draw], team: Team
) -> Draw:
    """Give each open item to one more coder who has not seen it, a participant's items together."""
    participant, units = participants_of(earlier), defaultdict(list)
    for one in open_items:
        units[participant.get(one.item, one.item)].append(one)
    coders = team.second_coders(team.config.sample.coders, need_names=True) if units else []
    barred = {
        name: team.raters_of((one.item for one in own), among=coders) for name, own in units.items()
    }
    given: dict[str, list[str]] = {}
    load = _load(earlier)
    n_open = Counter(one.item for one in open_items)
    needed = {name: max(n_open[one.item] for one in own) for name, own in units.items()}
    for count in set(needed.values()):
        alike = {name: own for name, own in barred.items() if needed[name] == count}
        given |= assign(alike, coders, count, load)
    drawn = {
        one.item: replace(one, coders=tuple(given[name]))
        for name, own in units.items()
        for one in own
    }
    record = _record(team.config, team.config.sample.seed, drawn.values())
    return replace(record, purpose="handover", team=tuple(coders), left=tuple(leaving))


def again(items: Items, sample: Sample, size: int, earlier: Sequence[Draw], team: Team) -> Draw:
    """Give each coder ``size`` of their own items, in whole participants, to code once more."""
    coders: defaultdict[str, list[str]] = defaultdict(list)
    for coder in team.active(sample.coders or team.first_coders):
        repeated = _repeated(earlier, coder)
        own = {
            item: about
            for item, about in items.items()
            if team.raters_of([item], among=[coder], done=True) and item not in repeated
        }
        if not own:
            cause = f"{quoted(coder)} has rated no item that is left to code again."
            raise InputError(Problem(cause, f"Check {option('sample.coders')}."))
        units = whole(own, sample.by)
        sizes = {name: len(members) for name, members in units.items()}
        seed = sample.seed + len(earlier) + 1  # apart from the reliability subset
        rule = replace(rule_of(sample, team.config), seed=seed)
        for name in draw_whole(dict.fromkeys(units, ""), sizes, 1, size, rule, within_each=False):
            for item in units[name]:
                coders[item].append(coder)
    drawn = (
        Assignment(item, tuple(own), _shown(items[item], sample)) for item, own in coders.items()
    )
    return replace(_record(team.config, sample.seed, drawn), purpose="again")


def _repeated(draws: Sequence[Draw], coder: str) -> Collection[str]:
    return {
        one.item
        for draw in draws
        for one in draw.drawn
        if draw.purpose == "again" and label_key(coder) in map(label_key, one.coders)
    }


def _shown(about: Listed, sample: Sample) -> dict[str, str]:
    return {name: about.cells.get(name, "") for name in sample.show}


def _load(draws: Sequence[Draw]) -> Counter[str]:
    """Count each coder's participants or, where items were drawn singly, items."""
    participant = participants_of(draws)
    held = {
        (coder, participant.get(one.item, one.item))
        for draw in draws
        for one in draw.drawn
        for coder in one.coders
        if draw.purpose != "again"
    }
    return Counter(coder for coder, _ in held)


def _record(config: Config, seed: int, drawn: Iterable[Assignment]) -> Draw:
    today = date.today().isoformat()
    return Draw(
        RECORD_FORMAT, today, seed, "simple", None, (), tuple(drawn), tuple(config.variables)
    )
