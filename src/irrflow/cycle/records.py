"""What cannot be recomputed. It lives outside results/, and is written once and never replaced."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from irrflow import storage
from irrflow.model.cycle import RECORD_FORMAT, Attempt, Draw
from irrflow.model.errors import InputError, Problem
from irrflow.notation.statistics import STATISTICS
from irrflow.readers.formats import limits

Record = TypeVar("Record", Attempt, Draw)
RECORDS = Path("records")
_SHEET_NAME = re.compile(r"draw_\d+_[^./\\:\0]{1,80}\.xlsx")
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
    storage.write(path, content, durable=True)
    return True


def paths(kind: type[Record], study: Path) -> list[Path]:
    return sorted((study / _FOLDERS[kind]).glob("[0-9]*.json"))


def load_all(kind: type[Record], study: Path) -> list[Record]:
    found = []
    for path in paths(kind, study):
        name = str(path.relative_to(study))
        try:
            content = path.read_bytes()
            is_newer = json.loads(content)["format"] > RECORD_FORMAT
            found += [] if is_newer else [_checked(storage.from_json(kind, content))]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(
                Problem("This record is damaged.", "Restore it from a backup.", name)
            ) from None
        if is_newer:
            raise InputError(
                Problem("A newer irrflow wrote this record.", "Upgrade irrflow.", name)
            )
        if isinstance(record := found[-1], Draw):
            found[-1] = replace(record, number=_number(path))
    return found


def _number(path: Path) -> int:
    return int(path.stem) if path.stem.isdecimal() else 0


def _checked(record: Record) -> Record:
    """Raise ValueError for what has the right types, but that irrflow cannot have written."""
    date.fromisoformat(record.date)
    if isinstance(record, Attempt):
        scores = record.scorecard.variables
        if not all(one.statistic in STATISTICS for one in scores) or not _is_moderate(
            astuple(record.scorecard)
        ):
            raise ValueError
    elif len(record.participants) != len(record.frame) * bool(record.by) or not all(
        map(_SHEET_NAME.fullmatch, record.sheets.values())
    ):
        raise ValueError
    return record


def _is_moderate(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_moderate, value))
    return not isinstance(value, int | float) or abs(value) <= 2 * limits.LARGEST_SCORE


def next_number(kind: type[Record], study: Path) -> int:
    return max(map(_number, paths(kind, study)), default=0) + 1


def append(record: Record, study: Path) -> None:
    name = f"{next_number(type(record), study):05}.json"
    write_once(study / _FOLDERS[type(record)] / name, storage.to_json(record, indent=1))
