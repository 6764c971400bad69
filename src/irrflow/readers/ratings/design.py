"""The design of what was read: each rater's role, the participants and the occasions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irrflow.model.design import Design, Role
from irrflow.model.errors import Problem, Problems, closest, listed, quoted
from irrflow.readers.ratings.periods import DATE
from irrflow.readers.roles.rater_names import is_among
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

if TYPE_CHECKING:  # the Python door needs no reader of files
    from irrflow.readers.ratings.file_sets import FileSet


def design_of(
    raters: Sequence[str],
    file_sets: Sequence["FileSet"],
    options: ReadOptions,
    occasions: tuple[str, ...] = (),
) -> Design:
    named: list[tuple[str, str, Role]] = [("models", name, "model") for name in options.models]
    named += [("reference", options.reference, "reference")] if options.reference else []
    roles: dict[str, Role] = {}
    problems = Problems()
    # Trainees' files and a key need not hold the study's reference or models.
    is_certifying = any(one.role == "key" for one in file_sets)
    for key, pattern, role in named:
        found = [name for name in raters if is_among(name, [pattern], options)]
        if not found and not is_certifying:
            near = closest(pattern, raters)
            cause = (
                f"No rater, column or file is called {quoted(pattern)} (raters: {listed(raters)})."
            )
            mend = f"Did you mean {quoted(near)}? " if near else ""
            problems.append(Problem(cause, f"{mend}Correct {option(key)}."))
        elif role == "reference" and len(found) > 1:
            cause = f"There can be one reference, but {quoted(pattern)} names {listed(found)}."
            problems.append(Problem(cause, f"Name one of them with {option(key)}."))
        roles |= dict.fromkeys(found, role)
    problems.raise_any()
    roles |= {one.rater: one.role for one in file_sets if one.rater and one.role != "coder"}
    are_counted = bool(options.count_columns)
    are_dates = bool(occasions) and all(map(DATE.fullmatch, occasions))
    has_slots = options.slots or are_counted
    return Design(roles, options.cluster, occasions, has_slots, are_counted, are_dates)
