"""The workbooks in a study's sheets folder, known by their names."""

from pathlib import Path

SHEETS = Path("sheets")


def for_coding(study: Path) -> list[Path]:
    return sorted((study / SHEETS).glob("draw_*.xlsx"))


def for_consensus(study: Path) -> list[Path]:
    return sorted(filter(_number, _named_for_consensus(study)), key=_number)


def next_for_consensus(study: Path) -> Path:
    number = max(map(_number, for_consensus(study)), default=0) + 1
    return study / SHEETS / f"consensus_{number}.xlsx"


def misnamed_for_consensus(study: Path) -> list[Path]:
    return [path for path in _named_for_consensus(study) if not _number(path)]


def _named_for_consensus(study: Path) -> list[Path]:
    return sorted((study / SHEETS).glob("consensus_*.xlsx"))


def _number(path: Path) -> int:
    digits = path.stem.removeprefix("consensus_")
    return int(digits) if digits.isdecimal() else 0
