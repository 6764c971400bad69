"""Each model against the people or the reference."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.assess.estimator import panel_of
from irrflow.assess.model_agreement import Contest, model_differences, pair_statistic
from irrflow.assess.reference import (
    against_reference,
    category_members,
    is_scale,
    on_items,
    rows_by_group,
    scale_points,
)
from irrflow.model.estimate import Estimate
from irrflow.model.facets import Difference
from irrflow.model.ratings import Floats, Ratings
from irrflow.model.validation import AnnotatorTest, Criterion, InGroup, LeftOut, ModelResult
from irrflow.settings.analysis import Analysis
from irrflow.stats import annotator_test
from irrflow.stats.arrays import members, sums
from irrflow.stats.corrected_share import corrected_share, people_share, whole
from irrflow.stats.item_sample import ItemSample

_SCORES = {"accuracy", "macro_f1", "sensitivity", "specificity", "ppv", "npv", "f1"}
_SIDES = ("model", "criterion")
CONDITIONAL = "the variable applies to some items only, and the model may err on which"


def compare_models(
    ratings: Ratings, analysis: Analysis
) -> tuple[tuple[ModelResult, ...], tuple[Difference, ...]]:
    """Return the models, best first, and the differences between them."""
    names = ratings.raters_in("model")
    if not names:
        return (), ()
    people = ratings.independent()
    reference = ratings.take(ratings.given_by("reference")).first_readings()
    rows = members(ratings.rater, len(ratings.raters))
    runs = {name: ratings.take(rows[ratings.raters.index(name)]) for name in names}
    runs = {name: own for name, own in runs.items() if len(own.item)}
    results = [_model(name, own, people, reference, analysis) for name, own in runs.items()]

    def merit(result: ModelResult) -> float:
        found = result.leading
        return -np.inf if found is None or found.estimate is None else found.estimate

    results.sort(key=merit, reverse=True)
    ranked = [one for one in results if merit(one) > -np.inf]
    if len(ranked) < 2:
        return tuple(results), ()
    results[: len(ranked)] = (
        replace(one, rank=1 + sum(merit(other) > merit(one) for other in ranked)) for one in ranked
    )
    judges = reference if len(reference.item) else people
    shared = {one.model: on_items(runs[one.model], judges.item) for one in ranked}
    if judges is reference:
        shared = {name: own.first_readings() for name, own in shared.items()}
    return tuple(results), model_differences(judges, shared, analysis)


def _model(
    name: str, runs: Ratings, people: Ratings, reference: Ratings, analysis: Analysis
) -> ModelResult:
    """Agreement with the people is the mean over the runs. All else is of the first run."""
    answers = runs.first_readings()
    skipped = np.setdiff1d(
        np.union1d(people.item, reference.item), answers.item, assume_unique=True
    )
    skipped = skipped[~runs.ruled_out(runs.raters.index(name))[skipped]]
    people, reference = on_items(people, answers.item), on_items(reference, answers.item)
    n_outside, n_answers = runs.n_units(runs.item[runs.outside]), runs.n_units(runs.item)
    result = ModelResult(
        model=name,
        n_items=runs.n_units(np.union1d(people.item, reference.item)),
        estimates=(Estimate("outside_codebook", n_outside / n_answers, n_items=n_answers),),
        primary=pair_statistic(runs, analysis),
        criterion=None,
        n_coded=runs.n_units(answers.item),
        n_runs=1 if runs.occasion is None else int(np.count_nonzero(np.bincount(runs.occasion))),
        n_answers=n_answers,
        n_outside=n_outside,
        n_skipped=runs.n_units(skipped),
    )
    if not result.n_items:
        return result
    criterion, truth = _criterion(people, reference)
    scored = against_reference(
        _joined(on_items(answers, truth.item), truth),
        *_SIDES,
        analysis,
        result.primary,
        in_full=True,
    )
    kept = _SCORES | {result.primary, "category_kappa"}
    estimates = [
        replace(one, pair=None)
        for one in scored.estimates
        if one.statistic in kept or one.statistic.startswith("bland_altman")
    ]
    test = None
    if len(people.item):
        contest = Contest(people, [on_items(runs, people.item)], analysis)
        estimates += [*contest.overall(), *contest.by_code()]
        result = replace(result, is_pooled=contest.is_pooled)
        test, rates = _annotator_test(people, answers, analysis)
        estimates += rates
    if runs.categories:
        estimates += _shares(
            people if len(people.item) else reference, answers, analysis.confidence
        )
    return replace(
        result,
        estimates=(*estimates, *result.estimates),
        criterion=criterion,
        n_tied=0 if criterion == "reference" else result.n_items - scored.n_items,
        counts=scored.counts,
        mistakes=scored.mistakes,
        groups=scored.groups if criterion == "reference" else _in_groups(people, runs, analysis),
        test=test,
    )


def _in_groups(people: Ratings, runs: Ratings, analysis: Analysis) -> tuple[InGroup, ...]:
    """The group's column may be in the people's files alone, or in the model's."""
    runs = on_items(runs, people.item)
    parts = [(name, people.take(rows)) for name, rows in rows_by_group(people)] or [
        (name, on_items(people, runs.item[rows])) for name, rows in rows_by_group(runs)
    ]
    found = ((name, tuple(Contest(own, [runs], analysis).overall())) for name, own in parts)
    return tuple(InGroup(name, estimates[0].n_items, estimates) for name, estimates in found)


