"""What cannot be recomputed. It lives outside results/, and is written once and never replaced."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import ValidationError

from irrflow.model.cycle import RECORD_FORMAT, Attempt, Draw
from irrflow.model.errors import InputError, Problem
from irrflow.study import atomic, store

Record = TypeVar("Record", Attempt, Draw)
RECORDS = Path("records")
SHEETS = Path("sheets")
_FOLDERS = {Attempt: RECORDS / "attempts", Draw: RECORDS / "draws"}


@contextmanager
def locked(study: Path) -> Iterator[None]:
    """Hold this from reading the records to adding one, so that two commands take turns."""
    with FileLock(study / RECORDS / ".lock"):
        yield


def write_once(path: Path, content: bytes) -> bool:
    """Write a file that does not exist yet, whole or not at all. Call it while ``locked``."""
    if os.path.lexists(path):
        return False
    atomic.write(path, content, durable=True)
    return True


def paths(kind: type[Record], study: Path) -> list[Path]:
    return sorted((study / _FOLDERS[kind]).glob("[0-9]*.json"))


def load_all(kind: type[Record], study: Path) -> list[Record]:
    found = []
    for path in paths(kind, study):
        name = str(path.relative_to(study))
        try:
            if json.loads(path.read_bytes())["format"] > RECORD_FORMAT:
                raise InputError(
                    Problem("A newer irrflow wrote this record.", "Upgrade irrflow.", name)
                )
            found.append(store.load(kind, path))
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, ValidationError):
            raise InputError(
                Problem("This record is damaged.", "Restore it from a backup.", name)
            ) from None
    return found


def append(record: Record, study: Path) -> None:
    existing = paths(type(record), study)
    number = max((int(path.stem) for path in existing if path.stem.isdecimal()), default=0) + 1
    write_once(
        study / _FOLDERS[type(record)] / f"{number:05}.json", store.to_json(record, indent=1)
    )
