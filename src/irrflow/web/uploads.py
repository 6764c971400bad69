"""Files from the browser. Only their names and bytes are taken, and none is ever overwritten."""

import io
import re
import shutil
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from irrflow.model.errors import InputError, Problem, Problems
from irrflow.readers.formats.limits import MEGABYTE
from irrflow.readers.suffixes import SUFFIXES

MOST_BYTES = 200 * MEGABYTE
MOST_FILES = 200
REPLACED = "replaced"
TOO_MUCH = Problem(
    f"The page takes up to {MOST_FILES} files and {MOST_BYTES // MEGABYTE} MB at a time.",
    "Add them in several goes.",
)
# What a file system, a file pattern or Snakemake would read as more than a name.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff<>:"|?*\[\]{}/\\]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Upload(NamedTuple):
    """``folder`` is the name of the dropped folder that held it, which may be a coder's."""

    name: str
    stream: IO[bytes]
    folder: str = ""


def safe_stem(given: str) -> str:
    stem = _UNSAFE.sub("_", unicodedata.normalize("NFC", given)).strip().lstrip(". ~$")
    stem = stem.encode()[:180].decode(errors="ignore").rstrip(". ")
    return "_" * bool(_WINDOWS_DEVICE.fullmatch(stem)) + stem


def split(name: str) -> tuple[str, str]:
    """Return the stem and the suffix, which may have two parts, or is empty if it is unknown."""
    suffix = max((one for one in SUFFIXES if name.lower().endswith(one)), key=len, default="")
    return name[: len(name) - len(suffix)], suffix


def safe_name(given: str) -> str:
    """Keep the stem, which may be a coder's name in any script, and nothing of the folder."""
    stem, suffix = split(re.split(r"[/\\]", given)[-1].strip())
    if not suffix:
        mend = f"Drop files that end in {', '.join(sorted(SUFFIXES))}."
        shown = _UNSAFE.sub("_", stem[:120])
        raise InputError(Problem("irrflow does not read this kind of file.", mend, shown))
    return (safe_stem(stem) or "ratings") + suffix


def checked(uploads: Sequence[Upload]) -> list[Upload]:
    """Take all or none."""
    problems, named = Problems(), []
    for one in uploads:
        with problems.collecting():
            named.append(Upload(safe_name(one.name), one.stream, safe_stem(one.folder)))
    problems.raise_any()
    size = sum(one.stream.seek(0, io.SEEK_END) for one in named)
    if len(named) > MOST_FILES or size > MOST_BYTES:
        raise InputError(TOO_MUCH)
    if not named:
        raise InputError(
            Problem("There is no file here that irrflow reads.", "Drop the coders’ exports.")
        )
    return named


def keep(upload: Upload, parent: Path) -> Path:
    """Save a file under its own name, in a numbered folder of its own."""
    path = new_folder(parent) / upload.folder / upload.name
    path.parent.mkdir(exist_ok=True)
    upload.stream.seek(0)
    with path.open("xb") as file:
        shutil.copyfileobj(upload.stream, file)
    return path


def _numbers_in(parent: Path) -> list[int]:
    return sorted(int(one.name) for one in parent.glob("*") if one.name.isdecimal())


def new_folder(parent: Path) -> Path:
    folder = parent / str(max(_numbers_in(parent), default=0) + 1)
    folder.mkdir(parents=True)
    return folder


def kept_in(folder: Path) -> dict[str, Path]:
    """Return what ``keep`` saved, oldest first, by its number."""
    return {
        str(number): path
        for number in _numbers_in(folder)
        for path in (folder / str(number)).rglob("[!.~]*")
        if path.is_file()
    }


def set_aside(path: Path, study: Path) -> None:
    """Move a file to where no step reads it, and a person can get it back."""
    moment = datetime.now().strftime("%Y-%m-%d %H.%M.%S")
    places = (study / REPLACED / f"{moment}{'+' * extra}" / path.name for extra in count())
    target = next(place for place in places if not place.exists())
    target.parent.mkdir(parents=True, exist_ok=True)
    path.rename(target)
