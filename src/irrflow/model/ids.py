"""An item's id, where several columns make it up."""

from collections.abc import Iterable

BETWEEN, _WITHIN = " / ", " // "


def joined(parts: Iterable[str]) -> str:
    return BETWEEN.join(part.replace(BETWEEN, _WITHIN) for part in parts)


def parts_of(item: str) -> list[str]:
    parts = item.split(BETWEEN)
    return [part.replace(_WITHIN, BETWEEN) for part in parts] if _WITHIN in item else parts
