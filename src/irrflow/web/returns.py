"""Filled-in sheets that come back. People rename them, so each is known by its rows."""

import filecmp
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from irrflow.cycle import coding_sheets, records, sheet_files
from irrflow.model.cycle import Draw
from irrflow.model.errors import InputError, Problem, Problems
from irrflow.readers.read import load_tables
from irrflow.report.sheets import DATA_SHEET
from irrflow.settings.reading import ReadOptions
from irrflow.web import uploads
from irrflow.web.study import OWN_FOLDER, Study

_AS_WRITTEN = ReadOptions(sheets=[DATA_SHEET], header=1, tool="none")
_NO_SHEET = Problem(
    "This is none of the study’s sheets.",
    "Drop the workbook that was downloaded here, filled in and saved as .xlsx. "
    "Coders’ own files go under “Ratings”.",
)


class _Sheet:
    """A row is known by its first two cells: the item and the coder, or the item and the variable."""

    def __init__(self, path: Path) -> None:
        self.path = path
        table = load_tables({path.name: path}, _AS_WRITTEN)[0]
        columns = [column.cells() for column in table.columns]
        self.rows = set(zip(*columns[:2], strict=True))
        self.n_filled = sum(map(bool, (cell for column in columns for cell in column)))

    def likeness(self, other: "_Sheet") -> tuple[float, bool]:
        share = len(self.rows & other.rows) / max(len(self.rows | other.rows), 1)
        return share, bool(re.match(rf"{re.escape(other.path.stem)}(?![^\W_])", self.path.stem))


@contextmanager
def _received(study: Study, dropped: Sequence[uploads.Upload]) -> Iterator[list[Path]]:
    room = study.folder / OWN_FOLDER / "returns"
    try:
        yield [uploads.keep(one, room) for one in dropped]
    finally:
        shutil.rmtree(room, ignore_errors=True)


def _opened(path: Path) -> _Sheet | None:
    with suppress(InputError):
        return _Sheet(path)
    return None


def _own_sheets(study: Study) -> list[_Sheet]:
    coding = coding_sheets.sheets_of(study.folder, records.load_all(Draw, study.folder))
    paths = (*(one.path for one in coding), *sheet_files.for_consensus(study.folder))
    return [sheet for path in paths if path.exists() and (sheet := _opened(path))]


def _match(path: Path, own: Sequence[_Sheet]) -> tuple[_Sheet, _Sheet] | None:
    new = _opened(path) if own and path.suffix == ".xlsx" else None
    if new is None or not (alike := [one for one in own if new.likeness(one)[0] > 0.5]):
        return None
    old, *others = sorted(alike, key=new.likeness, reverse=True)
    if others and new.likeness(old) == new.likeness(others[0]):
        cause = f"This could be {old.path.name} or {others[0].path.name}."
        raise InputError(Problem(cause, "Give it the right name, and drop it again.", path.name))
    return new, old


def sheets_among(study: Study, dropped: Sequence[uploads.Upload]) -> list[uploads.Upload]:
    """Taken for an export, a sheet would count its coder's ratings twice."""
    if not (own := _own_sheets(study)):
        return []
    with _received(study, dropped) as paths:
        return [one for one, path in zip(dropped, paths, strict=True) if _match(path, own)]


def take_back(study: Study, dropped: Sequence[uploads.Upload]) -> list[str]:
    """Put each in the place of the sheet that it was, all or none, and say what was done."""
    own, problems, pairs = _own_sheets(study), Problems(), dict[_Sheet, _Sheet]()
    with _received(study, dropped) as paths:
        for path in paths:
            if (found := _match(path, own)) is None:
                problems.append(replace(_NO_SHEET, file=path.name))
            elif (first := pairs.setdefault(found[1], found[0])) is not found[0]:
                cause = f"This and {first.path.name} are the same sheet."
                problems.append(Problem(cause, "Drop only the one that counts.", path.name))
        problems.raise_any()
        study.stop()
        return [_put_back(new, old, study) for old, new in pairs.items()]


def _put_back(new: _Sheet, old: _Sheet, study: Study) -> str:
    if filecmp.cmp(new.path, old.path, shallow=False):
        return f"{new.path.name} is the same as the sheet that is here."
    uploads.set_aside(old.path, study.folder)
    new.path.rename(old.path)
    said = f"Took {new.path.name}" + (
        f" as {old.path.name}." if new.path.name != old.path.name else "."
    )
    if (lost := old.n_filled - new.n_filled) > 0:
        said += (
            f" It has {lost:,} fewer filled cells than the earlier copy, which is kept in the "
            f"study’s folder “{uploads.REPLACED}”."
        )
    return said
