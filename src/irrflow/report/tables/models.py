"""Tables of the models: their validity, their categories, and the shares that they give."""

from collections.abc import Iterator

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.model.validation import ModelResult
from irrflow.report import intervals
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import series
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.style import symbol
from irrflow.report.tables.parts import (
    Row,
    in_units,
    sections,
    share,
    table,
    with_interval,
    without_empty_columns,
)
from irrflow.report.tables.reference import statistic_name
from irrflow.report.text import DASH, Text, joined, rich

BESIDE = ("agreement_with_people", "agreement_among_people", "agreement_gap")


def all_models(context: ReportContext) -> list[ModelResult]:
    return [model for result in context.variables for model in result.models]


def stability(result: VariableResult, model: ModelResult) -> Estimate | None:
    own = (one.estimates[0] for one in result.intra_rater if one.rater == model.model)
    return next(own, None)


def _has(context: ReportContext, statistic: str) -> bool:
    found = (model.find(statistic) for model in all_models(context))
    return any(one and one.estimate is not None for one in found)


def validity(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for model in result.models:
            own, theirs, gap = map(model.find, BESIDE)
            against = model.headline if model.criterion == "reference" else None
            rates = map(model.find, ("winning_rate", "advantage_probability"))
            yield [
                context.models[model.model],
                f"{(model.leading.n_items if model.leading else 0):,}",
                with_interval(context, against, model.standard),
                with_interval(context, own, model.standard),
                context.style.cells(theirs)[0],
                with_interval(context, gap),
                *(context.style.cells(rate)[0] for rate in rates),
                context.style.cells(stability(result, model), model.standard)[0],
                share(model.n_outside / model.n_answers) if has_outside else DASH,
            ]

    models = all_models(context)
    over_runs = [stability(result, one) for result in context.variables for one in result.models]
    has_outside = any(model.n_outside for model in models)
    header = ["Model", "Items", "With reference", *_beside_heads(context)]
    header += ["ω", "ρ", "Runs", "Invalid (%)"]
    return table(
        context,
        "models",
        *without_empty_columns(header, sections(context, rows)),
        one=len(context.models),
        symbols=_measures(context),
        people=_has(context, "agreement_with_people"),
        among=_has(context, "agreement_among_people"),
        pooled=any(model.is_pooled for model in models),
        test=_has(context, "winning_rate"),
        runs=list(dict.fromkeys(statistic_name(one.statistic) for one in over_runs if one)),
        outside=has_outside,
        methods=intervals.methods(context, (model.leading for model in models)),
        ranked=any(model.rank for model in models),
    )


def groups(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for model in result.models:
            for one in model.groups:
                yield [
                    context.models[model.model],
                    one.group,
                    f"{one.n_items:,}",
                    with_interval(context, one.find(model.primary), model.standard),
                    with_interval(context, one.find(BESIDE[0]), model.standard),
                    context.style.cells(one.find(BESIDE[1]))[0],
                    with_interval(context, one.find(BESIDE[2])),
                ]

    header = ["Model", "Group", "Items", "With reference", *_beside_heads(context)]
    found = without_empty_columns(header, sections(context, rows))
    return table(context, "model_groups", *found, (0, 1), one=len(context.models))


def _beside_heads(context: ReportContext) -> list[str]:
    return [f"With {context.raters}", f"Among {context.raters}", "Difference"]


def _measures(context: ReportContext) -> Text:
    """Name each coefficient and, if they differ, its variables."""
    labels: dict[str, list[Text]] = {}
    for result in context.variables:
        if result.models:
            labels.setdefault(result.models[0].primary, []).append(context.label(result))
    if len(labels) == 1:
        return statistic_name(*labels)
    return series(
        rich("{} for {}", statistic_name(one), series(own)) for one, own in labels.items()
    )


def is_random_sample(context: ReportContext, model: ModelResult) -> bool:
    """A recorded draw vouches only for its own items, and only if each had the same chance."""
    if context.settings.random:
        return True
    sample = context.study.sample
    draw = sample and sample.draw
    if not draw or draw.n_outside or draw.uncoded:
        return False
    return draw.method in ("simple", "stratified") and _n_sampled(model) == draw.n_drawn


def _n_sampled(model: ModelResult) -> int:
    return next(one.n_items for one in model.estimates if one.statistic == "people_share")


def _has_shares(model: ModelResult) -> bool:
    shares = (one for one in model.estimates if one.statistic == "corrected_share")
    return any(one.estimate is not None for one in shares)


def with_shares(context: ReportContext) -> list[tuple[VariableResult, ModelResult]]:
    """Return each variable's best model, of those that coded more than the people did."""
    found = []
    for result in context.variables:
        wider = (one for one in result.models if one.n_coded > one.n_items and _has_shares(one))
        if model := next(wider, None):
            found.append((result, model))
    return found


def printed_shares(context: ReportContext) -> list[tuple[VariableResult, ModelResult]]:
    return [pair for pair in with_shares(context) if is_random_sample(context, pair[1])]


def corrected_shares(context: ReportContext) -> PrintedTable:
    printed = printed_shares(context)
    chosen = {result.name: model for result, model in printed}

    def rows(result: VariableResult) -> Iterator[Row]:
        if model := chosen.get(result.name):
            for category in result.categories or ():
                statistics = ("model_share", "people_share", "corrected_share")
                found = (model.find(statistic, category) for statistic in statistics)
                # These are the paper's own figures, so they get a decimal.
                yield [category, *(in_units(context, one, 1, 100) for one in found)]

    sources: dict[tuple[str, int, int], list[Text]] = {}
    for result, model in printed:
        key = (model.model, model.n_coded, _n_sampled(model))
        sources.setdefault(key, []).append(context.label(result))
    said = [
        context.say(
            "corrected_shares.source",
            name=context.models[name],
            n=n,
            shared=shared,
            variable=labels if len(sources) > 1 else "",
        )
        for (name, n, shared), labels in sources.items()
    ]
    return table(
        context,
        "corrected_shares",
        ["Category", "Model", "Sample", "Corrected"],
        sections(context, rows),
        reference=not _has(context, "agreement_with_people"),
        models=joined(said, "; "),
        outside=any(model.n_outside for _, model in printed),
    )


def _category_rows(
    context: ReportContext, result: VariableResult, statistics: tuple[str, ...]
) -> Iterator[Row]:
    for model in result.models:
        for count in model.counts:
            found = [model.find(statistic, count.category) for statistic in statistics]
            if found[-1] and (count.in_reference or count.given):
                cells = (with_interval(context, one) for one in found)
                name = context.models[model.model]
                yield [name, count.category, f"{count.in_reference:,}", *cells]


def categories(context: ReportContext) -> PrintedTable:
    models = [model for model in all_models(context) if model.counts]
    criteria = dict.fromkeys(model.criterion for model in models)
    return table(
        context,
        "model_categories",
        ["Model", "Category", rich("<i>n</i>"), "Precision (%)", "Recall (%)", "F1"],
        sections(context, lambda one: _category_rows(context, one, ("ppv", "sensitivity", "f1"))),
        (0, 1),
        one=len(context.models),
        criteria=series([context.say(f"criterion.{one}") for one in criteria] or [""], "or"),
        tied=any(model.n_tied for model in models),
    )


def code_agreement(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        return ([*row[:2], *row[3:]] for row in _category_rows(context, result, BESIDE))

    header = ["Model", "Category", *_beside_heads(context)]
    found, one = sections(context, rows), len(context.models)
    return table(context, "model_code_agreement", header, found, (0, 1), one=one)


def differences(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in result.differences:
            if one.of == "models":
                found = one.estimates[0]
                yield [
                    *(context.models[name] for name in one.between),
                    f"{one.n_shared:,}",
                    symbol(found.statistic),
                    context.style.cells(one.across)[0],
                    *context.style.cells(found),
                    context.style.p_cell(found.p_corrected),
                ]

    header: list[Text] = ["First model", "Second model", "Items", "Statistic", "With each other"]
    header += ["Difference", context.ci_head, context.style.p_head]
    return table(context, "model_differences", header, sections(context, rows), (0, 1))


def details(context: ReportContext) -> PrintedTable:
    """The Method spells out a few models itself."""
    names = context.models
    rows = [
        [context.models[name], *(fact or DASH for fact in facts)]
        for name in names
        if (own := context.settings.details_of(name))
        and any(facts := (own.version, own.date, own.settings, own.prompt))
    ]
    found = [Section(None, rows)] if len(names) > MOST_SPELLED_OUT else []
    header = ["Model", "Version", "Date", "Settings", "Prompt"]
    return table(context, "model_details", header, found, (0, 1, 2, 3, 4))


def annotator_test(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for model in result.models:
            for turn in model.test.people if model.test else ():
                yield [
                    context.models[model.model],
                    context.team[turn.rater],
                    f"{turn.n_items:,}",
                    share(turn.model_advantage),
                    share(turn.person_advantage),
                    context.style.p_cell(turn.p),
                    "Yes" if turn.model_wins else "No",
                ]

    header: list[Text] = ["Model", "Person left out", "Items", "Model (%)", "Person (%)"]
    header += [context.style.p_head, "Model wins"]
    return table(context, "annotator_test", header, sections(context, rows), (0, 1))


def stand_in(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for model in result.models:
            yield [
                context.models[model.model],
                context.say(f"model_answer.{model.answer}"),
                with_interval(context, model.leading, model.standard),
                reason(context, model),
                *(
                    joined(model.codes_with(*answers), ", ") or DASH
                    for answers in (("yes",), ("no",), ("too_few", "people_disagree"))
                ),
            ]

    header = ["Model", "May stand in", "Agreement", "Why"]
    header += ["Codes that meet the standard", "Codes below it", "Codes not judged"]
    header, found = without_empty_columns(header, sections(context, rows))
    return table(context, "stand_in", header, found, tuple(range(len(header))))


def reason(context: ReportContext, model: ModelResult) -> Text:
    mark = context.style.mark(model.standard or 0)
    return context.say(f"model_reason.{model.reason}", mark=mark)
