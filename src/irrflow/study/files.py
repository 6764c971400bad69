"""Finding a study's exports, and fingerprinting what Snakemake cannot see."""

import glob
import hashlib
from collections.abc import Iterable
from pathlib import Path

from irrflow.model.errors import InputError, Problem, closest, quoted
from irrflow.readers import limits
from irrflow.readers.segments import BY_SUFFIX

_TABLE_SUFFIXES = frozenset(
    [
        ".csv",
        ".tsv",
        ".tab",
        ".txt",
        ".xlsx",
        ".xlsm",
        ".xls",
        ".ods",
        ".sav",
        ".zsav",
        ".dta",
        ".json",
        ".jsonl",
        ".ndjson",
        ".ris",
    ]
)
SUFFIXES = _TABLE_SUFFIXES.union(BY_SUFFIX)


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
                if _is_export(file)
            ]
        elif path.exists():
            names = [pattern]
        else:  # Path.glob takes no absolute patterns
            matches = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
            names = [name for name in matches if _is_export(folder / name)]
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
    return (
        path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")) and path.is_file()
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


def digest(paths: Iterable[Path]) -> str:
    """Fingerprint contents, because an edited file can carry an older time stamp."""
    total = hashlib.sha256()
    for path in paths:
        total.update(path.name.encode(errors="surrogateescape"))
        try:
            if path.stat().st_size <= limits.FILE_BYTES:
                with path.open("rb") as stream:
                    total.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError:
            continue  # the step that reads the file says what is wrong with it
    return total.hexdigest()


def digest_of_tree(*folders: Path, pattern: str = "*") -> str:
    return digest(
        path for folder in folders for path in sorted(folder.rglob(pattern)) if path.is_file()
    )
