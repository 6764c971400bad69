"""The models in the manuscript and on the lab's page. The words are in templates/prose/models.toml."""

from collections.abc import Iterator
from dataclasses import replace

from irrflow.model.estimate import Verdict
from irrflow.model.validation import FALSE_DISCOVERY_RATE, WORST_FIRST, of_coders
from irrflow.report import model_outcomes
from irrflow.report.context import ReportContext
from irrflow.report.cycle import how_chosen
from irrflow.report.english import some, some_quoted
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.tables import models as tables
from irrflow.report.tables.models import BESIDE, all_models
from irrflow.report.tables.reference import statistic_names
from irrflow.report.text import Text, in_quotes, joined, rich
from irrflow.report.topic import LabBlock, TableSpec, Topic
from irrflow.settings.options import config_key

NEEDED_FACTS = ("name", "version", "prompt", "date")


def _families(context: ReportContext) -> list[list[str]]:
    """Group the raters that are one named model, run alike, with different prompts."""
    found: dict[object, list[str]] = {}
    for model in context.models:
        own = context.settings.details_of(model)
        found.setdefault((own.name or model, own.version, own.settings, own.date), []).append(model)
    return list(found.values())


def _missing(context: ReportContext) -> dict[tuple[str, ...], list[str]]:
    """Return the models, by the facts that they lack."""
    found: dict[tuple[str, ...], list[str]] = {}
    for model in context.models:
        details = context.settings.details_of(model)
        if lacking := tuple(fact for fact in NEEDED_FACTS if not getattr(details, fact)):
            found.setdefault(lacking, []).append(model)
    return found


def _described(context: ReportContext, family: list[str]) -> Text:
    own, say = context.settings.details_of(family[0]), context.say
    details = (
        own.version and say("model.version", version=own.version),
        own.settings,
        own.date and say("model.date", date=own.date),
    )
    return say(
        "model.named",
        name=own.name or family[0],
        details=joined(details, "; "),
        prompts=len(family) if len(family) > 1 else 0,
    )


def _coded(context: ReportContext) -> Text:
    models, span = all_models(context), context.style.numeral_range
    families, n_raters = _families(context), len(context.models)
    sizes, runs = [one.n_coded for one in models], [one.n_runs for one in models]
    return context.say(
        "model.coded" if len(families) <= MOST_SPELLED_OUT else "model.many",
        n_models=len(families),
        n_raters=n_raters,
        unnamed=sum(not context.settings.details_of(first).name for first, *_ in families) > 1,
        names=[_described(context, family) for family in families],
        n=span(*sizes),
        noun=context.noun(next(one for one in context.variables if one.models)).many,
        runs=span(*runs) if max(runs) > 1 else "",
    )


def _raters(context: ReportContext) -> Iterator[Text]:
    names, say = list(context.models), context.say
    if not names:
        return
    yield _coded(context)
    sample, shared = context.study.sample, [one.find(BESIDE[0]) for one in all_models(context)]
    if any(shared) and not context.compared and not _has_reference(context):
        team = max(result.n_raters for result in context.variables)
        who = context.raters_for(team)
        n = max(one.n_items for one in shared if one)
        yield say("model.people", team=team, who=who, n=n, chosen=how_chosen(context))
    elif any(shared) and sample and sample.n_model_only and not _has_reference(context):
        yield say("model.alone", n=sample.n_model_only)
    prompts = {
        name: (context.settings.details_of(name).prompt or "").rstrip(". ") for name in names
    }
    if len(set(prompts.values())) == 1 and prompts[names[0]]:
        yield say("model.prompt", name="", prompt=prompts[names[0]])
    elif len(names) <= MOST_SPELLED_OUT:
        for name in filter(prompts.get, names):
            yield say("model.prompt", name=context.models[name], prompt=prompts[name])
    if context.compared:
        yield say("model.apart", n_models=len(_families(context)))


def _has_reference(context: ReportContext) -> bool:
    return any(result.against_reference for result in context.variables)


def _statistics(context: ReportContext) -> Iterator[Text]:
    models, say = [one for one in all_models(context) if one.n_items], context.say
    if not models:
        return
    one = len(context.models)
    known = (
        own.primary for result in context.variables for own in of_coders(result.against_reference)
    )
    names = statistic_names(context, (model.primary for model in models), known)
    has_reference = _has_reference(context)
    has_people = any(model.find(BESIDE[0]) for model in models)
    if any(model.find("agreement_among_people") for model in models):
        yield say("model.compared", one=one, names=names, reference=has_reference)
    else:
        yield say("model.against", one=one, names=names, reference=has_reference)
    if test := next((model.test for model in models if model.test), None):
        yield say(
            "model.test",
            margin=context.style.mark(test.margin),
            rate=context.style.mark(FALSE_DISCOVERY_RATE),
        )
    if any(model.n_runs > 1 for model in models):
        yield say("model.runs_averaged" if has_people else "model.runs")
    if any(model.n_outside for model in models):
        yield say("model.outside")
    if any(model.n_skipped for model in models):
        yield say("model.skipped")
    if tables.printed_shares(context):
        yield say("model.shares", reference=not has_people)


