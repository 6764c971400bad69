"""Testing what was read, whichever route it came by."""

from collections.abc import Iterator
from dataclasses import replace

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.model.estimate import Finding, Strength
from irrflow.readers.arrange import Arranged, arranged
from irrflow.readers.formats.labels import fold, wildcard
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import reshape, vocabulary
from irrflow.readers.roles.columns import named, profile, question
from irrflow.readers.roles.dependence import Suspect, renamed_verdicts, suspects
from irrflow.readers.roles.evidence import (
    FEWEST_ROWS,
    is_fixed_by,
    likeness_among,
    share_with_one_sum,
)
from irrflow.readers.roles.layout import Layout
from irrflow.readers.roles.leftovers import panels
from irrflow.readers.roles.pairing import contradicting_column
from irrflow.readers.roles.profile import ROWS_COMPARED
from irrflow.readers.roles.rater_names import has_role, rater_called
from irrflow.readers.roles.raters import are_stated
from irrflow.readers.roles.sheets import is_left_out
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

RELATED_SCALES = 0.35


def tested(tables: list[Table], options: ReadOptions) -> Arranged:
    """Ask about a rater who may be none. Where the user named that rater, it is only a finding."""
    found = arranged(tables, options)
    layouts, findings = found.gathered.layouts, []
    _check_ignored(tables, found, options)
    for suspect in _suspects(found):
        if _is_stated(suspect.raters[0], options) or not suspect.choices:
            strength: Strength = "clear" if suspect.choices else "suggestive"
            findings.append(Finding("reading", strength, suspect.cause, raters=suspect.raters))
        elif suspect.is_settled and suspect.raters[0] not in options.ignore:
            return tested(tables, options.updated(ignore=[*options.ignore, *suspect.raters]))
        else:
            own = (
                one.table for one in layouts if any(s.rater == suspect.raters[0] for s in one.slots)
            )
            raise question(next(own, layouts[0].table), suspect.cause, suspect.choices)
    findings += (
        Finding("reading", "clear", message) for message in _other_layouts(layouts[0], options)
    )
    if not are_stated(options) and (doubt := _little_agreement(found)):
        message = f"{doubt}. Check that they are raters, and not one coder's variables."
        findings.append(Finding("reading", "suggestive", message))
    unvaried = [] if options.variables else _never_disputed(found)
    return replace(found, findings=tuple(findings), unvaried=unvaried)


def _other_layouts(layout: Layout, options: ReadOptions) -> Iterator[str]:
    """Say where stated raters' columns look like counts, or like places with names beside them."""
    if not (options.rater_columns or options.header_pattern):
        return
    table = layout.table.take(slice(ROWS_COMPARED))
    for panel in panels(replace(layout, table=table)):
        are_numbers = all(one.is_numeric for one in panel.raters) and len(table) >= FEWEST_ROWS
        if are_numbers and share_with_one_sum(panel.raters) == 1:
            yield (
                f"The columns {named(table, panel.positions)} have the same sum in every row, as "
                f"counts of raters do. If they are counts, name them with {option('count_columns')}."
            )
    names = [] if options.slots else reshape.name_columns(table, options)
    if any(len(table.columns[position].counts) > 1 for position in names):
        yield (
            f"{named(table, names)} seem to show that the raters change from item to item. "
            f"If so, name these columns with {option('name_columns')}, and no other layout."
        )


def _little_agreement(found: Arranged) -> str:
    """Poor raters look just like one coder's related scales, so this is no ground for a question."""
    layout = found.gathered.layouts[0]
    if not found.options.rater_columns or found.options.models or found.options.reference:
        return ""
    positions, table = (
        [slot.column for slot in layout.slots],
        layout.table.take(slice(ROWS_COMPARED)),
    )
    columns = [profile(table, position) for position in positions]
    if all(vocabulary.names_a_role(one.name) or not one.name for one in columns):
        return ""
    alike = likeness_among(columns)
    if alike.is_like_chance:
        return f"{named(table, positions)} agree no better than chance"
    are_like_scales = (
        len(columns) > 2 and alike.rows >= FEWEST_ROWS and alike.value < RELATED_SCALES
    )
    return f"{named(table, positions)} agree only as related scales do" if are_like_scales else ""


def _never_disputed(found: Arranged) -> list[str]:
    """Beside variables on which the raters differ, one on which they never do may be no rating."""
    if not (found.options.rater or found.options.rater_from):
        return []
    fixed = [one for one in found.compared if is_fixed_by(one.item, one.cells)]
    if len(fixed) == len(found.compared):
        return []
    return [one.name for one in fixed if len(one.item) >= 40 and len(one.cells.counts) > 1]


def _suspects(found: Arranged) -> list[Suspect]:
    gathered, options = found.gathered, found.options
    if not gathered.variables or options.count_columns or options.rater_from == "row":
        return []
    raters = gathered.variables[0].raters
    coders = {name for name in raters if not has_role(name, options)}
    found_in_all = [
        *renamed_verdicts(coders, options.rater_names),
        *suspects(gathered.variables, raters, coders, gathered.layouts),
    ]
    kept = coders & {rater_called(name, raters, options) for name in options.keep_raters}
    if not kept:
        return found_in_all
    # The user has vouched for a kept rater's likeness to the others, so it counts against none.
    rest = suspects(gathered.variables, raters, coders - kept, gathered.layouts)
    return [*(one for one in found_in_all if one.raters[0] in kept), *rest]


def _is_stated(rater: str, options: ReadOptions) -> bool:
    in_columns = any(coding.rater_columns for coding in options.codings) or options.column_pairs
    named = (*options.raters, *options.keep_raters)
    return in_columns or any(rater_called(name, [rater], options) for name in named)


def _check_ignored(tables: list[Table], found: Arranged, options: ReadOptions) -> None:
    """A misspelt name would leave in what the user wants out."""
    for name in options.ignore:
        fits, alone = wildcard(name), found.options.updated(ignore=[name])
        keys = filter(None, (found.options.rater, found.options.variable_column))
        columns = [table[key] for key in keys for table in tables if key in table]
        texts = (text for one in columns for text in (*one.counts, *one.value_labels.values()))
        is_known = (
            any(fold(name) in fold(" ".join(table.header)) or name in table for table in tables)
            or any(is_left_out(table, alone) for table in tables)
            or any(map(fits, (*options.rater_names.values(), *texts)))
            or options.name_columns
            or found.options.name_columns
        )
        if not is_known:
            cause = f"No column, variable, rater, file or sheet is called {quoted(name)}."
            raise InputError(Problem(cause, f"Correct {option('ignore')}."))


def pairing_doubts(parts: list[Arranged], options: ReadOptions) -> list[Finding]:
    """Ask where another column shows that rows of different items were paired."""
    layouts = [layout for part in parts for layout in part.gathered.layouts]
    if not (name := contradicting_column(layouts)):
        return []
    item = parts[0].options.item
    paired = "position" if not layouts[0].item else listed(list(map(quoted, item)))
    cause = f"The raters' rows are paired by {paired}, but {quoted(name)} shows them to be different items."
    if options.item:
        return [Finding("reading", "clear", f"{cause} Check {option('item')}.")]
    choices = (
        Choice(f"pair them by {quoted(name)}", {"item": [name]}),
        Choice(f"pair them by {paired}", {"item": item}),
    )
    raise question(layouts[0].table, cause, choices)
