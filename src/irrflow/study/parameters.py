"""What each rule depends on, besides its input files: its slice of the config, and digests."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from irrflow.model.cycle import Cycle, Draw
from irrflow.model.locations import BUNDLE, PACKAGE, TEMPLATES
from irrflow.report.filenames import slugs
from irrflow.study.config import Config
from irrflow.study.config_file import load_config, required_config
from irrflow.study.cycle import consensus, records
from irrflow.study.cycle.certification import current_roster
from irrflow.study.files import digest, digest_of_tree, expand
from irrflow.study.intake import ingest_settings
from irrflow.study.store import to_json
from irrflow.study.workflow import Study


def parameters(other_config: Path | None, overrides: Mapping[str, Any]) -> Study:
    """Describe the study in the working directory."""
    here = Path()
    config = (
        load_config(other_config, other_config.name, overrides)
        if other_config
        else required_config(here, overrides)
    )
    names = dict(zip(slugs(config.variables), config.variables, strict=True))
    cycle = Cycle(current_roster(here, config), config.certification.passes)
    return Study(
        names=names,
        ingest=ingest_settings(config, here) | {"anonymous": config.report.anonymous},
        sampling=_sampling(config),
        analysis={slug: asdict(config.analysis(name)) for slug, name in names.items()},
        n_watched=len(names) if config.drift.by else 0,
        criteria={slug: asdict(config.criteria(name)) for slug, name in names.items()},
        roster=to_json(cycle).decode(),
        tolerances=config.tolerances(),
        decisions=digest(sheets) if (sheets := consensus.sheet_paths(here)) else None,
        reporting=config.reporting(),
        templates=digest_of_tree(TEMPLATES, Path("templates")),
        code=digest_of_tree(PACKAGE, pattern="*.py"),
        rules=digest_of_tree(BUNDLE / "workflow") + digest([BUNDLE / "Snakefile"]),
    )


def _sampling(config: Config) -> dict[str, Any]:
    settings = config.sample.model_dump(exclude={"random"})
    settings["draws"] = digest(records.paths(Draw, Path()))
    if config.sample.items:
        settings["digest"] = digest(expand([config.sample.items], Path()).values())
        settings["reading"] = config.model_dump(include={"item", "loose_ids", "encoding"})
    return settings
