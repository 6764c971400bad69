"""What each rule depends on: its files, its part of the config, and digests."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from irrflow.cycle import sheet_files
from irrflow.cycle.roster import current_roster
from irrflow.locations import BUNDLE, PACKAGE, TEMPLATES
from irrflow.model.cycle import Cycle
from irrflow.pipeline.study_files import rating_files, subset_files, wants_final_data
from irrflow.readers.formats import limits
from irrflow.report.filenames import slugs
from irrflow.settings.analysis import Analysis, Criteria
from irrflow.settings.config import Config, Variable
from irrflow.settings.file import load_config, required_config
from irrflow.storage import to_json

Dumped = dict[str, Any]
_SIZE_RULE = {"total", "minimum", "percent", "seed"}


@dataclass(frozen=True)
class Files:
    """An edited file can carry an older time stamp, so a rule goes by the ``digest`` of its files."""

    paths: list[str]
    digest: str

    @classmethod
    def of(cls, paths: Iterable[Path], study: Path = Path()) -> "Files":
        found = list(paths)
        return cls([_within(study, path).as_posix() for path in found], _digest(found))

    @property
    def inputs(self) -> list[str]:
        """Snakemake would take braces in a name for a wildcard, so only the digest holds such a file."""
        return [path for path in self.paths if "{" not in path and "}" not in path]


def _digest(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        total.update(path.name.encode(errors="surrogateescape"))
        with suppress(OSError):  # the step that reads the file says what is wrong with it
            if path.stat().st_size <= limits.FILE_BYTES:
                with path.open("rb") as stream:
                    total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _within(study: Path, path: Path) -> Path:
    whole, folder = path.absolute(), study.absolute()
    return whole.relative_to(folder) if whole.is_relative_to(folder) else whole


@dataclass(frozen=True)
class Parameters:
    """``names``, ``analysis`` and ``criteria`` are by the variable's slug."""

    names: dict[str, str]
    exports: Files
    ingest: Dumped
    item_lists: Files
    subset: Dumped
    analysis: dict[str, Dumped]
    n_watched: int
    criteria: dict[str, Dumped]
    roster: str
    decisions: Files
    settles: bool
    settle: Dumped
    reporting: Dumped
    templates: str
    code: str
    rules: str

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


def parameters(
    study: Path, other_config: Path | None = None, overrides: Mapping[str, Any] | None = None
) -> Parameters:
    config = (
        load_config(other_config, other_config.name, overrides)
        if other_config
        else required_config(study, overrides)
    )
    variables = [*config.variables, *config.measures]
    names = dict(zip(slugs(variables), variables, strict=True))
    reading = _before_the_estimates(config)
    return Parameters(
        names=names,
        exports=Files.of(rating_files(config, study), study),
        ingest=reading,
        item_lists=Files.of(subset_files(config, study), study),
        subset=reading | {"sample": config.sample.model_dump(include=_SIZE_RULE | {"items"})},
        analysis={slug: config.analysis(name).model_dump() for slug, name in names.items()},
        n_watched=len(config.variables) if config.drift.by else 0,
        criteria={slug: config.criteria(name).model_dump() for slug, name in names.items()},
        roster=to_json(Cycle(current_roster(study, config), config.certification.passes)).decode(),
        decisions=Files.of(sheet_files.for_consensus(study), study),
        settles=wants_final_data(study, config),
        settle=config.model_dump(mode="json", exclude={"study", "report"}, exclude_unset=True)
        | {"report": {"anonymous": config.report.anonymous}},
        reporting=config.reporting().model_dump(),
        templates=_digest_of_trees(TEMPLATES, study / "templates"),
        code=_digest_of_trees(PACKAGE, pattern="*.py"),
        rules=_digest_of_trees(BUNDLE / "workflow") + _digest([BUNDLE / "Snakefile"]),
    )


def _before_the_estimates(config: Config) -> Dumped:
    """Leave out what only later rules use, so that a new setting reruns too much and never too little."""
    later = {*Analysis.model_fields, *Criteria.model_fields}
    exclude: dict[str, Any] = dict.fromkeys({*later, "study", "model_details"}, True)
    exclude["variables"] = {"__all__": {*later, "label"} & Variable.model_fields.keys()}
    exclude["report"] = set(type(config.report).model_fields) - {"anonymous"}
    exclude["sample"] = set(type(config.sample).model_fields) - {"items"}
    return config.model_dump(mode="json", exclude=exclude, exclude_defaults=True)


def _digest_of_trees(*folders: Path, pattern: str = "*") -> str:
    paths = (path for folder in folders for path in sorted(folder.rglob(pattern)))
    return _digest(filter(Path.is_file, paths))
