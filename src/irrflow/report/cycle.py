"""Certification, the draw, drift and consensus. The words are in templates/prose/cycle.toml."""

from irrflow.model.cycle import Drift, Scorecard, Standing, VariableScore
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report.context import ReportContext
from irrflow.report.english import some
from irrflow.report.style import symbol
from irrflow.report.text import Text, joined

MOST_DRIFTS_NAMED = 3
MOST_MARKS = 4


def how_chosen(context: ReportContext) -> Text:
    """Say "at random" only of a recorded draw, or where the config states it."""
    say, sample, is_stated = context.say, context.study.sample, context.settings.random
    draw = sample.draw if sample else None
    if sample is None or draw is None or draw.n_outside == sample.n_double_coded:
        return say("draw.random", how="") if is_stated else ""
    key = (
        "draw.within_coder"
        if (draw.method, draw.column) == ("within", "coder")
        else f"draw.{draw.method}"
    )
    how = say(key, column=draw.column) if key in say else ""
    if draw.by and not draw.n_outside:
        counts = {"n": draw.n_participants_drawn, "total": draw.n_participants}
        return say("draw.by", how=how, complete=not draw.uncoded, **counts)
    if not draw.n_outside:
        return say("draw.random", how=how)
    if is_stated:
        return say("draw.random", how="")
    return say("draw.partly", n=sample.n_double_coded - draw.n_outside, how=how)


