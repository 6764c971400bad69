"""The items that a study draws from, and those that have left it since a draw."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from irrflow.cycle import sheet_files
from irrflow.cycle.item_list import Listed, as_list, id_parts, read_answers, read_items
from irrflow.cycle.keys import has_variable
from irrflow.cycle.roster import on_record
from irrflow.cycle.training import training_items
from irrflow.model.cycle import Draw
from irrflow.model.errors import InputError, Problem
from irrflow.readers.arrange import laid_out
from irrflow.readers.files import expand
from irrflow.readers.formats.labels import fold, label_key, loose_key
from irrflow.readers.formats.table import Origin, Table
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.ratings.item_ids import typed_ids
from irrflow.readers.read import load_lists, load_tables
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.filters import is_loose_id, passes
from irrflow.readers.roles.layout import Layout, has_column_layout
from irrflow.readers.roles.sheets import rating_tables
from irrflow.readers.tools.registry import holds_segments
from irrflow.settings.config import Config
from irrflow.settings.options import config_key
from irrflow.settings.reading import ReadOptions

Files = Mapping[str, Path]
Conditions = Mapping[str, list[str]]


def lists_in(files: Files, options: ReadOptions) -> list[Layout]:
    tables = rating_tables(load_tables(files, options), options) if files else []
    return [as_list(table, options) for table in tables]


def _for_lists(config: Config) -> ReadOptions:
    return ReadOptions(
        **config.model_dump(include={"item", "encoding", "loose_ids", "rater_names"})
    )


def listed_ids(study: Path, config: Config) -> list[str]:
    """Return the id of each row of the study's list of items, as typed."""
    files = expand(filter(None, [config.sample.items]), study)
    return list(typed_ids(lists_in(files, _for_lists(config))))


def exports_of(config: Config, study: Path) -> dict[str, Path]:
    """A pattern may also match the study's sheets, its key and its joined lists."""
    named = expand(filter(None, [*config.join, config.drift.key]), study)
    others = {path.resolve() for path in (*named.values(), *sheet_files.for_coding(study))}
    files = expand(config.files, study)
    return {name: path for name, path in files.items() if path.resolve() not in others}


def with_lone_coder(config: Config, files: Files) -> Config:
    """Before there is a second coder, nothing in one file shows that its name is the first's."""
    is_stated = (
        config.rater or config.rater_from or has_column_layout(config) or config.name_pattern
    )
    if len(files) != 1 or is_stated or holds_segments(files, config):
        return config
    first, *others = rating_tables(load_tables(files, config), config)
    is_plain = not (others or first.tool or any(map(vocabulary.names_the_rater, first.header)))
    if is_plain and any(has_variable(first, *pair) for pair in config.variables.items()):
        item = config.item or [first.selector(at) for at in as_list(first, config).item]
        return config.updated(rater_from="file", item=item)
    return config


