"""Trying a question's choices, to say what each leads to and to drop those that lead nowhere."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from irrflow.model.errors import Choice, InputError, listed
from irrflow.notation.numbers import counted
from irrflow.readers.arrange import Arranged, arranged
from irrflow.readers.formats.table import Table
from irrflow.readers.roles.columns import CHOOSE
from irrflow.readers.roles.rater_names import has_role
from irrflow.settings.options import answered, option
from irrflow.settings.reading import ReadOptions
from irrflow.settings.segments import SegmentOptions
from irrflow.stats.arrays import row_keys

MOST_CHOICES = 16
ANOTHER_QUESTION = "one more question follows"

Loader = Callable[[ReadOptions], list[Table]]


def previewed(error: InputError, options: ReadOptions, load: Loader) -> InputError:
    """Only the first question is put, since the others may follow from it."""
    first = next((one for one in error.problems if one.choices), None)
    if first is None:
        return error
    tried = [_tried(choice, options, load) for choice in first.choices[:MOST_CHOICES]]
    working = list(filter(None, tried))
    if not working and first.mend == CHOOSE:
        columns = listed([option(key) for key in ("item", "rater", "variables")])
        first = replace(first, mend=f"No reading of it works. Name the columns with {columns}.")
    return InputError(
        replace(first, choices=tuple(working)),
        *(one for one in error.problems if not one.choices and not working),
    )


def _tried(choice: Choice, options: ReadOptions, load: Loader, depth: int = 1) -> Choice | None:
    own = answered(options, choice)
    if choice.preview or choice.is_order or choice.settings.keys() & SegmentOptions.model_fields:
        return choice  # whoever asked knows better, or the files are then read in another way
    try:
        preview = _preview(arranged(load(own), own))
    except InputError as error:
        further = [one for problem in error.problems[:1] for one in problem.choices[:MOST_CHOICES]]
        leads_on = any(not depth or _tried(one, own, load, depth - 1) for one in further)
        preview = ANOTHER_QUESTION if leads_on else ""
    return replace(choice, preview=preview) if preview else None


def _preview(found: Arranged) -> str:
    if not found.is_workable:
        return ""
    gathered, options, variables = found.gathered, found.options, found.compared
    first = variables[0]
    used = np.unique(np.concatenate([one.rater for one in variables])).tolist()
    names = [first.raters[number] for number in used]
    coders = [name for name in names if not has_role(name, options)]
    parts = [counted(len(coders), "rater")]
    if options.count_columns:
        parts = [f"{counted(len(coders), 'rating')} each"]
    elif coders and max(map(len, coders)) < 25:
        parts[0] += f" [{listed(coders, 3)}]"
    if others := [name for name in names if has_role(name, options)]:
        parts[0] += f" beside {listed(others, 2)}"
    if gathered.occasions:
        n_readings = max(np.bincount(row_keys([one.item, one.rater])).max() for one in variables)
        parts.append(f"{counted(int(n_readings), 'reading')} each")
    n_items = max(int((np.bincount(one.item) > 1).sum()) for one in variables)
    parts.append(counted(n_items, "item"))
    if len(variables) > 1:
        parts.append(f"{len(variables)} variables")
    return ", ".join(parts)
