"""How the raters differed. The words are in templates/prose/caveats.toml."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.diagnostics import BiasTest
from irrflow.model.results import VariableResult
from irrflow.notation import display
from irrflow.notation.statistics import STATISTICS
from irrflow.report.context import MOST_NAMED, ReportContext
from irrflow.report.text import Text, joined

MOST_SPELLED_OUT = 2
SIGNIFICANT = 0.05
# On fewer, tests of bias find almost nothing, so their silence is not worth a sentence.
FEWEST_TO_RULE_OUT = 20
# Beside any of these, "no systematic difference" would mislead.
_OF_RATERS = ("drift", "constant_rater", "reversed_codes")
Tested = tuple[VariableResult, BiasTest]


def in_text(context: ReportContext) -> Text:
    """Slots are no people, so nothing is said of how they differ."""
    if context.has_slots:
        return ""
    flagged = [(result, test) for result, test in _tests(context) if test.flagged]
    # A rater who is lenient, or strict, on several variables takes one sentence.
    habits: defaultdict[object, list[Tested]] = defaultdict(list)
    for result, test in flagged:
        habit = (test.rater, test.own > test.others, _others(context, result))
        habits[habit if test.aspect == "severity" else (result.name, test)].append((result, test))
    careless = _careless(context)
    if len(habits) > MOST_SPELLED_OUT:
        variables = context.named(result for result, _ in flagged)
        return joined([careless, context.say("bias.many", variables=variables)])
    named = (
        _habit(context, cases) if len(cases) > 1 else _difference(context, *cases[0])
        for cases in habits.values()
    )
    return joined([careless, *named]) or _unflagged(context)


def _careless(context: ReportContext) -> Text:
    say, team = context.say, context.team
    found = context.findings("low_rater")
    if not found:
        return ""
    if len(found) > 1:
        lapses: defaultdict[str, list[VariableResult]] = defaultdict(list)
        for result, finding in found:
            for name in finding.raters:
                lapses[team[name]].append(result)
        if len(lapses) > MOST_NAMED:
            return say("careless.counted", n=len(lapses), several=context.several)
        where = {
            name: context.named(results)
            if len(results) <= MOST_SPELLED_OUT
            else say("careless.n_variables", n=len(results))
            for name, results in lapses.items()
        }
        key = "careless.case" if len(where) > 1 else "careless.habitual"
        cases = [say(key, who=name, variables=named) for name, named in where.items()]
        return say("careless.several", cases=cases) if len(cases) > 1 else cases[0]
    ((result, finding),) = found
    names = [team[name] for name in finding.raters]
    figures = next(one for one in result.careless if one.raters == finding.raters)
    own, theirs = display.careless_figures(figures, result)
    return say(
        "careless.one" if len(names) == 1 else "careless.pair",
        who=names,
        variable=context.named([result]),
        figures=say(
            "careless.distance" if result.is_ordered else "careless.share",
            own=own,
            theirs=theirs,
        ),
    )


def _tests(context: ReportContext) -> Iterator[Tested]:
    return ((result, test) for result in context.compared for test in result.bias_tests)


def _unflagged(context: ReportContext) -> Text:
    """Claim that nothing was detected only if no test in the results says otherwise."""
    say, is_pair = context.say, len(context.coders) == 2
    if significant := [pair for pair in _tests(context) if pair[1].p_holm < SIGNIFICANT]:
        return say(
            "bias.small",
            n=len(significant),
            pair=is_pair,
            variables=context.named(result for result, _ in significant),
            p=context.style.p_clause(min(test.p_holm for _, test in significant)),
            noise=any(test.aspect == "spread" for _, test in significant),
        )
    overall = [
        (result, found) for result in context.compared for found in _overall(context, result)
    ]
    if len(overall) == 1:
        ((result, found),) = overall
        key = "bias.overall_scores" if result.is_ordered else "bias.overall_codes"
        return say(
            key,
            pair=result.n_raters == 2,
            variable=context.named([result]),
            statistics=found,
        )
    if overall:
        return say(
            "bias.overall_many",
            pair=is_pair,
            variables=context.named(one for one, _ in overall),
        )
    if any(
        one.raters
        for result in context.compared
        for one in result.findings
        if one.kind in _OF_RATERS or one.topic in _OF_RATERS
    ):
        return ""
    if any(result.n_raters > 2 and not result.bias_tests for result in context.compared):
        return say("bias.none_flagged")  # of a crowd's tests, only those flagged are kept
    is_tested = any(
        one.verdict != "undefined" and one.bias_tests and one.n_sampled >= FEWEST_TO_RULE_OUT
        for one in context.compared
    )
    return say("bias.none", pair=is_pair) if is_tested else ""


def _overall(context: ReportContext, result: VariableResult) -> Iterator[Text]:
    """Yield the test of all raters at once, if it is significant."""
    for row in result.anova:
        if (
            row.source == "raters"
            and row.F is not None
            and row.p is not None
            and row.p < SIGNIFICANT
        ):
            yield context.style.f_test(row.F, (row.df, result.anova[-1].df), row.p)
            return
    test = result.find("mcnemar") or result.find("stuart_maxwell")
    if test and not result.is_ordered:
        p = test.p if test.p_exact is None else test.p_exact
        if p is not None and p < SIGNIFICANT:
            yield context.style.joined(STATISTICS[test.statistic].name, context.style.p_clause(p))


def _others(context: ReportContext, result: VariableResult) -> Text:
    is_pair = result.n_raters == 2
    return context.team[result.raters[1].name] if is_pair else context.say("bias.others")


def _figures(result: VariableResult, test: BiasTest) -> dict[str, str]:
    own, theirs = display.bias_figures(test, result)
    return {"own": own, "theirs": theirs}


def _habit(context: ReportContext, cases: list[Tested]) -> Markup:
    say, (result, test) = context.say, cases[0]
    spelled_out = [
        say("bias.habit_case", variable=context.label(one), **_figures(one, its))
        for one, its in cases
    ]
    is_few = len(cases) <= MOST_SPELLED_OUT
    return say(
        "bias.habit",
        who=context.team[test.rater],
        others=_others(context, result),
        more=test.own > test.others,
        variables=spelled_out if is_few else context.named(one for one, _ in cases),
        p=say("bias.habit_p", p=context.style.p_clause(max(its.p_holm for _, its in cases))),
    )


def _difference(context: ReportContext, result: VariableResult, test: BiasTest) -> Markup:
    return context.say(
        f"bias.{test.aspect}",
        who=context.team[test.rater],
        others=_others(context, result),
        category=test.category,
        variable=context.named([result]),
        more=test.own > test.others,
        p=context.style.p_clause(test.p_holm),
        **_figures(result, test),
    )