class Frame:
    """A study's exports and its list of items, read without asking that any be rated twice."""

    def __init__(self, study: Path, config: Config, listing: Files | None = None) -> None:
        own_list = expand(filter(None, [config.sample.items]), study)
        joined = expand(config.join, study)
        self.files = exports_of(config, study)
        config = with_lone_coder(config, self.files)
        self.study, self.config, self.options = study, config, config.reading()
        self.for_lists = _for_lists(config)
        self.joining = load_lists(joined | own_list, self.options)
        self.lists = self._joined(lists_in(listing or own_list, self.for_lists), ())

    @cached_property
    def exports(self) -> list[Layout]:
        if not self.files or holds_segments(self.files, self.options):
            return lists_in(self.files, self.options)
        tables = load_tables(self.files, self.options)
        return laid_out(
            [self.joining.completed(one, self.options) for one in tables], self.options
        )[0]

    @cached_property
    def spelled(self) -> IdSpellings:
        """The spellings of the study's own list go first, then those of the exports."""
        if not self.config.loose_ids:
            return IdSpellings(loose=False)
        found = IdSpellings().add(listed_ids(self.study, self.config))
        return found.add(typed_ids(self.exports)).add(typed_ids(self.lists))

    def _read(
        self, layouts: Sequence[Layout], options: ReadOptions, columns: Sequence[str] = ()
    ) -> dict[str, Listed]:
        return read_items(layouts, options, columns, self.spelled)

    def _joined(self, layouts: Sequence[Layout], columns: Sequence[str]) -> list[Layout]:
        completed = (self.joining.completed(one.table, self.options, columns) for one in layouts)
        return [replace(one, table=table) for one, table in zip(layouts, completed, strict=True)]

    def listed(self) -> list[str]:
        return list(self._read(self.lists, self.for_lists))

    def items(self, columns: Sequence[str], where: Conditions) -> dict[str, Listed]:
        """Return the items to draw from. ``where`` narrows this draw alone."""
        if not self.exports and not self.lists:
            mend = f"Name a list of the items, or set {config_key('sample.items')}."
            raise InputError(Problem("There is nothing to draw from.", mend))
        found = self._kept(columns, where)
        training = self._training(found)
        if not found.keys() - training:
            mend = "Check the filters, and that the ids are not those of the training items."
            raise InputError(Problem("No item is left to draw from.", mend))
        return {item: about for item, about in found.items() if item not in training}

    def _rated(self, columns: Sequence[str], where: Conditions) -> dict[str, Listed]:
        options = self.options.updated(where={**self.options.where, **where})
        return self._read(self._joined(self.exports, [*columns, *where]), options, columns)

    def _kept(self, columns: Sequence[str], where: Conditions) -> dict[str, Listed]:
        if not self.lists:
            return self._rated(columns, where)
        lists = self._joined(self.lists, [*columns, *where])
        own = [name for name in columns if name in lists[0].table or not self.exports]
        rated = self._rated([name for name in columns if name not in own], {})
        options = _as_far_as_it_goes(self.for_lists, self.options, lists[0].table)
        listed = self._read(lists, options.updated(where={**options.where, **where}), own)
        gone = self._filtered_out_of_exports(rated)
        return {
            item: replace(
                about, cells=other.cells | about.cells, coders=other.coders | about.coders
            )
            for item, about in listed.items()
            for other in [rated.get(item, about)]
            if item not in gone
        }

    def _filtered_out_of_exports(self, kept: Collection[str]) -> set[str]:
        """To leave out a coder is not to leave out their items."""
        options, rater = self.options, fold(self.options.rater or "")
        if not {*map(fold, (*options.where, *options.exclude))} - {rater}:
            return set()
        of_raters = {
            key: {name: own for name, own in conditions.items() if fold(name) == rater}
            for key, conditions in (("where", options.where), ("exclude", options.exclude))
        }
        every = self._read(self.exports, options.updated(**of_raters))
        return every.keys() - kept

    @cached_property
    def _answers(self) -> dict[tuple[str, str], dict[str, str]]:
        return read_answers(self.exports, self.options, self.spelled)

    def _training(self, found: Collection[str]) -> frozenset[str]:
        def given(coder: str, variable: str) -> dict[str, str]:
            own = self._answers.get((label_key(coder), fold(variable)), {})
            return {item: answer for item, answer in own.items() if item in found}

        attempts = on_record(self.study, self.config)
        digests = [
            hashlib.sha256(path.read_bytes()).hexdigest()
            for path in (self.files.values() if attempts else ())
        ]
        left_out = training_items(attempts, self.config, found, digests, given).left_out
        is_the_whole_study = len(left_out) == len(found) and not self.config.certification.same_ids
        return frozenset() if is_the_whole_study else left_out

    def has_left(self, ids: Collection[str]) -> set[str]:
        """Return those of the ids that the study's filters, or its training, now leave out."""
        rated = self._rated((), {})
        gone = self._filtered_out_of_exports(rated)
        if self.lists:
            options = _as_far_as_it_goes(self.for_lists, self.options, self.lists[0].table)
            gone |= self.listed() - self._read(self.lists, options).keys()
        own = dict(zip(ids, map(self.spelled, ids), strict=True))
        unseen = [item for item in own.values() if item not in rated]
        if unseen and (parts := id_parts(unseen, self.config.item)):
            table = Table(Origin(Path(), ""), [*parts], [*parts.values()], np.arange(len(unseen)))
            table = self.joining.joined(table, self.options) if self.config.join else table
            options = _as_far_as_it_goes(self.for_lists, self.options, table)
            kept = passes(table, options.where, options.exclude, options=options)
            gone |= {item for item, is_kept in zip(unseen, kept, strict=True) if not is_kept}
        gone |= self._training({*own.values(), *rated})
        return {item for item, here in own.items() if here in gone}


def _as_far_as_it_goes(base: ReadOptions, study: ReadOptions, table: Table) -> ReadOptions:
    """The study's filters hold for a list too, where it has their columns."""
    return base.updated(
        where={name: own for name, own in study.where.items() if name in table},
        exclude={name: own for name, own in study.exclude.items() if name in table},
    )


def respelled(draws: Sequence[Draw], spelled: IdSpellings, config: Config) -> list[Draw]:
    """Return the draws with today's ids. A record may hold other spellings, or only their keys."""
    if not config.loose_ids:
        return list(draws)
    spelled.add(item for draw in draws for item in draw.frame)
    return [
        replace(
            draw,
            frame=tuple(map(spelled, draw.frame)),
            drawn=tuple(replace(one, item=spelled(one.item)) for one in draw.drawn),
            participants=tuple(map(loose_key, draw.participants))
            if is_loose_id(draw.by or "", config)
            else draw.participants,
        )
        for draw in draws
    ]


def without(draw: Draw, gone: Collection[str]) -> Draw:
    kept = [at for at, item in enumerate(draw.frame) if item not in gone]
    return replace(
        draw,
        frame=tuple(draw.frame[at] for at in kept),
        participants=tuple(draw.participants[at] for at in kept if draw.participants),
        drawn=tuple(one for one in draw.drawn if one.item not in gone),
    )
