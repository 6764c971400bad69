"""Drawing the reliability subset, handing over a coder's open items, and drawing to code again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from irrflow.cycle import coding_sheets, draws, records, replacements
from irrflow.cycle.frame import Conditions, Files, Frame, lists_in, respelled, without
from irrflow.cycle.item_list import read_items
from irrflow.cycle.team import Team
from irrflow.model.cycle import Draw, of_the_subset
from irrflow.model.errors import InputError, Problem, quoted
from irrflow.notation.numbers import agreeing, counted
from irrflow.pipeline.planning import precision
from irrflow.readers.formats.labels import fold
from irrflow.report.filenames import personal_names
from irrflow.sampling.subset import Rule
from irrflow.settings.config import Config
from irrflow.settings.cycle import Sample

NOTHING_NEW = "No new items: the recorded draw stands."
Step = Callable[[Team, Sample], tuple[Draw | None, str]]


@dataclass(frozen=True)
class Drawn:
    """``items`` are those of all draws so far, and ``sheets`` the new ones, with their coders."""

    n_total: int
    n_required: int
    seed: int
    items: list[str]
    lines: list[str]
    participants: list[str] = field(default_factory=list)
    sheets: dict[Path, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SheetProgress:
    path: Path
    coder: str
    draw: int
    n_items: int
    n_done: int
    has_left: bool


def draw_from_list(listing: Files, config: Config) -> Drawn:
    """Draw outside a study. Nothing is recorded."""
    sample, options = draws.choices(config, ()), config.reading()
    items = read_items(lists_in(listing, options), options, _columns(sample))
    chosen = draws.chosen(items, sample, draws.rule_of(sample, config))
    drawn = [item for own in chosen.values() for item in own]
    n_whole = len(draws.whole(items, sample.by))
    line = (
        f"Double-code {agreeing(len(drawn), 'this', 'these')} {len(drawn):,} of the {counted(len(items), 'item')}"
        f"{_in_whole(sample.by, len(chosen), n_whole)} (seed {sample.seed}):"
    )
    names = [items[own[0]].cells[sample.by] for own in chosen.values() if sample.by]
    return Drawn(len(items), _required(sample, len(items)), sample.seed, drawn, [line], names)


def draw_in_study(
    study: Path, config: Config, listing: Files | None = None, where: Conditions | None = None
) -> Drawn:
    """Draw from the items that no earlier draw covered. ``where`` narrows this draw alone."""
    return _recorded(study, config, listing, where or {}, _hand_over, _replace, _top_up)


def foresee(study: Path, config: Config) -> list[Draw]:
    """Return the replacements and the top-up that ``draw_in_study`` would record, and write nothing."""
    new = _planned(Frame(study, config), config, {}, (_hand_over, _replace, _top_up)).new
    return of_the_subset(new)


def reassign(study: Path, config: Config, leaving: Sequence[str]) -> Drawn:
    """Give these coders' open items to the others, and give them no new ones."""
    sample = config.sample.updated(left=[*config.sample.left, *leaving])
    return _recorded(study, config.updated(sample=sample), None, {}, _hand_over)


def draw_again(study: Path, config: Config, size: int) -> Drawn:
    """Give coders some of their own items to code once more, which come back as a later occasion."""

    def step(team: Team, sample: Sample) -> tuple[Draw | None, str]:
        new = draws.again(team.items, sample, size, team.draws, team)
        return new, f"Drew {counted(len(new.drawn), 'item')} to be coded again, blind."

    return _recorded(study, config, None, {}, step)


def progress(study: Path, config: Config) -> list[SheetProgress]:
    stored = records.load_all(Draw, study)
    team = Team(config, {}, stored, ())
    return [
        SheetProgress(
            one.path,
            one.coder,
            one.draw.number,
            len(one.assignments),
            len(one.done(config)),
            team.key(one.coder) in team.left,
        )
        for one in coding_sheets.sheets_of(study, stored)
    ]


def items_per_participant(study: Path, config: Config) -> float | None:
    """Return the mean so far, if the study draws whole participants and has any items yet."""
    by = draws.choices(config, records.load_all(Draw, study)).by
    try:
        items = Frame(study, config).items([by], {}) if by else {}
    except InputError:
        return None  # one plans before there are files
    return len(items) / len(draws.whole(items, by)) if items else None


def _hand_over(team: Team, _: Sample) -> tuple[Draw | None, str]:
    if not (leaving := team.leaving()):
        return None, ""
    new = draws.handover(team.open_items(leaving), leaving, team.draws, team)
    return new, (
        f"Gave {counted(len(new.drawn), 'open item')} of {' and '.join(leaving)} to the others. "
        "What they had rated still counts, and they get no new items."
    )


def _replace(team: Team, sample: Sample) -> tuple[Draw | None, str]:
    if not (new := replacements.replacement(team, sample, team.n_lost)):
        return None, ""
    return new, (
        f"Drew {counted(len(new.drawn), 'item')} in place of what has left the study (seed {new.seed})."
    )


