"""The blind sheets of a draw: writing them, and reading them back as an export is read."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from irrflow.cycle import records, sheet_files
from irrflow.cycle.codebook import column_of
from irrflow.cycle.item_list import id_parts
from irrflow.cycle.keys import conditions
from irrflow.model.cycle import Assignment, Draw
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import NO_CODE, Bools
from irrflow.readers.formats.labels import fold, natural_key, wildcard
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.ratings.id_spellings import IdSpellings, id_key
from irrflow.readers.ratings.identity import Roster
from irrflow.readers.read import load_tables
from irrflow.report.filenames import slugs
from irrflow.report.sheets import DATA_SHEET, Allowed, Greyed, as_workbook
from irrflow.sampling.subset import Rule
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config
from irrflow.settings.options import by_door, config_key
from irrflow.settings.reading import ReadOptions

ITEM, CODER, NOTES, _OCCASION = "Item id", "Coder name", "Notes", "Occasion of coding"
OWN_SHEET = ReadOptions(sheets=[DATA_SHEET], tool="none", item=[ITEM], rater=CODER)


@dataclass(frozen=True)
class Sheet:
    """One coder's part of a draw. ``name`` is its place in the study."""

    study: Path
    name: Path
    draw: Draw
    coder: str

    @property
    def path(self) -> Path:
        return self.study / self.name

    @property
    def assignments(self) -> list[Assignment]:
        return [one for one in self.draw.drawn if self.coder in one.coders]

    @cached_property
    def table(self) -> Table:
        return load_tables({self.name.as_posix(): self.path}, OWN_SHEET)[0]

    def columns(self, config: Config) -> dict[str, str]:
        """Return the column of each variable that it has. Its coder may have added one."""
        found = {name: column_of(name, config, self.table) for name in config.variables}
        return {name: own for name, own in found.items() if own}

    def rated(self, config: Config) -> Bools:
        return self.table.cells_filled(self.table.positions(self.columns(config).values())) > 0

    def done(self, config: Config) -> set[str]:
        if not self.path.exists():
            return set()
        return set(self.ids(config).take(self.rated(config)).cells())

    def ids(self, config: Config) -> Column:
        """Return the ids as the draw has them, where Excel or the coder has changed their spelling."""
        spelled = IdSpellings((one.item for one in self.draw.drawn), loose=config.loose_ids)
        return self.table[ITEM].mapped(lambda text: spelled(text.strip()))


def sheets_of(study: Path, draws: Sequence[Draw]) -> list[Sheet]:
    """A record that does not name its sheets' files left them in ASCII."""
    found = []
    for draw in draws:
        coders = draw.coders
        for coder, slug in zip(coders, slugs(coders), strict=True):
            name = draw.sheets.get(coder, f"draw_{draw.number}_{slug}.xlsx")
            found.append(Sheet(study, sheet_files.SHEETS / name, draw, coder))
    return found


def strays(study: Path, draws: Sequence[Draw]) -> list[Finding]:
    """Refuse sheets whose record is gone, and point out other files that look like a sheet."""
    known = {_file_key(sheet.name) for sheet in sheets_of(study, draws)}
    findings = []
    for path in (path for path in sheet_files.for_coding(study) if _file_key(path) not in known):
        if not (match := re.match(r"draw_(\d{1,9})_", path.name)):
            continue
        if (number := int(match[1])) not in {draw.number for draw in draws}:
            cause = f"The record of draw {number} is missing, so this sheet cannot be read."
            mend = (
                f"Restore records/draws/{number:05}.json from a backup. "
                "To give up that draw, move its sheets out of the folder."
            )
            raise InputError(Problem(cause, mend, path.relative_to(study).as_posix()))
        message = (
            f"A workbook of draw {number} in the sheets folder was not read, as its name is not "
            f"that of a sheet. If it is the filled-in one, {how_to_return('Draw')}."
        )
        findings.append(Finding("assumption", "clear", message, topic="unread_sheet"))
    return list(dict.fromkeys(findings))


def how_to_return(screen: str) -> str:
    return by_door("save it under the sheet's own name", f"drop it under “{screen}”")


def _file_key(path: Path) -> str:
    return unicodedata.normalize("NFC", path.name).casefold()


