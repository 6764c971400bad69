"""Every variable's entries to Ratings, within the design of the study."""

from collections.abc import Sequence
from dataclasses import replace

from irrflow.model.design import Design
from irrflow.model.errors import InputError, Problem, Problems
from irrflow.model.estimate import Finding, Note
from irrflow.model.ratings import Ratings
from irrflow.readers.formats.labels import fold
from irrflow.readers.ratings import conditions, follow_ups, identity, origins, shortcuts
from irrflow.readers.ratings.assemble import Assembled, NothingToCompare, assemble
from irrflow.readers.ratings.complaints import NotRatings
from irrflow.readers.ratings.design import design_of
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.ratings.gather import Gathered
from irrflow.readers.ratings.repeats import Repeated
from irrflow.readers.ratings.sets import assemble_sets, has_several_codes
from irrflow.readers.ratings.unmatched import Unmatched
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions


def interpret(
    gathered: Gathered,
    file_sets: Sequence[FileSet],
    options: ReadOptions,
    problems: Problems,
    *,
    chosen: bool,
) -> list[Assembled]:
    """A variable with nothing to compare is passed over, unless the user has ``chosen`` it."""
    lacks_cells = bool(problems)
    ignored = set() if chosen else set(map(fold, options.ignore))
    variables = {one.name: one for one in gathered.variables if fold(one.name) not in ignored}
    try:
        raters = gathered.variables[0].raters if variables else ()
        design = design_of(raters, file_sets, options, gathered.occasions)
        parents = conditions.parents_of(list(variables), options)
    except InputError as error:
        raise InputError(*problems, *error.problems) from None
    unmatched = Unmatched(gathered, options)
    if unmatched.problems:  # the cells would be judged without the settings that were meant
        raise InputError(*problems, *unmatched.problems)
    if not options.as_typed:
        alike = identity.alike_items(gathered.items)
        exports = () if file_sets[0].is_returned else file_sets[0].files
        n_exported = sum(one.origin.file in exports for one in gathered.tables)
        for entries in variables.values():
            problems += identity.split_raters(entries, design.roles)
            problems += identity.split_items(entries, alike, n_exported)
    is_only_about_values = not problems
    found: dict[str, Assembled] = {}
    empty, unfit, refused = Problems(), Problems(), set[str]()
    repeats: list[list[Problem]] = []
    for name, wanted in parents.items():
        if refused & wanted.keys():  # its cells cannot be judged until its parent's are
            refused.add(name)
            continue
        try:
            found[name] = _variable(variables[name], wanted, found, design, options)
        except NothingToCompare as error:
            empty += error.problems
        except Repeated as error:
            repeats.append(_about_repeats(error, file_sets, chosen=chosen))
            refused.add(name)
        except InputError as error:
            is_unfit = isinstance(error, NotRatings) and not chosen
            may_leave = not chosen and len(variables) > 1 and not wanted
            (unfit if is_unfit else problems).extend(
                shortcuts.with_way_out(error.problems, [name]) if may_leave else error.problems
            )
            refused.add(name)
    if repeats:  # the root question, which every variable would ask again
        raise InputError(*max(repeats, key=lambda own: len(own[0].choices)), *problems)
    if not (found or problems):
        problems += unfit
    if (chosen and not lacks_cells and not options.may_wait) or not (found or problems):
        problems += empty
    if not (found or problems):
        problems.append(Problem("No ratings were found.", f"Check {option('variables')}."))
    if problems:
        are_many = len(refused) >= shortcuts.FEWEST_VARIABLES
        is_crowded = are_many and found and is_only_about_values and not chosen
        in_doubt = [name for name in variables if name in refused]
        asked = shortcuts.with_way_out(problems, in_doubt) if is_crowded else problems
        raise InputError(*shortcuts.with_common_answers(asked))
    results: list[Assembled] = []
    of_all = [*gathered.findings, *unmatched.findings.get("", [])]
    names = [name for name in variables if name in found]
    hints = dict(follow_ups.unstated([found[name].readings[0] for name in names]))
    for name in names:
        findings = [*([] if results else of_all), *unmatched.findings.get(name, [])]
        findings += [hints[name]] if name in hints else []
        readings = [_in_context(one, gathered, findings) for one in found[name].readings]
        results.append(found[name]._replace(readings=readings))
    return results


def _about_repeats(error: Repeated, file_sets: Sequence[FileSet], *, chosen: bool) -> list[Problem]:
    """Variables that the user has chosen cannot become the names in a column or of files."""
    barred = {"variable_column", "variable_from"} if chosen else set()
    if sum(one.role == "coder" for one in file_sets) > 1:  # no answer reaches a coding sheet
        barred |= origins.SETTINGS
    first, *rest = error.problems
    choices = (one for one in first.choices if barred.isdisjoint(one.settings))
    return [replace(first, choices=tuple(choices)), *rest]


def _variable(
    entries: Entries,
    wanted: dict[str, list[str]],
    parents: dict[str, Assembled],
    design: Design,
    options: ReadOptions,
) -> Assembled:
    read = assemble_sets if has_several_codes(entries, options) else assemble
    if not wanted:
        return read(entries, options, design)
    condition = conditions.applied(entries, wanted, parents, options)
    found = read(condition.entries, options, design)
    return found._replace(readings=list(map(condition.marked, found.readings)))


def _in_context(ratings: Ratings, gathered: Gathered, findings: list[Finding]) -> Ratings:
    notes = ratings.notes
    if gathered.respelled_raters:
        notes += (Note("raters' names unified", gathered.respelled_raters),)
    return replace(
        ratings,
        findings=(*ratings.findings, *findings),
        cluster=gathered.cluster,
        participants=gathered.participants,
        groups=gathered.groups,
        periods=gathered.periods,
        notes=notes,
    )
