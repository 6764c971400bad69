"""Where a study stands, step by step, and what to do next."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from irrflow import storage
from irrflow.cycle.roster import current_roster
from irrflow.model.errors import InputError, Problem, Problems, listed, quoted
from irrflow.model.results import StudyResult
from irrflow.notation import display
from irrflow.notation.numbers import counted
from irrflow.pipeline import drawing, planning, settling
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings.conditions import parents_of
from irrflow.settings.config import Config
from irrflow.settings.cycle import Plan
from irrflow.web import exports
from irrflow.web.study import Study
from irrflow.workflow.runner import is_current

State = Literal["done", "to do", "waiting", "needs you", "optional", "later"]


@dataclass(frozen=True, slots=True)
class Step:
    """``action`` is what to do there, if this step is the next."""

    state: State
    summary: str
    action: str = ""


class Headline(NamedTuple):
    name: str
    coefficient: str
    estimate: str
    interval: str
    verdict: str


def steps(study: Study, results: list[Headline] | None) -> dict[str, Step]:
    """Return each step, by its screen."""
    looks: dict[str, Callable[[Study], Step]] = {
        "codebook": _codebook,
        "plan": _plan,
        "training": _training,
        "ratings": _ratings,
        "draw": _draw,
        "report": partial(_report, results=results),
        "settle": _settle,
    }
    found = {}
    for screen, look in looks.items():
        try:
            found[screen] = look(study)
        except InputError as error:
            found[screen] = Step("needs you", error.problems[0].located, "See what is wrong")
    return found


def next_screen(found: dict[str, Step]) -> str | None:
    """A question about the ratings holds up every other step."""
    if found["ratings"].state == "needs you":
        return "ratings"
    open_states = ("needs you", "to do", "waiting")
    return next((screen for screen, step in found.items() if step.state in open_states), None)


def slips_in_conditions(config: Config) -> Problems:
    """Find them before any ratings exist, since the coding sheets rest on the conditions."""
    slips = Problems()
    with slips.collecting():
        for name, parents in parents_of(list(config.variables), config.reading()).items():
            for parent, answers in parents.items():
                coding = config.coding(parent)
                known = set(map(label_key, (*coding.categories, *coding.off_scale)))
                unknown = [quoted(one) for one in answers if label_key(one) not in known]
                if coding.categories and unknown:
                    cause = (
                        f"{quoted(name)} applies only if {quoted(parent)} is {listed(unknown)}, "
                        f"which is none of its categories ({listed(coding.categories)})."
                    )
                    slips.append(Problem(cause, "Correct the answer under “Only if”."))
    return slips


def _codebook(study: Study) -> Step:
    slips_in_conditions(study.written()).raise_any()
    if names := list(study.written().variables):
        return Step("done", f"{counted(len(names), 'variable')}: {listed(names)}.")
    if study.preview().n_open:
        return Step("later", "It will be found in the files, once their questions are settled.")
    summary = "Name the variables and their codes, or let irrflow find them in the coders’ files."
    return Step("to do", summary, "Write the codebook")


def planned(study: Study) -> planning.Planned:
    known = {"per_participant": drawing.items_per_participant(study.folder, study.written())}
    return planning.plan(Plan.model_validate(known | study.notes.plan))


def _plan(study: Study) -> Step:
    if study.notes.plan:
        return Step("done", " ".join(planned(study).answers))
    return Step("optional", "Find how many items give the precision that you need.")


def _training(study: Study) -> Step:
    roster = [
        one for one in current_roster(study.folder, study.written()) if one.status != "master"
    ]
    if not roster:
        return Step("optional", "Score trainees against a key, with feedback and certificates.")
    n_certified = sum(one.status == "certified" for one in roster)
    others = "".join(f" {one.coder}: {one.status}." for one in roster if one.status != "certified")
    summary = f"{n_certified} of {counted(len(roster), 'coder')} certified.{others}"
    return Step("optional" if others else "done", summary)


def _ratings(study: Study) -> Step:
    seen, n_files = study.preview(), len(exports.present(study))
    if n_open := seen.n_open + len(exports.arrivals(study)):
        return Step(
            "needs you", f"{counted(n_open, 'question')} to settle.", "Answer the questions"
        )
    if first := seen.first:
        raters, items = counted(len(first.raters), "rater"), counted(len(first.items), "item")
        return Step("done", f"{raters} and {items}.")
    if n_files:
        return Step("done", f"{counted(n_files, 'file')}. No item is rated twice yet.")
    if seen.awaited:
        return Step("optional", "The ratings will come from the coding sheets.")
    summary = (
        "Add the coders’ files. If no one has coded yet, start from a list of items under Draw."
    )
    return Step("to do", summary, "Add the coders’ files")


def _draw(study: Study) -> Step:
    if not (sheets := drawing.progress(study.folder, study.written())):
        summary = "Draw the items to double-code, and hand out blind coding sheets."
        return Step("to do" if study.preview().awaited else "optional", summary, "Draw the subset")
    due = [one for one in sheets if not one.has_left]
    done, total = sum(one.n_done for one in due), sum(one.n_items for one in due)
    if late := sorted({one.coder for one in due if one.n_done < one.n_items}):
        summary = f"{done:,} of {counted(total, 'row')} filled in. Waiting for {listed(late)}."
        return Step("waiting", summary, "Collect the coding sheets")
    return Step("done", f"{counted(len(due), 'sheet')} filled in.")


def _settle(study: Study) -> Step:
    if not (intake := study.preview().whole):
        return Step("later", "Decide the items on which the coders differ.")
    state = settling.settlement(study.folder, study.config(), intake)
    if not state.n_disagreements:
        return Step("done", "The coders agree on every item.")
    summary = f"{state.n_settled:,} of {counted(state.n_disagreements, 'disagreement')} settled."
    is_done = state.n_settled == state.n_disagreements
    return Step("done" if is_done else "to do", summary, "Settle the disagreements")


def headlines(study: Study) -> list[Headline] | None:
    """Return each variable's result, or None if the report is out of date."""
    if not is_current(study.folder):
        return None
    result = storage.load(StudyResult, study.folder / "results/reliability.json")
    return [
        Headline(
            one.name, *display.cells(one.headline, one.standard)[:3], one.verdict or "undefined"
        )
        for one in result.variables
        if one.headline
    ]


def _report(study: Study, results: list[Headline] | None) -> Step:
    if not study.preview().whole:
        return Step("later", "The reliability section of your paper, in APA style.")
    if study.job and study.job.is_running:
        return Step("waiting", "The report is being made.", "See the report")
    if missed := [one.name for one in results or () if one.verdict == "missed"]:
        summary = f"Below the standard: {listed(missed)}. The report says what to fix."
        return Step("needs you", summary, "See what to fix")
    if results is not None:
        return Step("done", "Up to date.")
    return Step("to do", "The ratings are ready for it.", "Make the report")