def workbook(sheet: Sheet, config: Config, participant: dict[str, str]) -> bytes:
    """A participant's items stay together and in order, so that each video is opened once."""
    rule, coder, variables = Rule(seed=sheet.draw.seed), sheet.coder, sheet.draw.variables
    key = id_key if config.loose_ids else str
    shuffled = sorted(
        sheet.assignments,
        key=lambda one: (
            rule.rank(f"{coder}:{participant.get(one.item, key(one.item))}"),
            natural_key(key(one.item)),
        ),
    )
    shown = list(dict.fromkeys(name for one in shuffled for name in one.shown))
    front = list(dict.fromkeys([ITEM, CODER, *shown, *filter(None, [config.drift.by])]))
    rows = [[one.item, coder, *(one.shown.get(name, "") for name in shown)] for one in shuffled]
    place = {name: at for at, name in enumerate(variables, len(front))}
    allowed, greyed, hints = [], [], []
    for name, column in place.items():
        coding = config.coding(name)
        if coding.level == "multi":
            between = coding.separator or ";"
            hints.append(
                f"For {name}, type all codes that apply with {between} between, or {NO_CODE}."
            )
        else:
            allowed.append(Allowed(column, range(len(rows)), coding.categories, coding.range))
        for gate, answers in conditions(name, config).items():
            hints.append(f"Rate {name} only where your {gate} is {' or '.join(answers)}.")
            if gate in place and config.coding(gate).level != "multi":
                greyed.append(Greyed(column, place[gate], answers))
    instructions = [
        f"{coder}: rate each item on your own, on the sheet {DATA_SHEET}.",
        *["Do not look at your earlier ratings."] * (sheet.draw.purpose == "again"),
        "Choose from the lists. Keep the column names and the ids as they are.",
        *hints,
        "Save the file under the same name, in the study's sheets folder.",
    ]
    return as_workbook([*front, *variables, NOTES], rows, allowed, instructions, greyed)


def read_back(study: Path, config: Config) -> tuple[list[FileSet], list[Finding]]:
    """Return a set for each sheet that holds ratings, and what was typed but is not read."""
    draws = records.load_all(Draw, study)
    findings, file_sets, options = strays(study, draws), [], config.reading()
    for sheet in sheets_of(study, draws):
        if not sheet.path.exists() or not _counts(sheet.coder, options):
            continue
        findings += _unread_columns(sheet, config)
        if sheet.rated(config).any():
            file_sets.append(_as_an_export(sheet, config, options))
    return file_sets, list(dict.fromkeys(findings))


def _as_an_export(sheet: Sheet, config: Config, options: ReadOptions) -> FileSet:
    """Columns that the sheet lacks, for filters or groups, are found later by each item's id."""
    table, rated = sheet.table, sheet.rated(config)
    columns = [*table.columns]
    columns[table.position(ITEM)] = sheet.ids(config)
    table = replace(table, columns=columns)
    parts = id_parts(table[ITEM].cells(), options.item) if len(options.item) > 1 else {}
    table = _without_columns(table, {NOTES, *([ITEM] if parts else ())} - {*config.variables})
    for name, column in parts.items():
        table = table.with_column(name, column)
    if sheet.draw.purpose == "again":
        table = table.with_column(_OCCASION, Column.of([f"again {sheet.draw.number}"] * len(table)))
    if options.period and options.period in table:
        _check_filled(table, options.period, rated)

    def if_filled(name: str | None) -> str | None:
        return name if name and name in table and table[name].filled[rated].all() else None

    own = OWN_SHEET.updated(
        item=list(parts) or [ITEM],
        variables={name: VariableOptions(column=at) for name, at in sheet.columns(config).items()},
        rater_names=options.rater_names,
        loose_ids=options.loose_ids,
        occasion=if_filled(_OCCASION),
        **{key: if_filled(getattr(options, key)) for key in ("cluster", "group_by", "period")},
    )
    return FileSet({sheet.name.as_posix(): sheet.path}, own, tables=[table], is_returned=True)


def _without_columns(table: Table, names: set[str]) -> Table:
    """What is a sheet's own must not pass for a description of the items."""
    kept = [at for at, name in enumerate(table.header) if name not in names]
    header, columns = [table.header[at] for at in kept], [table.columns[at] for at in kept]
    return replace(table, header=header, columns=columns)


def _check_filled(table: Table, column: str, rated: Bools) -> None:
    if (lacks := rated & ~table[column].filled).any():
        cause = f"Agreement over time goes by {quoted(column)}, which these ratings lack."
        raise table.origin.error(cause, "Fill it in.", tuple(table.rows[lacks].tolist()))


def _unread_columns(sheet: Sheet, config: Config) -> list[Finding]:
    """A header that was retyped, or a variable that was renamed, must not lose ratings unseen."""
    table, read = sheet.table, sheet.columns(config)
    drawn_for = [name for name in sheet.draw.variables if name in config.variables]
    table.positions(name for name in drawn_for if name not in read)
    used = set(map(fold, read.values()))
    lost = [
        quoted(name)
        for name in sheet.draw.variables
        if fold(name) not in used and name in table and table[name].filled.any()
    ]
    message = (
        f"The sheets of draw {sheet.draw.number} hold ratings of {listed(lost)}, which the codebook "
        f"no longer has. If a variable was renamed, give its old name under {config_key('formerly')}."
    )
    return [Finding("assumption", "clear", message, topic="unread_column")] if lost else []


def _counts(coder: str, options: ReadOptions) -> bool:
    """Leaving a coder out of the exports leaves their sheets out too."""
    excluded = [
        value
        for column, values in options.exclude.items()
        if fold(column) in (fold(options.rater or ""), fold(CODER))
        for value in values
    ]
    is_listed = not options.raters or not Roster(options).why_unwanted(coder)
    return is_listed and not any(wildcard(value)(coder) for value in excluded)
