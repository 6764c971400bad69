"""What a study's records say: who is certified, and which drawn items are still uncoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from irrflow.assess.findings import called
from irrflow.model.cycle import TRAINING, Attempt, Standing
from irrflow.model.errors import listed
from irrflow.model.estimate import Finding
from irrflow.model.results import SampleCheck, VariableResult
from irrflow.notation.numbers import agreeing, counted
from irrflow.settings.options import by_door, config_key, switched_on


@dataclass(frozen=True, slots=True)
class Terms:
    passes: int = 1
    attempts: int | None = None
    valid_days: int | None = None


def roster(attempts: Sequence[Attempt], terms: Terms, today: date) -> tuple[Standing, ...]:
    coders = dict.fromkeys(attempt.scorecard.coder.casefold() for attempt in attempts)
    return tuple(
        standing([one for one in attempts if one.scorecard.coder.casefold() == coder], terms, today)
        for coder in sorted(coders)
    )


def standing(attempts: Sequence[Attempt], terms: Terms, today: date) -> Standing:
    """Judge one coder's attempts. An incomplete one uses up an attempt and ends a streak.

    Each variable has its own streak, in which the same answers count once.
    """
    result = Standing(attempts[0].scorecard.coder, "in training", len(attempts), 0)
    streak = used = 0
    passes: dict[str, set[str]] = {}
    for attempt in attempts:
        if terms.attempts is not None and used >= terms.attempts:
            break
        used += 1
        card = attempt.scorecard
        for one in card.variables:
            earlier = passes.get(one.name, set())
            passes[one.name] = earlier | {one.fingerprint} if card.verdict == "pass" else set()
        names = [one.name for one in card.variables]
        streak = min(len(passes[name]) for name in names)
        if streak >= terms.passes:
            result = _with_certificate(result, attempt, terms)
            passes |= {name: set() for name in names}
            streak = used = 0
    left = None if terms.attempts is None else terms.attempts - used
    result = replace(result, streak=streak, attempts_left=left)
    if result.certified_on:
        return _as_of(result, today)
    return replace(result, status="out of attempts") if left == 0 else result


def _with_certificate(earlier: Standing, attempt: Attempt, terms: Terms) -> Standing:
    """A pass renews the variables that it scored, and no others."""
    until = None
    if terms.valid_days:
        until = (date.fromisoformat(attempt.date) + timedelta(terms.valid_days)).isoformat()
    renewed = {one.name: until for one in attempt.scorecard.variables}
    names = set(map(str.casefold, renewed))
    others = {name: day for name, day in earlier.variables.items() if name.casefold() not in names}
    still_needed = (
        replace(card, variables=tuple(one for one in card.variables if one.name in others))
        for card in earlier.criteria
    )
    latest = replace(attempt.scorecard.in_brief(), coder="")
    return replace(
        earlier,
        criteria=(*(card for card in still_needed if card.variables), latest),
        certified_on=attempt.date,
        valid_until=until,
        scorecard=attempt.scorecard,
        variables=others | renewed,
    )


def _as_of(certified: Standing, today: date) -> Standing:
    days = certified.variables
    lapsed = tuple(name for name, day in days.items() if day and day < today.isoformat())
    if not lapsed:
        return replace(certified, status="certified")
    return replace(
        certified, status="expired" if len(lapsed) == len(days) else "partly expired", lapsed=lapsed
    )


def uncertified(result: VariableResult, standings: Sequence[Standing]) -> Iterator[Finding]:
    """Where a lab certifies its coders, flag ratings by anyone whose certificate is missing or old."""
    known = {one.coder.casefold(): one for one in standings}
    masters = {name for name, one in known.items() if one.status == "master"}
    trainees = known.keys() - masters
    if trainees.isdisjoint(rater.name.casefold() for rater in result.raters):
        return  # no one was tested, or only an automatic coder
    is_tested = any(one.covers(result.name) for one in standings)
    cleared = masters | {
        name
        for name, one in known.items()
        if one.certified_on and (one.covers(result.name) or not is_tested)
    }
    never = [rater.name for rater in result.raters if rater.name.casefold() not in cleared]
    if never:
        message = (
            f"Ratings by {listed(list(map(called, never)))} were made without certification. "
            "Certify them, or leave their ratings out."
        )
        if not masters and not trainees.issuperset(map(str.casefold, never)):
            where = config_key("certification.master")
            message += f" Whoever made the key needs no certificate: name them under {where}."
        yield Finding("uncertified", "clear", message, raters=tuple(never), topic="never")
    for rater in result.raters:
        if (own := known.get(rater.name.casefold())) and (day := own.expired_on(result.name)):
            message = (
                f"The certificate of {called(rater.name)} expired on {day}. Recertify, and "
                "check any ratings made since."
            )
            yield Finding(
                "uncertified", "suggestive", message, raters=(rater.name,), topic="expired"
            )


def training_left_out(result: VariableResult) -> Iterator[Finding]:
    for note in result.notes:
        if note.text == TRAINING:
            message = (
                f"Left out, since their items were used in training: {counted(note.count, 'rating')}. "
                f"If these are other items, set {switched_on('certification.separate_ids')}."
            )
            yield Finding("assumption", "clear", message, topic="training_items")


def uncoded(sample: SampleCheck) -> Iterator[Finding]:
    if sample.draw and (items := sample.draw.uncoded):
        draw_again = by_door("run 'irrflow sample'", "draw again")
        message = (
            f"Of the {counted(sample.draw.n_drawn, 'item')} drawn, {len(items):,} still "
            f"{agreeing(len(items), 'lacks', 'lack')} a second rating: {listed(items, 10)}. "
            f"To replace an item that cannot be rated, leave it out with {config_key('exclude')} "
            f"and {draw_again}."
        )
        yield Finding("uncoded", "clear", message, items=items[:100])
