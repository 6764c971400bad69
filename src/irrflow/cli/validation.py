"""References and models as the terminal shows them."""

from collections.abc import Iterator

from irrflow.cli.terminal import say, say_more, table
from irrflow.model.errors import listed, quoted
from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.model.validation import AgainstReference, ModelResult, of_coders
from irrflow.notation import display, numbers
from irrflow.notation.numbers import counted
from irrflow.notation.statistics import STATISTICS
from irrflow.report.selection import VERDICTS
from irrflow.report.style import confidence_label
from irrflow.report.text import as_plain
from irrflow.report.wording import Wording

MOST_SHOWN = 12
_ANSWERS = {
    "yes": "may stand in",
    "uncertain": "may probably stand in",
    "no": "may not stand in",
    "people_disagree": "cannot be judged",
    "too_few": "cannot be judged",
    None: "not judged",
}


def show_validation(result: VariableResult) -> None:
    """Print each coder against the reference, then each model, for ``check``."""
    coders = of_coders(result.against_reference)
    noun = result.unit.name if result.unit else "item"
    for one in coders[:MOST_SHOWN]:
        say(f"{one.rater} against the reference ({counted(one.n_items, noun)})", "bold", 2)
        _show(_of_coder(one, result), one)
        if len(coders) <= 3:
            _show_categories(one)
    for model in result.models[:MOST_SHOWN]:
        shared = f"{model.n_items:,} of its {counted(model.n_coded, noun)} compared"
        say(f"Model {model.model} ({shared}): {_answer(model)}. {_reason(model)}.", "bold", 2)
        first = ", first against the reference" * (model.criterion == "reference")
        say(f"Agreement is {STATISTICS[model.primary].name}{first}.", "dim", 2)
        _show(_of_model(model), model)
    say_more(len(coders[MOST_SHOWN:]) + len(result.models[MOST_SHOWN:]))


def verdict_rows(result: VariableResult) -> Iterator[tuple[str, ...]]:
    """Yield rows of variable, coefficient, estimate, interval and verdict, for ``run``."""
    for one in of_coders(result.against_reference)[:MOST_SHOWN]:
        if one.headline:
            cells = display.cells(one.headline, one.standard)[:3]
            yield f"{result.name}: {one.rater} against the reference", *cells, VERDICTS[one.verdict]
    for model in result.models[:MOST_SHOWN]:
        if model.leading:
            cells = display.cells(model.leading, model.standard)[:3]
            yield f"{result.name}: {model.model}", *cells, _answer(model)


def _reason(model: ModelResult) -> str:
    words = Wording(nouns={"raters": "coders", "items": "items"})
    return as_plain(words(f"model_reason.{model.reason}", mark=numbers.mark(model.standard or 0)))


def _answer(model: ModelResult) -> str:
    weak = model.exceptions
    exceptions = f", except for {listed(list(map(quoted, weak)))}" if weak else ""
    return _ANSWERS[model.answer] + exceptions


def _of_coder(one: AgainstReference, result: VariableResult) -> list[Estimate | None]:
    limits = [f"bland_altman_{part}" for part in ("bias", "lower", "upper")]
    return [one.headline, *map(one.find, ["accuracy", "macro_f1"] if result.categories else limits)]


def _of_model(model: ModelResult) -> list[Estimate | None]:
    beside = ["agreement_with_people", "agreement_among_people", "agreement_gap"]
    rates = ["winning_rate", "advantage_probability"] if model.test else []
    against = [model.primary, "accuracy", "macro_f1"] if model.criterion == "reference" else []
    return list(map(model.find, (*against, *beside, *rates)))


def _show(estimates: list[Estimate | None], whole: AgainstReference | ModelResult) -> None:
    if found := [one for one in estimates if one]:
        rows = [display.cells(one, whole.standard)[:3] for one in found]
        rows[1:1] = [
            (
                f"  in {'group ' * one.group.isdecimal()}{one.group} ({counted(one.n_items, 'item')})",
                *display.cells(one.estimates[0], whole.standard)[1:3],
            )
            for one in whole.groups
        ]
        table(("Statistic", "Estimate", confidence_label(found[0])), rows)


def _show_categories(one: AgainstReference) -> None:
    statistics = ("sensitivity", "specificity", "ppv", "npv")

    def cell(found: Estimate | None) -> str:
        return " ".join(display.cells(found)[1:3]) if found else ""

    rows = [
        (count.category, *(cell(one.find(name, count.category)) for name in statistics))
        for count in one.counts[:MOST_SHOWN]
    ]
    if rows:
        table(("Category", "Sensitivity", "Specificity", "PPV", "NPV"), rows)