def _brief(context: ReportContext) -> Iterator[Text]:
    if all_models(context) and not any(
        of_coders(one.against_reference) for one in context.variables
    ):
        yield _coded(context)
        yield next(model_outcomes.results(context))


def _answer(context: ReportContext) -> tuple[Verdict, Text]:
    say = context.say
    best = [(result, result.models[0]) for result in context.variables if result.models]
    if len(best) == 1:
        model = best[0][1]
        if model.answer == "yes" and model.exceptions:
            return "met_uncertain", say("model_lab.yes_but", codes=_quoted(model.exceptions))
        key = "none" if model.reason == "failed_test" else model.answer
        return model.verdict, say(f"model_lab.{key}")
    fit, likely = (
        [context.label(result) for result, model in best if model.answer == answer]
        for answer in ("yes", "uncertain")
    )
    partly = any(model.exceptions for _, model in best)
    if len(fit) == len(best):
        return "met_uncertain" if partly else "met", say("model_lab.all", partly=partly)
    if fit or likely:
        variables, probably = (some(own, 4, "variables") for own in (fit, likely))
        return "met_uncertain", say(
            "model_lab.some" if fit else "model_lab.likely",
            variables=variables,
            likely=probably,
            partly=partly,
        )
    return min((model.verdict for _, model in best), key=WORST_FIRST.index), say("model_lab.none")


def _evidence(context: ReportContext) -> Iterator[Text]:
    """Give each variable's best model a line, while they fit on a screen."""
    variables, style = [one for one in context.variables if one.models], context.style
    for result in variables if len(variables) <= MOST_SPELLED_OUT else ():
        model = result.models[0]
        if model.leading is None or model.leading.estimate is None:
            continue
        theirs = None if model.criterion == "reference" else model.find(BESIDE[1])
        fit, weak = (_quoted(model.codes_with(answer)) for answer in ("yes", "no"))
        yield context.say(
            "model_lab.evidence",
            variable=context.which(result),
            name=context.models[model.model],
            reference=model.criterion == "reference",
            own=style.labelled(replace(model.leading, statistic=model.primary), model.standard),
            theirs=theirs and style.cells(theirs)[0],
            reason=tables.reason(context, model),
            fit=fit,
            weak=weak,
            open=_quoted(model.codes_with("too_few", "people_disagree")),
        )


def _quoted(codes: list[str]) -> Text:
    return some_quoted(codes, "others")


def _to_do(context: ReportContext) -> Iterator[Text]:
    say = context.say
    seen: dict[str, list[Text]] = {}
    for result, finding in context.findings("model"):
        if finding.topic != "selection" or model_outcomes.was_picked(context, result):
            seen.setdefault(finding.message, []).append(context.label(result))
    for message, labels in seen.items():
        yield rich("{}: {}", some(labels, 3, "variables"), message) if context.several else message
    if tables.with_shares(context) and not tables.printed_shares(context):
        yield say("model_lab.not_random")
    lacking = [
        say("model_lab.lacks", facts=list(facts), names=some(list(names), 4, "models"))
        for facts, names in _missing(context).items()
    ]
    if lacking:
        yield say(
            "model_lab.missing", setting=config_key("model_details"), parts=joined(lacking, "; ")
        )
    if unknown := context.settings.unmatched_details(list(context.models)):
        yield say("model_lab.unknown", names=list(map(in_quotes, unknown)))


def _lab(context: ReportContext) -> LabBlock | None:
    names = context.models
    if not names:
        return None
    tone, answer = _answer(context)
    best = {result.models[0].model for result in context.variables if result.models}
    is_named = len(best) == 1 and (len(names) == 1 or tone in ("met", "met_uncertain"))
    name = context.models[min(best)] if is_named else context.say("model_lab.a_model")
    title = context.say("model_lab.question", name=name, answer=answer)
    return LabBlock(title, [*_evidence(context), *_to_do(context)], tone, ("stand_in",))


MODELS = Topic(
    raters=_raters,
    statistics=_statistics,
    results=model_outcomes.results,
    brief=_brief,
    tables=(
        TableSpec(tables.stand_in, "lab"),
        TableSpec(tables.validity, "main"),
        TableSpec(tables.corrected_shares, "main"),
        TableSpec(tables.details, "models"),
        TableSpec(tables.groups, "models"),
        TableSpec(tables.categories, "models"),
        TableSpec(tables.code_agreement, "models"),
        TableSpec(tables.differences, "models"),
        TableSpec(tables.annotator_test, "lab"),
    ),
    lab=_lab,
)
