"""Reading trainees' files beside a key, as the study's own exports are read, and scoring them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from irrflow.assess import certify
from irrflow.cycle.keys import KeyFile, as_in_key, conditions, key_set
from irrflow.cycle.trainees import trainee_sets
from irrflow.model.cycle import Scorecard
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.model.ratings import Ratings
from irrflow.model.results import SourceAccount
from irrflow.readers.formats.labels import fold, wildcard
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.read import Intake, read
from irrflow.readers.roles.filters import passes
from irrflow.readers.tools.registry import holds_segments
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config
from irrflow.settings.cycle import PassCriterion
from irrflow.settings.options import config_key, option
from irrflow.settings.reading import ReadOptions

# What a trainee's file need not share with the study's exports.
_LAYOUT = {"rater_columns", "item_columns", "where", "exclude"}


@dataclass(frozen=True)
class Scored:
    """``inputs`` are the files' digests, the key's last."""

    cards: list[Scorecard]
    variables: list[Ratings]
    rules: certify.Rules
    inputs: dict[str, str]
    codebook: str
    master: str | None


def with_codebook(
    given: ReadOptions, config: Config, key: KeyFile, names: Sequence[str]
) -> ReadOptions | None:
    """Add the study's settings to the options; None if the key has none of its variables.

    ``names`` are those that the trainees may have.
    """
    models = [one for one in config.models if any(map(wildcard(one), names))]
    given = given.updated(models=[*given.models, *models])
    if holds_segments(key.files, config):
        study = config.reading().model_dump(exclude={"models", "reference", "raters"})
        return ReadOptions.model_validate(study | given.model_dump(exclude_defaults=True))
    table = key.first
    own = [
        name
        for name in given.variables or config.variables
        if name in config.variables
        and (given.variables or as_in_key(table, name, config.own(name), config))
    ]
    if not own:
        return None
    for name in own:
        own += [gate for gate in conditions(name, config) if gate not in own]
    codebook = {
        name: VariableOptions.model_validate(
            config.coding(name).model_dump(include=VariableOptions.model_fields.keys() - _LAYOUT)
            | _filters(config.own(name), table, config)
            | {"only_if": conditions(name, config)}
        )
        for name in own
    }
    filters = _filters(config, table, config)
    return given.updated(
        variables=given.variables | codebook,
        item=given.item or (config.item if all(name in table for name in config.item) else []),
        where=filters["where"] | given.where,
        exclude=filters["exclude"] | given.exclude,
        loose_ids=config.loose_ids or given.loose_ids,
        as_typed=config.as_typed or given.as_typed,
        decimal=given.decimal or config.decimal,
        encoding=given.encoding or config.encoding,
        rater_names=config.rater_names | given.rater_names,
    )


def _filters(
    own: VariableOptions | Config, key: Table, config: Config
) -> dict[str, dict[str, list[str]]]:
    """Return the filters on the key's columns, except one that is there to keep all training out."""
    others = {*map(fold, config.variables), fold(config.rater or "")}
    usable = {
        name for name in (*own.where, *own.exclude) if name in key and fold(name) not in others
    }
    where, exclude = (
        {name: to for name, to in one.items() if name in usable} for one in (own.where, own.exclude)
    )
    return {
        "where": {name: to for name, to in where.items() if passes(key, {name: to}, {}).any()},
        "exclude": {name: to for name, to in exclude.items() if passes(key, {}, {name: to}).any()},
    }


def score(
    files: Mapping[str, Path],
    key: KeyFile,
    options: ReadOptions,
    config: Config,
    coder: str | None,
    chosen: Sequence[str] = (),
) -> Scored:
    """A gate is read for its follow-up's sake, but scored only if it is in the key and ``chosen``."""
    of_the_key = [path.resolve() for path in key.files.values()]
    files = {name: path for name, path in files.items() if path.resolve() not in of_the_key}
    if not files:
        cause = "There is no trainee's file, only the key."
        raise InputError(Problem(cause, "Give the trainees' files too."))
    master = replace(key_set(key, options, config), sets_extents=True)
    intake = _read_beside(master, files, options, coder, config)
    variables = intake.settled()
    if len(variables) == len(master.options.variables) == 1:
        variables = [replace(variables[0], name=next(iter(master.options.variables)))]
    gates = {gate for one in variables for gate in one.only_if} - set(chosen)
    variables = [
        one
        for one in variables
        if one.name not in gates or (one.given_by("key").any() and not chosen)
    ]
    if unkeyed := [quoted(one.name) for one in variables if not one.given_by("key").any()]:
        mend = f"Add them, or choose the variables with {option('variables')}."
        raise InputError(
            Problem(f"The key has no ratings of {listed(unkeyed)}.", mend, next(iter(key.files)))
        )
    rules = _rules(config, variables)
    trainees = [*variables[0].raters_in("coder"), *variables[0].raters_in("model")]
    version = json.dumps(
        [(one.name, one.level, options.coding(one.name).categories) for one in variables]
    )
    sources = sorted(intake.sources, key=lambda source: source.file in key.files)
    return Scored(
        [certify.score(variables, name, rules) for name in trainees],
        variables,
        rules,
        _digests(sources),
        config.certification.codebook or hashlib.sha256(version.encode()).hexdigest()[:8],
        None if holds_segments(key.files, options) else key.maker(),
    )


def _read_beside(
    master: FileSet, files: dict[str, Path], options: ReadOptions, coder: str | None, config: Config
) -> Intake:
    if holds_segments(files, options):
        return read(files, options, master, rater=coder)
    first, *others = trainee_sets(files, options, master.options, coder, config)
    is_whole = options.variables.keys() <= first.options.variables.keys()
    return read({}, first.options if is_whole else options, first, *others, master)


def _rules(config: Config, variables: Sequence[Ratings]) -> certify.Rules:
    settings = config.certification
    if config.variables and (unknown := settings.variables.keys() - config.variables.keys()):
        raise InputError(
            Problem(
                f"{config_key('certification.variables')} names {listed(sorted(map(quoted, unknown)))}, which the study lacks.",
                "Correct the name.",
            )
        )
    tests = {}
    for name in (one.name for one in variables):
        own = settings.variables.get(name, PassCriterion())
        measure = own.measure or settings.measure
        standard = (
            config.criteria(name).standard if measure is None and settings.overall is None else None
        )
        mark = _first_given(own.mark, settings.mark, standard)
        tolerance = _first_given(own.tolerance, settings.tolerance, config.analysis(name).tolerance)
        tests[name] = certify.Test(measure, mark, tolerance)
    return certify.Rules(
        tests, settings.overall, settings.min_items, settings.lower_limit, config.confidence
    )


def _first_given(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def _digests(sources: Sequence[SourceAccount]) -> dict[str, str]:
    """Files in different folders may share a name. All but the last of them are numbered."""
    files = list(dict.fromkeys((source.file, source.sha256) for source in sources))
    last = dict(files)
    return {
        name if digest == last[name] else f"{name} ({number})": digest
        for number, (name, digest) in enumerate(files, 1)
    }
