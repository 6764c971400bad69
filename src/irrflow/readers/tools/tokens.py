"""JSON records with a list of labels, one for each token of a sentence. Tokens pair by position."""

from collections import Counter
from collections.abc import Sequence

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.notation.numbers import counted
from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.tools import shaping
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

POSITION, SENTENCE = "token position", "sentence"
MOST_LABELS = 100


def tables(files: Sequence[Records], options: ReadOptions) -> list[Table] | None:
    """Return a row for each token, if several coders' records hold such lists."""
    records = [record for file in files for record in file.records]
    fields = list(dict.fromkeys(name for file in files for name in file.fields))
    rater = options.rater or next(filter(vocabulary.names_the_rater, fields), None)
    lists = [name for name in fields if all(_is_flat_list(one.get(name)) for one in records)]
    if not (rater in fields or len(files) > 1) or not any(_are_labels(records, n) for n in lists):
        return None
    coders = [
        field_text(record.get(rater)) if rater in fields else str(place)
        for place, file in enumerate(files)
        for record in file.records
    ]
    key = _sentence_field(files, coders, [n for n in fields if n != rater], lists, options)
    sentences = [" / ".join(field_text(record.get(name)) for name in key) for record in records]
    first = next(name for name in lists if _are_labels(records, name))
    lists = [n for n in lists if all(len(one[n]) == len(one[first]) for one in records)]
    # The tokens themselves are the same for all coders, and so may be nothing else.
    differing = [
        name
        for name in lists
        if len({(s, field_text(one[name])) for s, one in zip(sentences, records, strict=True)})
        > len(set(sentences))
    ]
    labels = [name for name in differing if _are_labels(records, name)] or [
        min(lists, key=lambda name: len(_uses(records, name)))
    ]
    lengths: dict[str, int] = {}
    remaining = iter(sentences)
    found = [
        _rows(file, [next(remaining) for _ in file.records], key, lists, lengths) for file in files
    ]
    who = {"rater": rater} if rater in fields else shaping.files_as_raters(found)
    preset = {"item": [POSITION], "cluster": SENTENCE, "variables": {name: {} for name in labels}}
    return shaping.with_preset(found, preset | who | {"level": "nominal"})


def _is_flat_list(value: object) -> bool:
    return isinstance(value, list) and not any(isinstance(one, dict | list) for one in value)


def _uses(records: Sequence[Record], name: str) -> Counter[str]:
    return Counter(field_text(label) for record in records for label in record[name])


def _are_labels(records: Sequence[Record], name: str) -> bool:
    """A set of codes has none twice, and a list of scores has no text to go with it."""
    if len(_uses(records, name)) > MOST_LABELS:
        return False
    repeating = sum(len(set(one[name])) < len(one[name]) for one in records)
    vary_in_length = len({len(one[name]) for one in records}) > 1
    fits_a_text = any(
        all(_length(one.get(other)) == len(one[name]) for one in records)
        for other in records[0]
        if other != name
    )
    are_words = any(label[:1].isalpha() for label in _uses(records, name))
    if fits_a_text and vary_in_length:
        return repeating > 0
    return 4 * repeating > len(records) and (fits_a_text or (vary_in_length and are_words))


def _length(tokens: object) -> int:
    return (
        len(tokens.split() if isinstance(tokens, str) else tokens)
        if isinstance(tokens, str | list)
        else -1
    )


def _sentence_field(
    files: Sequence[Records],
    coders: list[str],
    fields: list[str],
    lists: list[str],
    options: ReadOptions,
) -> list[str]:
    """Choose the shortest field that tells a coder's records apart and that no other contradicts."""
    records = [record for file in files for record in file.records]
    if stated := [name for name in options.item if name != POSITION]:
        if absent := [name for name in stated if name not in fields]:
            cause = f"There is no field {quoted(absent[0])} (found: {listed(fields)})."
            raise files[0].origin.error(cause, f"Correct {option('item')}.")
        return stated
    texts = {name: [field_text(record.get(name)) for record in records] for name in fields}
    keys = [
        name
        for name, own in texts.items()
        if all(own) and len(set(own)) < len(set(zip(own, coders, strict=True))) == len(records)
        if name not in lists or not _are_labels(records, name)
    ]
    keys.sort(key=lambda name: sum(map(len, texts[name])))
    if keys and len(set(zip(*(texts[name] for name in keys), strict=True))) == len(
        set(texts[keys[0]])
    ):
        return keys[:1]
    choices = (
        Choice(quoted(name), {"item": [name]}, preview=counted(len(set(texts[name])), "sentence"))
        for name in keys
    )
    cause = "The records hold a label for each token, but no one field plainly names the sentence."
    mend = f"Give each record an id, or name that field with {option('item')}."
    raise InputError(Problem(cause, mend, files[0].origin.file, choices=tuple(choices)))


def _as_label(label: object) -> object:
    """A full stop is the tag of a full stop here, and not SPSS's sign of a missing value."""
    return "(.)" if label == "." else label


def _rows(
    file: Records, sentences: list[str], key: list[str], lists: list[str], lengths: dict[str, int]
) -> Table:
    rows, numbers = [], []
    for record, sentence, number in zip(file.records, sentences, file.numbers, strict=True):
        length = len(record[lists[0]])
        if length and lengths.setdefault(sentence, length) != length:
            raise file.origin.error(
                f"{quoted(sentence)} has {length} labels here, and {lengths[sentence]} from another coder.",
                "Tokens are paired by position, so have all coders label the same tokens.",
                (number,),
            )
        about = {
            name: value for name, value in record.items() if not isinstance(value, list | dict)
        }
        for place in range(length):
            own = {name: _as_label(record[name][place]) for name in lists if name not in key}
            token = dict.fromkeys([POSITION, *key], f"{sentence}, token {place + 1}")
            rows.append(about | own | {SENTENCE: sentence} | token)
            numbers.append(number)
    return Records(file.origin, rows, numbers).table()
