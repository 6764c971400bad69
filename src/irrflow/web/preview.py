"""What was understood of a study's files, and what is still to ask. It reads as far as it can."""

from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from irrflow.cycle import records
from irrflow.model.cycle import Draw
from irrflow.model.errors import InputError, Problem
from irrflow.model.ratings import Ratings
from irrflow.pipeline.overview import Overview, overview
from irrflow.pipeline.study import ingest_study
from irrflow.pipeline.study_files import rating_files
from irrflow.readers.files import expand
from irrflow.readers.formats.table import Table
from irrflow.readers.read import Intake, load_tables, variable_names
from irrflow.readers.tools.registry import holds_segments
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config
from irrflow.settings.reading import ReadOptions


@dataclass(slots=True)
class VariableRow:
    """``order`` holds the categories of an ordinal variable, lowest first."""

    level: str | None = None
    needs_level: bool = False
    order: tuple[str, ...] = ()
    seen: Overview | None = None
    remarks: tuple[str, ...] = ()


@dataclass(slots=True)
class Preview:
    """``awaited`` says why there is nothing to compare yet, which is no fault."""

    options: ReadOptions
    tables: list[Table] = field(default_factory=list)
    variables: dict[str, VariableRow] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    awaited: list[Problem] = field(default_factory=list)
    intake: Intake | None = None

    @property
    def unsettled(self) -> list[str]:
        return [name for name, row in self.variables.items() if row.needs_level]

    @property
    def whole(self) -> Intake | None:
        """The ratings, once no question is left."""
        return None if self.unsettled else self.intake

    @property
    def n_open(self) -> int:
        return len(self.problems) + len(self.unsettled)

    @property
    def first(self) -> Ratings | None:
        return next(iter(self.intake.readings.values()))[0] if self.intake else None

    @property
    def columns(self) -> list[str]:
        return list(
            dict.fromkeys(
                table.selector(position)
                for table in self.tables
                for position in range(len(table.header))
            )
        )

    def chosen(self, selectors: list[str]) -> list[str]:
        """Spell out ranges and patterns of columns, so that each can have its tick."""
        table = self.tables[0]
        return [table.selector(at) for one in selectors for at in table.matches(one)]

    @property
    def ignored(self) -> dict[str, str]:
        """The columns not read, each with the reason where one is known."""
        if self.intake is None:
            roles = (*self.options.item, self.options.rater)
            found = {name: "" for name in self.columns if name not in roles}
        else:
            found = dict(ChainMap(*(source.ignored_columns for source in self.intake.sources)))
        return {name: why for name, why in found.items() if name not in self.variables}

    @property
    def variables_are_columns(self) -> bool:
        options = self.options
        return not any(
            (options.rater_columns, options.item_columns, options.header_pattern, options.value)
        )

    def implied(self) -> dict[str, Any]:
        """Return each variable with the settings that say where in the files it is."""
        preset = ReadOptions.model_validate(self.tables[0].preset) if self.tables else ReadOptions()
        known = preset.variables | self.options.variables
        return {
            name: known[name].model_dump(exclude_defaults=True) if name in known else {}
            for name in self.variables
        }


def stamps(config: Config, study: Path) -> object:
    """Return what changes whenever the ratings may have."""
    try:
        found = [(path, path.stat()) for path in rating_files(config, study)]
    except InputError as error:
        return str(error)
    return [(path, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for path, one in found]


def preview(config: Config, study: Path) -> Preview:
    found = Preview(config.reading())
    files: Mapping[str, Path] = {}
    try:
        files = expand(config.files, study)
        if files and not holds_segments(files, found.options):
            with suppress(InputError):  # reading says why, with all else that is wrong
                found.tables = load_tables(files, found.options)
        if files or records.paths(Draw, study):
            found.intake = ingest_study(config, study)
    except InputError as error:
        for problem in error.problems:
            (found.awaited if problem.awaits_ratings else found.problems).append(problem)
    if found.intake:
        found.options = found.intake.options
        found.variables = {
            name: _row(readings[0], level_is_known=name not in found.intake.unsettled)
            for name, readings in found.intake.readings.items()
            if name not in config.measures
        }
    else:
        names = list(config.variables) or _names(files, found.options)
        found.variables = {name: _as_declared(config.coding(name)) for name in names}
    return found


def _row(ratings: Ratings, *, level_is_known: bool) -> VariableRow:
    seen = overview(ratings)
    level = seen.level if level_is_known else None
    order = tuple(ratings.categories) if level == "ordinal" else ()
    return VariableRow(
        level, not level_is_known, order, seen, tuple(one.message for one in ratings.findings)
    )


def _as_declared(coding: VariableOptions) -> VariableRow:
    order = tuple(coding.categories) if coding.level == "ordinal" else ()
    return VariableRow(coding.level, order=order)


def _names(files: Mapping[str, Path], options: ReadOptions) -> list[str]:
    """The variables explain a problem, and unticking one may be the way out."""
    with suppress(InputError):
        return variable_names(files, options) if files else []
    return []
