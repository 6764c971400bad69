"""What the page's controls have settled, as a config."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.locations import BUNDLE, CONFIG
from irrflow.readers.options import Reading
from irrflow.readers.read import Intake
from irrflow.study import scaffold
from irrflow.study.config import Config
from irrflow.study.config_file import load_config, validated
from irrflow.study.files import expand

# Only settings that name no file: the browser must not choose what the server opens.
_KEYS = {*Reading.model_fields, "tolerance", "study", "sample"}
_SAMPLE_KEYS = {"total", "random", "seed", "minimum", "percent"}


class Answers(BaseModel):
    """``settings`` are config keys. ``use`` adds or drops variables, beside those detected."""

    settings: dict[str, Any] = {}
    use: dict[str, bool] = {}

    def config(self) -> Config:
        def locate(place: tuple[str, ...], cause: str, mend: str) -> Problem:
            return Problem(f"The setting {quoted('.'.join(place))} {cause}", mend)

        config = validated(self.settings, locate)
        if config.model_fields_set - _KEYS or config.sample.model_fields_set - _SAMPLE_KEYS:
            raise InputError(Problem("The page takes no paths.", "Drop the files on it."))
        return config


def example() -> tuple[list[Path], Answers]:
    config = load_config(BUNDLE / CONFIG, CONFIG)
    settings = config.model_dump(mode="json", exclude_defaults=True, include=_KEYS)
    return list(expand(config.files, BUNDLE).values()), Answers(settings=settings)


def write_config(study: Path, files: Mapping[str, Path], config: Config, intake: Intake) -> None:
    scaffold.write_config(study, files, config, intake)
    # The scaffold only suggests a sample section, as init has no options for one.
    if sample := config.sample.model_dump(exclude_defaults=True):
        with (study / CONFIG).open("a", encoding="utf-8") as file:
            file.write("\n" + yaml.safe_dump({"sample": sample}))
