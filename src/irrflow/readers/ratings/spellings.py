"""Names that differ only in case or space are one name, shown as it is most often spelled."""

from collections import Counter

from irrflow.readers.formats.labels import label_key


def commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda text: (-spellings[text], text))


class Spellings:
    """Numbers names in order of first sight."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[int, Counter[str]]] = {}

    def __len__(self) -> int:
        return len(self._found)

    def number(self, text: str, times: int = 1) -> int:
        number, spellings = self._found.setdefault(label_key(text), (len(self), Counter()))
        spellings[text] += times
        return number

    def names(self) -> tuple[str, ...]:
        return tuple(commonest(own) for _, own in self._found.values())

    @property
    def respelled(self) -> int:
        return sum(own.total() - max(own.values()) for _, own in self._found.values())