def _criterion(people: Ratings, reference: Ratings) -> tuple[Criterion, Ratings]:
    """Without a reference, an item has its mean score, or the code that is commoner than any other."""
    if len(reference.item):
        return "reference", reference
    _, first, item, size = np.unique(
        people.item, return_index=True, return_inverse=True, return_counts=True
    )
    if size.max() == 1:
        return "coder", people
    if not people.categories:
        return "mean", replace(people.take(first), value=sums(item, people.value, len(size)) / size)
    keys = item * len(people.categories) + people.value
    _, example, votes = np.unique(keys, return_index=True, return_counts=True)
    most = np.zeros(len(size), np.intp)
    np.maximum.at(most, item[example], votes)
    leaders = example[votes == most[item[example]]]
    return "majority", people.take(leaders[np.bincount(item[leaders])[item[leaders]] == 1])


def _joined(answers: Ratings, truth: Ratings) -> Ratings:
    pick = np.concatenate([np.arange(len(answers.item)), np.zeros(len(truth.item), np.intp)])
    groups = [one.group for one in (answers, truth) if one.group is not None]
    return replace(
        answers.take(pick),
        group=np.concatenate(groups) if groups else None,
        raters=_SIDES,
        item=np.concatenate([answers.item, truth.item]),
        rater=np.repeat([0, 1], [len(answers.item), len(truth.item)]),
        value=np.concatenate([answers.value, truth.value]),
    )


def _annotator_test(
    people: Ratings, answers: Ratings, analysis: Analysis
) -> tuple[AnnotatorTest | None, list[Estimate]]:
    panel, k = panel_of(people), len(people.categories)
    rate, advantage = (
        Estimate(statistic, n_items=panel.n_items, confidence=analysis.confidence)
        for statistic in ("winning_rate", "advantage_probability")
    )
    place = np.zeros(len(people.items), np.intp)
    place[answers.item] = np.arange(len(answers.item))
    given = answers.take(place[panel.item_ids])

    def run(answer: NDArray[Any]) -> annotator_test.Turns | None:
        """``answer`` has k, or NaN among scores, for one outside the codebook."""
        if not is_scale(people):
            lead = annotator_test.lead_in_labels(panel, answer)
        else:
            points = np.append(scale_points(people), np.nan)
            own, score = (points[answer], points[panel.value]) if k else (answer, panel.score)
            lead = annotator_test.lead_in_scores(panel, score, np.nan_to_num(own, nan=np.inf))
        return annotator_test.leave_each_out(panel, lead, analysis.model_margin)

    turns = panel.n_items and run(np.where(given.outside, k, given.value) if k else given.value)
    if not turns:
        reason = f"no person shares {annotator_test.FEWEST_ITEMS} items with another and the model"
        return None, [replace(one, undefined=reason) for one in (rate, advantage)]
    constants = {
        value: run(np.full(panel.n_items, value)) or turns for value in _likely(people, panel.value)
    }
    constant, baseline = max(constants.items(), key=lambda entry: entry[1].winning_rate)
    columns = (turns.model_advantage, turns.person_advantage, turns.p, turns.model_wins)
    test = AnnotatorTest(
        margin=analysis.model_margin,
        n_items=ItemSample.of(panel).n,
        people=tuple(
            map(
                LeftOut,
                (people.raters[number] for number in panel.rater_ids[turns.rater]),
                panel.workload[turns.rater].tolist(),
                *(column.tolist() for column in columns),
            )
        ),
        passed=turns.passed,
        baseline=people.label(constant),
        baseline_rate=baseline.winning_rate,
        baseline_passed=baseline.passed,
    )
    return test, [
        replace(rate, estimate=turns.winning_rate),
        replace(advantage, estimate=turns.advantage_probability),
    ]


def _likely(people: Ratings, values: Floats) -> list[float]:
    """Return the best constant answers: the commonest and, on a scale, that nearest the mean."""
    used, counts = np.unique(values, return_counts=True)
    middle = [np.abs(used - values.mean()).argmin()] if is_scale(people) else []
    return list(used[[counts.argmax(), *middle]].tolist())


def _shares(people: Ratings, answers: Ratings, confidence: float) -> Iterator[Estimate]:
    """Yield each category's share by the model, by the people, and corrected."""
    items, item, size = np.unique(people.item, return_inverse=True, return_counts=True)
    holds, n_corpus = category_members(people), answers.n_units(answers.item)
    weight = np.ones(len(people.items)) if people.weight is None else people.weight
    sample = ItemSample(weight[items], None if people.cluster is None else people.cluster[items])
    answer = np.zeros(len(people.items), np.intp)
    answer[answers.item] = np.where(answers.outside, len(holds) - 1, answers.value)
    in_corpus = sums(answer[answers.item], weight[answers.item], len(holds)) @ holds / n_corpus
    labels, corrected = people.codes or people.categories, []
    for label, has, raw in zip(labels, holds.T, in_corpus.tolist(), strict=True):
        share = sums(item, has[people.value], len(items)) / size
        yield Estimate("model_share", raw, category=label, n_items=n_corpus, confidence=confidence)
        yield replace(people_share(sample, share, confidence), category=label)
        corrected.append(
            corrected_share(sample, share, has[answer[items]], raw, n_corpus, confidence)
        )
    for label, one in zip(labels, corrected if people.codes else whole(corrected), strict=True):
        shown = Estimate(one.statistic, undefined=CONDITIONAL) if people.only_if else one
        yield replace(shown, category=label)