class CycleText:
    """What templates/prose/method.html has as ``cycle``."""

    def __init__(self, context: ReportContext) -> None:
        self.context, self.cycle, self.say = context, context.study.cycle, context.say

    def certification(self) -> Text:
        context, say, needed = self.context, self.say, self.cycle.passes_needed
        team = {name.casefold() for name in context.coders}
        listed = [one for one in self.cycle.roster if one.coder.casefold() in team]
        tested = [one for one in listed if one.status != "master"]
        certified = [one for one in tested if one.certified_on]
        n_masters = len(listed) - len(tested)
        masters = say("certification.master", n=n_masters) if n_masters else ""
        cards = [card for one in certified for card in one.criteria]
        if not cards:
            return (
                joined([masters, say("certification.none", others=n_masters > 0)]) if tested else ""
            )
        n_due = len(team) - n_masters
        whom = {1: "lone", 2: "both"}.get(n_due, "all") if len(certified) == n_due else "some"
        sizes = {max(one.n_sources or one.n_items for one in card.variables) for card in cards}
        passed = say(
            "certification.passed",
            who=say(f"certification.{whom}", n=len(certified), team=n_due, others=n_masters > 0),
            others=n_masters > 0,
            scope=self._scope(certified),
            varies=len(sizes) > 1,
            n=min(sizes),
            noun=context.items_for(min(sizes)),
            criterion=self._criterion(cards),
            streak=needed if needed > 1 else 0,
            retakes=sum(one.attempts > needed for one in certified),
            needed=needed,
        )
        may_overlap = context.settings.separate_ids or context.findings("assumption", "shared_ids")
        return joined([masters, passed, "" if may_overlap else say("certification.apart")])

    def _scope(self, certified: list[Standing]) -> Text:
        context = self.context
        rated = [one for one in context.variables if not one.measure]
        covered = [
            context.label(one)
            for one in rated
            if all(coder.covers(one.name) for coder in certified)
        ]
        if len(covered) == len(rated):
            return ""
        named = some(covered, 4, "variables", context.style.numeral)
        return named or self.say("certification.some_variables")

    def _mark(self, score: VariableScore) -> Text:
        if STATISTICS[score.statistic].family == "share":
            is_exact = score.statistic == "percent_agreement"
            return self.say("certification.share", exact=is_exact, mark=numbers.percent(score.mark))
        mark = self.context.style.mark(score.mark)
        return self.say("certification.mark", symbol=symbol(score.statistic), mark=mark)

    def _criterion(self, cards: list[Scorecard]) -> Text:
        """State the marks if all coders were held to the same ones."""
        kinds = {
            (
                card.overall_mark,
                card.by_lower_limit,
                tuple(dict.fromkeys(self._mark(one) for one in card.variables if one.mark)),
            )
            for card in cards
        }
        overall, by_limit, marks = kinds.pop()
        parts = list(marks)
        if overall is not None:
            parts.append(self.say("certification.overall", mark=self.context.style.mark(overall)))
        if kinds or not 0 < len(parts) <= MOST_MARKS:
            return ""
        return self.say("certification.criterion", marks=parts, by_limit=by_limit)

    def uncoded(self) -> Text:
        sample = self.context.study.sample
        if not sample or not sample.draw or not sample.draw.uncoded:
            return ""
        return self.say("draw.uncoded", drawn=sample.draw.n_drawn, n=len(sample.draw.uncoded))

    def drift(self) -> Text:
        context, say = self.context, self.say
        periods = max(len({point.period for point in result.trend}) for result in context.variables)
        if periods < 2:
            return ""
        against = {point.against for result in context.variables for point in result.trend}
        references = [say(f"drift.{name}") for name in ("peers", "key") if name in against]
        watched = say("drift.watched", references=references, periods=periods)
        found = [(result, drift) for result in context.variables for drift in result.drifts]
        tested, untested = self._tested_for_drift()
        if not found:
            key = "drift.none" if tested else "drift.too_few"
            return say(key, watched=watched, n=len(untested), partly=bool(tested & untested))
        drifted = {name for _, one in found for name in one.raters}
        if len(found) > MOST_DRIFTS_NAMED:
            said = say("drift.counted", watched=watched, n=len(drifted))
        else:
            said = say("drift.named", watched=watched, cases=[self._case(*pair) for pair in found])
        if not (untested := untested - drifted):
            return said
        return joined(
            [said, say("drift.untested", n=len(untested), partly=bool(tested & untested))]
        )

    def _tested_for_drift(self) -> tuple[set[str], set[str]]:
        """Return who had ratings enough on some variable, and who lacked them on some."""
        untested: set[str] = set()
        tested: set[str] = set()
        for result in self.context.variables:
            if result.trend:
                coders = {one.name for one in result.raters} | {one.rater for one in result.trend}
                untested |= coders.intersection(result.untested_for_drift)
                tested |= coders.difference(result.untested_for_drift)
        return tested, untested

    def _case(self, result: VariableResult, drift: Drift) -> Text:
        context, affected = self.context, drift.periods
        first, last = (self._period(result, name) for name in (affected[0], affected[-1]))
        when = (
            "in"
            if len(affected) == 1
            else "since"
            if affected[-1] == result.periods[-1]
            else "during"
        )
        return self.say(
            "drift.case",
            who=[context.team[name] for name in drift.raters],
            variable=context.which(result),
            when=self.say(f"drift.{when}", first=first, last=last),
        )

    def _period(self, result: VariableResult, name: str) -> Text:
        """The tables and figures call a period by its name, so the text gives that too."""
        if name.isdecimal():
            return self.say("drift.period", number=name, name="")
        if any(map(str.isdecimal, name)):
            return name
        return self.say("drift.period", number=str(result.periods.index(name) + 1), name=name)

    def settlement(self) -> Text:
        settlement, how = (
            self.cycle.settlement,
            (self.context.settings.disagreements or "").rstrip(". "),
        )
        if settlement is None or not settlement.n_settled:
            return self.say("settlement.stated", how=how) if how and settlement is None else ""
        total, settled = settlement.n_disagreements, settlement.n_settled
        ways = {f"settlement.{rule}": n for rule, n in settlement.n_by_rule.items() if n}
        if decided := settled - sum(ways.values()):
            ways["settlement.decided" if how else "settlement.singly"] = decided
        is_coder = settlement.adjudicator_is_coder
        which = "one" if total == 1 else "all" if settled == total else "some"
        return self.say(
            "settlement.recorded",
            count=self.say(f"settlement.{which}", total=total, n=settled),
            ways=[
                self.say(
                    "settlement.way",
                    way=self.say(key, how=how, is_coder=is_coder),
                    n=f"{n:,}" * (len(ways) > 1),
                )
                for key, n in ways.items()
            ],
        )
