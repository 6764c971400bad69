"""The files that a study's results depend on, found without opening any."""

from pathlib import Path

from irrflow.cycle import records, sheet_files
from irrflow.locations import CONFIG
from irrflow.model.cycle import FINAL_FILES, Attempt, Draw
from irrflow.model.errors import InputError, Problem
from irrflow.readers.files import expand
from irrflow.readers.suffixes import SUFFIXES
from irrflow.settings.config import Config
from irrflow.settings.cycle import Consensus
from irrflow.settings.options import by_door

FINAL_DATA_ASKED_FOR = records.RECORDS / "final_data"


def rating_files(config: Config, study: Path) -> list[Path]:
    """Return every file that the ratings depend on."""
    sheets = sheet_files.for_coding(study)
    if not config.files and not sheets:
        mend = by_door(
            "List the coders' exports under files, or write coding sheets with 'irrflow sample'.",
            "Add the coders' files, or draw items for coding sheets.",
        )
        cause = 'The setting "files" is missing or empty.'
        raise InputError(Problem(cause, mend, CONFIG, awaits_ratings=True))
    exports = expand([*config.files, *filter(None, [config.drift.key])], study)
    beside = (*list_files(config, study).values(), *filter(None, [reference_file(config, study)]))
    kept = (*records.paths(Draw, study), *records.paths(Attempt, study))
    return [*exports.values(), *beside, *sheets, *kept]


def subset_files(config: Config, study: Path) -> list[Path]:
    """Return the files that the subset depends on, besides the ratings."""
    listing = expand(filter(None, [config.sample.items]), study)
    return [*listing.values(), *records.paths(Draw, study)]


def list_files(config: Config, study: Path) -> dict[str, Path]:
    return expand(filter(None, [*config.join, config.sample.items]), study)


def reference_file(config: Config, study: Path) -> Path | None:
    path = study / Path(config.reference or "").expanduser()
    return path if path.suffix.lower() in SUFFIXES and path.is_file() else None


def wants_final_data(study: Path, config: Config) -> bool:
    """Whether each run keeps the final data up to date. A bare reliability check has none."""
    return bool(
        config.consensus != Consensus()
        or config.measures
        or sheet_files.for_consensus(study)
        or sheet_files.for_coding(study)
        or any((study / name).exists() for name in (FINAL_DATA_ASKED_FOR, *FINAL_FILES))
    )
