"""Finding a study's exports."""

import glob
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem, closest, quoted
from irrflow.readers.suffixes import is_export

_WRITTEN_BY_A_STUDY = ("results", "records", "sheets", "certification", "logs")


def expand(patterns: Iterable[str], folder: Path) -> dict[str, Path]:
    """Return the files that names, folders and patterns stand for, each once, by the name to show."""
    found: dict[Path, str] = {}
    problems = []
    for pattern in patterns:
        path = folder / Path(pattern).expanduser()
        if path.is_dir():
            names = [
                str(Path(pattern) / file.relative_to(path))
                for file in sorted(path.rglob("*"))
                if _is_export(file) and not _is_own(file, path)
            ]
        elif path.exists():
            names = [pattern]
        else:  # Path.glob takes no absolute patterns
            matches = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
            fixed = folder.joinpath(*takewhile(lambda part: "*" not in part, Path(pattern).parts))
            names = [
                name
                for name in matches
                if _is_export(folder / name) and not _is_own(folder / name, fixed)
            ]
        for name in names:
            found.setdefault((folder / Path(name).expanduser()).absolute(), name)
        if not names:
            problems.append(_nothing_at(pattern, path))
    if problems:
        raise InputError(*problems)
    unique = {path.resolve(): (name, path) for path, name in found.items()}
    return dict(unique.values())


def _is_export(path: Path) -> bool:
    # Excel and LibreOffice leave hidden lock files beside an open workbook.
    return is_export(path.name) and not path.name.startswith((".", "~$")) and path.is_file()


def _is_own(file: Path, searched: Path) -> bool:
    """Test for what a study or a program wrote below the folder that the user named."""
    return any(
        folder.name.startswith(".")
        or (folder.name in _WRITTEN_BY_A_STUDY and (folder.parent / CONFIG).is_file())
        or (file.name == "config.schema.json" and folder.name == "config")
        for folder in file.parents
        if searched in folder.parents
    )


def _nothing_at(pattern: str, path: Path) -> Problem:
    if path.is_dir():
        return Problem("The folder holds no exports.", "Put the coders' files in it.", pattern)
    near = closest(path.name, (file.name for file in path.parent.glob("*")))
    return Problem(
        "There is no such file.",
        f"Did you mean {quoted(near)}?" if near else "Check its name and folder.",
        pattern,
    )
