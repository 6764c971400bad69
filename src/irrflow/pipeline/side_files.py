"""The files that the settings name beside the exports: a reference, and lists to join."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from irrflow.cycle.keys import KeyFile, key_set
from irrflow.model.errors import InputError, Problem, quoted
from irrflow.pipeline.study_files import list_files, reference_file
from irrflow.readers.files import expand
from irrflow.readers.formats.labels import fold
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.tools.registry import holds_segments
from irrflow.settings.config import Config
from irrflow.settings.reading import ReadOptions


@dataclass(frozen=True)
class Sources:
    exports: dict[str, Path]
    options: ReadOptions
    sets: list[FileSet]
    lists: dict[str, Path]


def side_files(files: Mapping[str, Path], config: Config, study: Path) -> Sources:
    """A reference in a file is one rater, named after the file, in whichever layout it has."""
    options, lists = config.reading(), list_files(config, study)
    joined = {path.resolve() for path in expand(config.join, study).values()}
    exports = {name: path for name, path in files.items() if path.resolve() not in joined}
    _check_unconditional(exports, options)
    wanted = fold(config.reference or "")
    named = (
        path
        for path in exports.values()
        if wanted == fold(path.name) or (wanted == fold(path.stem) and len(exports) > 1)
    )
    path = reference_file(config, study) or next(named, None)
    if path is None:
        return Sources(exports, options, [], lists)
    others = {name: one for name, one in exports.items() if one.resolve() != path.resolve()}
    name = next(iter(exports.keys() - others.keys()), config.reference or "")
    own, options = {name: path}, options.updated(reference=path.stem)
    if holds_segments(own, options):
        return Sources(others, options, [FileSet(own, options, path.stem, "reference")], lists)
    file = KeyFile(own, options)
    if others and _is_an_export(
        file, KeyFile(dict([next(iter(others.items()))]), options), options
    ):
        return Sources(exports | own, options, [], lists)
    found = replace(key_set(file, options, config), rater=path.stem, role="reference")
    return Sources(others, options, [found], lists)


def _check_unconditional(exports: Mapping[str, Path], options: ReadOptions) -> None:
    named = (*options.variables, *options.for_variable)
    conditional = [name for name in named if options.own(name).only_if]
    if conditional and holds_segments(exports, options):
        cause = (
            f"{quoted(conditional[0])} has a condition, which events and text spans cannot have."
        )
        raise InputError(Problem(cause, "Remove the condition."))


def _is_an_export(reference: KeyFile, other: KeyFile, options: ReadOptions) -> bool:
    """Whether the reference is one more coder's file, which needs no layout of its own."""
    names = [set(map(fold, one.first.header)) for one in (reference, other)]
    return names[0] == names[1] and not options.rater and options.rater_from in (None, "file")
