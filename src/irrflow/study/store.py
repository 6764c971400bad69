"""Results and records as JSON."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(value: Any, indent: int | None = None) -> bytes:
    """Serialise a result. An infinity or NaN would become null, so the JSON is always valid."""
    return _adapter(type(value)).dump_json(value, indent=indent) + b"\n"


def load(kind: type[T], path: str | Path) -> T:
    return from_json(kind, Path(path).read_bytes())


def from_json(kind: type[T], text: str | bytes) -> T:
    return _adapter(kind).validate_json(text)