def _top_up(team: Team, sample: Sample) -> tuple[Draw | None, str]:
    covered = {item for one in team.draws for item in one.frame}
    items = {item: about for item, about in team.items.items() if item not in covered}
    if not items:
        return None, NOTHING_NEW
    new = draws.new_draw(items, sample, team.draws, team)
    participant = draws.participants_of([new])
    n_drawn = len({participant.get(one.item) for one in new.drawn})
    return new, (
        f"Drew {len(new.drawn):,} of {counted(len(items), 'new item' if covered else 'item')}"
        f"{_in_whole(new.by, n_drawn, len(set(new.participants)))} (seed {new.seed})."
    )


class _Planned(NamedTuple):
    """``draws`` are all of the study's, the ``new`` ones last, less the items that have left."""

    sample: Sample
    team: Team
    draws: list[Draw]
    new: list[Draw]
    lines: list[str]


def _planned(frame: Frame, config: Config, where: Conditions, steps: Sequence[Step]) -> _Planned:
    """Take the steps, each of which may make a draw. Nothing is written."""
    study = frame.study
    stored = records.load_all(Draw, study)
    coding_sheets.strays(study, stored)
    sample = _blind(draws.choices(config, stored), config)
    in_use = respelled(stored, frame.spelled, config)
    gone = frame.has_left([item for one in in_use for item in one.frame]) if stored else set()
    n_lost = replacements.n_unreplaced(in_use, gone)
    in_use = [without(one, gone) for one in in_use]
    has_items = frame.exports or frame.lists or _top_up in steps
    items = frame.items(_columns(sample), where) if has_items else {}
    made: list[Draw] = []
    lines = []
    for step in steps:
        team = Team(config, items, in_use, coding_sheets.sheets_of(study, in_use), n_lost)
        new, line = step(team, sample)
        is_moot = line == NOTHING_NEW and of_the_subset(made)
        lines += [line] if line and not is_moot else []
        if new:
            made.append(_numbered(new, records.next_number(Draw, study) + len(made)))
            in_use = [*in_use, made[-1]]
    return _Planned(sample, team, in_use, made, lines)


def _recorded(
    study: Path, config: Config, listing: Files | None, where: Conditions, *steps: Step
) -> Drawn:
    """Record the steps' draws, and write the sheets that are missing."""
    frame = Frame(study, config, listing)
    with records.locked(study):
        sample, team, in_use, made, lines = _planned(frame, config, where, steps)
        for new in made:
            records.append(new, study)
        written = _write_missing_sheets(study, in_use, config, team)
    subset = of_the_subset(in_use)
    n_total = sum(len(one.frame) for one in subset)
    drawn = [one.item for draw in subset for one in draw.drawn]
    participant = draws.participants_of(subset)
    names = dict.fromkeys(
        team.items[item].cells.get(sample.by or "", "") if item in team.items else participant[item]
        for item in drawn
        if item in participant
    )
    if _top_up in steps:
        lines.append(
            f"In all, {len(drawn):,} of {counted(n_total, 'item')} {agreeing(len(drawn), 'is', 'are')} drawn. "
            + precision(len(drawn), len(names), config)
        )
    seed = subset[-1].seed if subset else sample.seed
    return Drawn(n_total, _required(sample, n_total), seed, drawn, lines, list(names), written)


def _numbered(draw: Draw, number: int) -> Draw:
    coders = draw.coders
    names = (f"draw_{number}_{name}.xlsx" for name in personal_names(coders))
    return replace(draw, number=number, sheets=dict(zip(coders, names, strict=True)))


def _write_missing_sheets(
    study: Path, in_use: Sequence[Draw], config: Config, team: Team
) -> dict[Path, str]:
    """A sheet follows from its record, so one that a kill kept from being written is made now."""
    participant = draws.participants_of(in_use)
    return {
        sheet.path: sheet.coder
        for sheet in coding_sheets.sheets_of(study, in_use)
        if not sheet.path.exists()
        and team.key(sheet.coder) not in team.left
        and records.write_once(sheet.path, coding_sheets.workbook(sheet, config, participant))
    }


def _blind(sample: Sample, config: Config) -> Sample:
    """A sheet shows each item's recording, unless the id does, and never a rating."""
    rated = {
        fold(name)
        for variable, own in config.variables.items()
        for name in (variable, own.column or "", *own.code_columns, *own.rater_columns)
    }.union(map(fold, (*config.rater_columns, config.value or "", config.reference or "")))
    if leaked := [name for name in sample.show if fold(name) in rated]:
        cause = f"The sheets would not be blind if they showed {quoted(leaked[0])}."
        raise InputError(Problem(cause, "Show only columns that describe the item."))
    if not sample.by or fold(sample.by) in map(fold, (*config.item, *sample.show)):
        return sample
    return sample.updated(show=[sample.by, *sample.show])


def _columns(sample: Sample) -> list[str]:
    return [*filter(None, (sample.by, sample.stratify, sample.within)), *sample.show]


def _required(sample: Sample, n_total: int) -> int:
    return Rule(sample.minimum, sample.percent).required(n_total)


def _in_whole(by: str | None, n_drawn: int, n_total: int) -> str:
    return f", by {by}: {n_drawn:,} of {n_total:,}" if by else ""
