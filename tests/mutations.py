"""Seeded damage to valid files: to their bytes, their words or their structure."""

import copy
import csv
import io
import json
import re
import zipfile

import yaml
from builders.segments import zipped

NUMBERS = [
    *("0", "1", "2", "-1", "-0", "0.5", "1,5", "1,234", "99", "1e9", "1e15", "1e300", "-1e300"),
    *("1e999", "1e-320", "NaN", "inf", "4294967296", "9" * 13, "9" * 19, "9" * 400, "9" * 5000),
]
WORDS = [
    *(
        "",
        " ",
        "x",
        "NA",
        "true",
        "null",
        "²",
        "٣",
        "😀",
        "\0",
        "\x1b",
        "\ufeff",
        "\u241f",
        "a" * 5000,
    ),
    *("\n", "\r\n", "\t", ",", ";", "|", '"', "'", "\\", "<", "&", "(", ":", "#", "*", "..", "--1"),
    *("[", "{", "[]", "{}", "[[]]", '{"choices": 1}', "{rater}", "#2", "Other:", "a; b", "a, b"),
    *("0:00", "-0:01", "99:99", "9999:59:59:999", "2024-02-30", "0001-01-01", "31/12/9999"),
    *("id", "label", "annotator", "rater", "Total", "Consensus", "START", "STOP", "Ana", "Ben"),
]
SCRAPS = NUMBERS + WORDS
VALUES = [None, True, 0, -1, 2.5, 10**30, float("nan"), float("inf"), [], {}, [[]], [{}], [None]]
_DEEP = "DEEPLY-NESTED"


def mutated(rng, name, data):
    """Most damage keeps the file well-formed, or it would never get past the first check."""
    if rng.random() < 0.15 or name.endswith(".sav"):
        return _bytes(rng, data)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {entry: archive.read(entry) for entry in archive.namelist()}
        entry = rng.choices(list(entries), [len(own) + 1 for own in entries.values()])[0]
        entries[entry] = mutated(rng, entry, entries[entry])
        return zipped(entries)
    damage = _STRUCTURES.get(name.rpartition(".")[2]) if rng.random() < 0.85 else None
    return (damage or words)(rng, data.decode(errors="replace")).encode()


def _times(rng):
    return range(rng.choice([1, 1, 1, 2, 3]))


def _bytes(rng, data):
    start, end = sorted(rng.randrange(len(data) + 1) for _ in range(2))
    return rng.choice(
        [
            data[:end],
            data[start:],
            data[:start] + data[end:],
            data[:end] + data[start:],
            data[:start] + rng.randbytes(1) + data[start + 1 :],
            data[:start] + b"\xff\xff\xff\x7f" + data[start + 4 :],
        ]
    )


def words(rng, text):
    tokens = re.findall(r"(?s)\w+|.", text) or [""]
    for _ in _times(rng):
        place = rng.randrange(len(tokens))
        pools = [SCRAPS, tokens, *[NUMBERS] * 3 * tokens[place].isdecimal()]
        old, new = tokens[place], rng.choice(rng.choice(pools))
        tokens[place] = new
        if rng.random() < 0.2:
            tokens = [new if token == old else token for token in tokens]
    return "".join(tokens)


def _table(rng, text):
    rows = list(csv.reader(io.StringIO(text, newline="")))
    for _ in _times(rng):
        row, other = rng.randrange(len(rows)), rng.choice(rows) or [""]
        column = rng.randrange(len(other))
        scrap = rng.choice(rng.choice([NUMBERS, WORDS, other]))
        match rng.choice(["cell", "cell", "column", "header", "width", "row", "rows"]):
            case "cell":
                rows[row][column : column + 1] = [scrap]
            case "column":
                for own in rows[row or 1 :]:
                    own[column : column + 1] = [scrap]
            case "header":
                rows[0][column : column + 1] = [scrap]
            case "width":
                times = rng.choice([0, 2])
                for own in rng.choice([rows, [other]]):
                    own[column : column + 1] *= times
            case "row":
                rows.insert(row, rng.choice([[], [scrap], list(other)]))
            case "rows":
                rows = rng.choice([rows[: row + 1], rows[row:], [rows[0], *rows[row:]]])
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])


def _tree(rng, root):
    for _ in _times(rng):
        if not (places := list(_places(root))):
            break
        node, key = rng.choice(places)
        holder, name = rng.choice(places)
        related = [holder[name], [node[key]], [node[key]] * 2, {"x": node[key]}, _DEEP, "\ud800"]
        value = rng.choice(rng.choice([VALUES, NUMBERS, WORDS, related]))
        action = rng.choice(["set", "set", "set", "delete", "rename", "add"])
        alike = {id(own): own for own, same in places if same == key and isinstance(own, dict)}
        for own in alike.values() if alike and rng.random() < 0.4 else [node]:
            if action in ("delete", "rename"):
                old = own.pop(key)
            if action == "set":
                own[key] = copy.deepcopy(value)
            elif action != "delete" and isinstance(own, dict):
                new = value if isinstance(value, str) and action == "rename" else str(name)
                own[new] = old if action == "rename" else copy.deepcopy(value)
    return root


def _nested(rng, text):
    depth = rng.choice([90, 400, 2000])
    return text.replace(f'"{_DEEP}"', _DEEP).replace(_DEEP, "[" * depth + "]" * depth)


def _json(rng, text):
    return _nested(rng, json.dumps(_tree(rng, [json.loads(text)]))[1:-1])


def _json_lines(rng, text):
    records = _tree(rng, list(map(json.loads, text.splitlines())))
    return _nested(rng, "\n".join(map(json.dumps, records)))


def _yaml(rng, text):
    return _nested(rng, yaml.safe_dump(_tree(rng, yaml.load(text, yaml.BaseLoader))))


def _xml(rng, text):
    for _ in _times(rng):
        is_value = rng.random() < 0.6
        pattern = r'(?<==")[^"]*|(?<=>)[^<]+' if is_value else _XML_PARTS
        if found := list(re.finditer(pattern, text)):
            one, other = rng.choice(found), rng.choice(found)[0]
            pools = [NUMBERS, WORDS, [other]] if is_value else [["", "", one[0] * 2, other]]
            new = rng.choice(rng.choice(pools))
            text = text[: one.start()] + new + text[one.end() :]
    return text


_XML_PARTS = (
    r' [\w:]+="[^"]*"|<[^<>]*/>|<([\w:]+)[^<>]*>(?=.{0,300}?<(?!/))(?:(?!<\1\b).){0,300}?</\1>'
)
_STRUCTURES = {
    "csv": _table,
    "jsonl": _json_lines,
    "yaml": _yaml,
    **dict.fromkeys(("json", "boris"), _json),
    **dict.fromkeys(("xml", "eaf", "qde"), _xml),
}
