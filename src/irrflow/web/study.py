"""A study folder as the page works on it. Everything is saved at once, in the commands' own files."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from irrflow import storage
from irrflow.cycle import records
from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem
from irrflow.pipeline.scaffold import settings_found
from irrflow.settings.config import Config
from irrflow.settings.file import config_text, parse_config
from irrflow.web.config_text import with_changes, without_aliases
from irrflow.web.job import Job
from irrflow.web.preview import Preview, preview, stamps

OWN_FOLDER = ".page"
MOST_UNDONE = 30
FIRST_LINE = (
    "# An irrflow study: 'irrflow run' turns it into a report. Paths start at its folder.\n"
)
NO_CODEBOOK = Problem(
    "The study has no codebook yet.", "Write it under “Codebook”, or add files under “Ratings”."
)


class Notes(BaseModel):
    """What only the page needs. The study is whole without it.

    The rest holds while the config has this ``digest``. If the page ``finds`` settings in the files,
    the config has those beside the ones ``stated``, and they are found again after each change.
    """

    digest: str = ""
    finds: bool = False
    stated: dict[str, Any] = {}
    earlier: list[dict[str, Any]] = []
    unticked: dict[str, Any] = {}
    plan: dict[str, Any] = {}
    training: dict[str, Any] = {}


def dumped(config: BaseModel) -> dict[str, Any]:
    return config.model_dump(mode="json", exclude_unset=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Study:
    """Hold ``lock`` while using one: two tabs may have it open."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self.lock = threading.RLock()
        self.job: Job | None = None
        self.news: list[str] = []
        self._parsed: tuple[str, Config] | None = None
        self._seen: tuple[object, Preview] | None = None

    @property
    def title(self) -> str:
        return self.folder.name

    def told(self) -> list[str]:
        """Return what the last action had to say, once."""
        news, self.news = self.news, []
        return news

    def begin(self) -> None:
        storage.write(self.folder / CONFIG, FIRST_LINE)

    @property
    def notes(self) -> Notes:
        with suppress(OSError, ValidationError):
            return storage.load(Notes, self.folder / OWN_FOLDER / "notes.json")
        return Notes()

    def note(self, **changes: Any) -> None:
        notes = self.notes.model_copy(update=changes)
        storage.write(self.folder / OWN_FOLDER / "notes.json", storage.to_json(notes))

    def _text(self) -> str:
        return config_text(self.folder / CONFIG, CONFIG)

    def written(self) -> Config:
        text = self._text()
        if self._parsed is None or self._parsed[0] != text:
            self._parsed = text, parse_config(text, CONFIG)
        return self._parsed[1]

    def _valid_notes(self) -> Notes:
        """Once a person has edited the config, or records rest on it, all of it counts as stated."""
        notes = self.notes
        has_records = any((self.folder / records.RECORDS).glob("*/*.json"))
        is_valid = notes.digest == _digest(self._text()) and not (notes.finds and has_records)
        return notes if is_valid else Notes()

    @property
    def earlier(self) -> list[dict[str, Any]]:
        """What was stated before each answer that can be undone."""
        return self._valid_notes().earlier

    def stated(self) -> Config:
        notes = self._valid_notes()
        return Config.model_validate(notes.stated) if notes.finds else self.written()

    def preview(self, stated: Config | None = None) -> Preview:
        stated = stated or self.stated()
        key = repr(dumped(stated)), stamps(stated, self.folder)
        if self._seen is None or self._seen[0] != key:
            self._seen = key, preview(stated, self.folder)
        return self._seen[1]

    def config(self) -> Config:
        """Return the config that a command would use, up to date with the files."""
        self._write(self.stated())
        if not (config := self.written()).variables:
            raise InputError(*self.preview().problems or [NO_CODEBOOK])
        return config

    def change(self, stated: Config) -> None:
        before = dumped(self.stated())
        self.save(stated)
        if before != dumped(stated):
            self.note(earlier=[*self.earlier, before][-MOST_UNDONE:])

    def undo(self) -> None:
        """Take back the last answer. The files stay as they are."""
        if earlier := self.earlier:
            files = self.stated().model_dump(include={"files"}, exclude_unset=True)
            answers = {key: value for key, value in earlier[-1].items() if key != "files"}
            self.save(Config.model_validate(files | answers))
            self.note(earlier=earlier[:-1])

    def save(self, stated: Config) -> None:
        self.stop()
        self._write(stated)

    def _write(self, stated: Config) -> None:
        text, old, new = self._text(), dumped(self.written()), dumped(stated)
        notes = self._valid_notes()
        finds = notes.finds or not old.get("variables")
        if finds and (intake := self.preview(stated).whole):
            kept = {key: value for key, value in new.items() if key != "for_variable"}
            new = dumped(Config.model_validate(_under(kept, settings_found(stated, intake))))
        if new == old and (not finds or (notes.finds and notes.stated == dumped(stated))):
            return
        changed = with_changes(text, old, new)
        if not _holds(changed, new):
            changed = with_changes(without_aliases(text), old, new)
        if not _holds(changed, new):
            cause = "This setting cannot be changed without others that share its text."
            raise InputError(Problem(cause, "Write the shared settings out in full.", CONFIG))
        storage.write(self.folder / CONFIG, changed, durable=True)
        self.note(
            digest=_digest(changed), finds=finds, stated=dumped(stated), earlier=notes.earlier
        )

    def stop(self) -> None:
        if self.job:
            self.job.stop()
        self.job = None


def _under(stated: Any, found: Any) -> Any:
    if isinstance(stated, dict) and isinstance(found, dict):
        return stated | {key: _under(stated.get(key), value) for key, value in found.items()}
    return found if stated is None else stated


def _holds(text: str, settings: dict[str, Any]) -> bool:
    with suppress(InputError):
        found, wanted = parse_config(text, CONFIG), Config.model_validate(settings)
        return found.model_dump() == wanted.model_dump()
    return False
