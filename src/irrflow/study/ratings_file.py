"""Ratings on their way from one rule to the next."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from irrflow.model.ratings import Ratings
from irrflow.model.results import Note, Unit
from irrflow.study import atomic

_ARRAYS = ("item", "rater", "value", "cluster", "group", "membership", "weight", "start", "events")


def save(path: str, ratings: Ratings) -> None:
    """The item ids are saved apart, as all variables share them, unless they name runs of units."""
    arrays = {
        name: _narrow(array) for name in _ARRAYS if (array := getattr(ratings, name)) is not None
    }
    about = {
        field.name: getattr(ratings, field.name)
        for field in fields(ratings)
        if field.name not in (*_ARRAYS, "items")
    }
    about["unit"] = ratings.unit and asdict(ratings.unit)
    about["items"] = list(ratings.items) if ratings.sources else None
    about["notes"] = [(note.text, note.count) for note in ratings.notes]
    buffer = io.BytesIO()
    np.savez(buffer, about=np.array(json.dumps(about)), **arrays)
    atomic.write(path, buffer.getvalue())


def load(path: str, items: Sequence[str]) -> Ratings:
    with np.load(path) as saved:
        about = json.loads(saved["about"].item())
        arrays = {name: _wide(saved[name]) for name in _ARRAYS if name in saved}
    about["unit"], about["items"] = about["unit"] and Unit(**about["unit"]), about["items"] or items
    about["notes"] = [Note(*note) for note in about["notes"]]
    about = {
        name: tuple(value) if isinstance(value, list) and name != "items" else value
        for name, value in about.items()
    }
    return Ratings(**about, **arrays)


def _narrow(array: NDArray[Any]) -> Any:
    if array.dtype.kind != "i" or array.min(initial=0) < 0:
        return array
    return array.astype(np.min_scalar_type(array.max(initial=0)))


def _wide(array: NDArray[Any]) -> Any:
    return array.astype(np.intp) if array.dtype.kind == "u" else array


def save_items(path: str, items: Sequence[str]) -> None:
    atomic.write(path, to_json(items))


def load_items(path: str) -> list[str]:
    return from_json(Path(path).read_bytes(), cache_strings=False)


def coders_ratings(files: Any) -> list[Ratings]:
    """Load every variable of a rule's input, without the key's ratings."""
    ids = load_items(files.items_file)
    return [load(path, ids).independent() for path in files.ratings]
