"""When two texts are one label, and when they only look like it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

# What R, pandas, Excel, SQL and SPSS write for an empty cell.
MISSING = frozenset({"na", "n/a", "nan", "#n/a", "null", "#null!", "<na>", "."})
# No label holds this mark, whereas any punctuation may be part of one.
JOINER = "\u241f"
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u00ad"))
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))(?:\.0+|,00?)")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?e[+-]\d\d")
_USUAL_ID = re.compile(r"([A-Za-z]*)(?:(?<=[A-Za-z])[ _-])?0*([0-9]{1,30})")
_DIGITS = re.compile(r"(\d+)")
SHORTEST_TYPO, LONGEST_TYPO = 4, 30


def tidy(text: str) -> str:
    """Return a label as it should be shown."""
    if text.isascii():
        return " ".join(text.replace("\0", "").split())
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def ranks_in(steps: str) -> dict[str, int]:
    """Read "low|little, high" as each word's rank, with "|" between the words of one step."""
    return {
        fold(word): rank for rank, step in enumerate(steps.split(", ")) for word in step.split("|")
    }


def fold(text: str) -> str:
    """Remove differences of letter case, space and Unicode form."""
    folded = tidy(unicodedata.normalize("NFKC", text)).casefold()
    # Turkish pairs I with ı and İ with i, and a text does not say what language it is in.
    return folded.replace("i\u0307", "i").replace("\u0131", "i")


def label_key(text: str) -> str:
    """Return the same key for texts that are one label, such as ``Yes`` and ``yes``, ``1`` and ``1.0``."""
    key = fold(text).replace("−", "-")
    if whole := _WHOLE.fullmatch(key):
        return whole[1]
    return f"{float(key):.15g}" if _EXPONENT.fullmatch(key) else key


def natural_key(text: str) -> tuple[list[tuple[int, float, str]], str]:
    """Sort ``rater2`` before ``rater10``, and ``-2`` before ``-1``."""
    if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text):
        return [(0, float(text), "")], text
    parts = filter(None, _DIGITS.split(text.casefold()))
    return [(0, float(part), "") if part.isdecimal() else (1, 0, part) for part in parts], text


def wildcard(pattern: str) -> Callable[[str], bool]:
    """Return a test in which only ``*`` is special, since labels hold brackets and question marks."""
    escaped = re.sub(r"([\[?])", r"[\1]", label_key(pattern))
    return lambda text: fnmatchcase(label_key(text), escaped)


def loose_key(text: str) -> str:
    """Return the same key for ids such as ``P01``, ``p-1`` and ``p1.``; never for ``1.1`` and ``11``."""
    if usual := _USUAL_ID.fullmatch(text):  # a million ids may pass here
        return f"{usual[1].lower()} {usual[2]}".lstrip()
    key = label_key(text)
    parts = re.findall(r"\d+|[^\W\d_]+", key)
    sign = "-" if re.match(r"-\d", key) else ""
    return sign + " ".join(part.lstrip("0") or "0" for part in parts) if parts else key


def lookalikes(keys: Iterable[str], longest: int = LONGEST_TYPO) -> Iterator[tuple[str, str]]:
    """Yield pairs of labels that differ by stray punctuation, leading zeros, accents or one slip."""
    buckets: defaultdict[str, list[str]] = defaultdict(list)
    for key in keys:
        bare = _bare(key)
        variants = {bare}
        if SHORTEST_TYPO - 1 <= len(bare) <= longest:
            variants |= {bare[:i] + bare[i + 1 :] for i in range(len(bare)) if bare[i].isalpha()}
        seen: set[str] = set()
        for variant in variants:
            for other in buckets[variant]:
                if other not in seen and (_bare(other) == bare or _one_slip(other, key)):
                    yield other, key
                seen.add(other)
            buckets[variant].append(key)


def _bare(key: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", key) if not "\u0300" <= c <= "\u036f")
    plain = re.sub(r"(?<=[^\W\d])[ _-]+(?=[^\W\d])", "", plain.lstrip("'\"`´").rstrip(" .,;:'\"`´"))
    return (plain.lstrip("0") or "0") if plain.isdecimal() else plain or key


def _one_slip(first: str, second: str) -> bool:
    """Test for one wrong, missing or swapped letter inside a word: not ``type a`` and ``type b``."""
    words = [re.findall(r"[^\W\d_]+|\d+", text) for text in (first, second)]
    if len(words[0]) != len(words[1]):
        return False
    different = [(a, b) for a, b in zip(*words, strict=True) if a != b]
    if len(different) != 1:
        return False
    a, b = sorted(different[0], key=len)
    if not (a + b).isalpha() or len(a) < 3 or (len(b) < SHORTEST_TYPO and sorted(a) != sorted(b)):
        return False
    if len(a) < len(b):
        return any(b[:i] + b[i + 1 :] == a for i in range(len(b)))
    wrong = [i for i in range(len(a)) if a[i] != b[i]]
    return len(wrong) == 1 or (
        len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(a) == sorted(b)
    )
