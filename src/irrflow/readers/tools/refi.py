"""REFI-QDA projects, as NVivo, MAXQDA, ATLAS.ti and QualCoder export them.

A nested code keeps its own name, and becomes ``parent > child`` only where two names clash.
A bare .qde needs its Sources folder, unless the unit is the document.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PureWindowsPath
from typing import NamedTuple
from xml.etree.ElementTree import Element

from irrflow.model.errors import Problem, quoted
from irrflow.readers.formats import limits
from irrflow.readers.formats.archives import AGAIN, Archive, parse_xml
from irrflow.readers.formats.opening import read_bytes
from irrflow.readers.formats.table import Origin
from irrflow.readers.formats.text import decoded
from irrflow.readers.segments.documents import numbered
from irrflow.readers.segments.text import Counting, Selection, Text, likeliest, misplaced, position
from irrflow.readers.segments.tracks import CodedSource, Export, Track
from irrflow.settings.reading import ReadOptions

NAME = "REFI-QDA"
VARIABLE = "codes"
# QualCoder marks speakers itself, under a coder and a category whose names begin with this.
_AUTOMATIC = "📌"
# Texts shorter than this may be alike by chance, as answers to a survey are.
SHORTEST_COPY = 200


class _Coding(NamedTuple):
    """``selection`` is an index, or None for the whole text."""

    user: str
    code: str
    selection: int | None


@dataclass(eq=False)
class _Document:
    name: str
    text: Text | None
    selections: list[Selection] = field(default_factory=list)
    codings: list[_Coding] = field(default_factory=list)


def read(origin: Origin, data: bytes, options: ReadOptions) -> list[Export]:
    archive = Archive(origin, data) if origin.path.suffix.lower() == ".qdpx" else None
    if archive:
        name = next((name for name in archive.names if name.endswith(".qde")), "")
        data = (archive.read(name) if name else None) or b""
        if not data:
            raise origin.error("The archive holds no project.qde.", AGAIN)
    root = parse_xml(origin, data, "Project", "a REFI-QDA project")
    users = _users(root)
    paths, leaves = _codes(origin, root)
    documents = list(_documents(origin, root, archive, options))
    _name_copies_alike(documents)
    cases = _cases(root, paths, leaves)
    usual = Counting(emoji="nvivo" in root.get("origin", "").lower())
    counting = likeliest([(d.text, d.selections) for d in documents if d.text], usual)

    codings = [coding for document in documents for coding in document.codings]
    others = sum(1 for _ in root.iter("Coding")) - len(codings)
    left_out = Counter({"not a selection of text": others})
    are_signed = any(coding.user for coding in codings)
    coded_sources, rows = [], count(1)
    for document in documents:
        text, spans = document.text, _spans(document, counting)
        whole = len(text.plain) if text else max((span[1] for span in spans if span), default=1)
        plain = text.plain if text else None
        tracks: defaultdict[str, Track] = defaultdict(lambda: Track(VARIABLE))
        where = f"A coding in {quoted(document.name)}"
        for user, guid, index in document.codings:
            rater, code = users.get(user.lower(), user), paths.get(guid)
            if are_signed and not user:
                left_out["a coding that names no coder"] += 1
                continue
            if guid in cases or rater.startswith(_AUTOMATIC) or (code or "").startswith(_AUTOMATIC):
                left_out["a case or speaker, not a code"] += 1
                continue
            track = tracks[rater]
            if code is None:
                cause = f"{where} uses a code that the codebook lacks."
                track.refuse(Problem(cause, AGAIN, origin.file), next(rows))
            elif index is None:
                track.add(code, 0, whole, next(rows))
            elif span := spans[index]:
                track.add(code, *span, next(rows))
            else:
                cause = f"{where} {misplaced(document.selections[index], text)}."
                track.refuse(Problem(cause, AGAIN, origin.file), next(rows))
        coded_sources += [
            CodedSource(
                origin, document.name, rater, text=plain, lost_its_text=not text, tracks=[track]
            )
            for rater, track in tracks.items()
        ]
    if not coded_sources:
        cause = "No text in this project is coded. Codings of pictures, PDF areas, sound and video are not read."
        raise origin.error(cause, "Export the project again, with its codings.")
    return [Export(origin, NAME, "spans", coded_sources, left_out, leaves=leaves)]


def _spans(document: _Document, counting: Counting) -> list[tuple[int, int] | None]:
    if document.text:
        return document.text.located(document.selections, counting)
    return [(start, end) if 0 <= start <= end else None for start, end, _ in document.selections]


def _name_copies_alike(documents: list[_Document]) -> None:
    """MAXQDA keeps a copy of a document for each coder. Other namesakes are numbered."""
    uses: Counter[str] = Counter()
    originals: defaultdict[object, list[tuple[str, set[str]]]] = defaultdict(list)
    for document in documents:
        text = document.text.plain if document.text else ""
        users = {coding.user for coding in document.codings}
        alike = originals[text if len(text) >= SHORTEST_COPY else (document.name, text)]
        if not (original := next((one for one in alike if not users & one[1]), None)):
            alike.append(original := (numbered(document.name, uses), set()))
        document.name = original[0]
        original[1].update(users)


def _cases(root: Element, paths: dict[str, str], leaves: dict[str, str]) -> set[str]:
    """Return the ids of the codes that stand for cases: they have the case's id or its name."""
    found = set()
    for case in root.iterfind("Cases/Case"):
        linked = (one.get("targetGUID", "").lower() for one in case.iterfind("CodeRef"))
        found |= {
            guid for guid in linked if leaves.get(paths.get(guid, "")) == case.get("name", "")
        }
        found.add(case.get("guid", "").lower())
    return found & paths.keys()


def _coding(element: Element, selection: Element | None, index: int | None) -> _Coding:
    """Where a coding names no user, it is that of whoever made the selection."""
    user = element.get("creatingUser") or (
        "" if selection is None else selection.get("creatingUser")
    )
    target = element.find("CodeRef")
    return _Coding(
        user or "", "" if target is None else target.get("targetGUID", "").lower(), index
    )


def _users(root: Element) -> dict[str, str]:
    """Two accounts of one name may be two people, so they stay apart."""
    uses: Counter[str] = Counter()
    return {
        user.get("guid", "").lower(): numbered(user.get("name") or user.get("guid", ""), uses)
        for user in root.iterfind("Users/User")
    }


def _codes(origin: Origin, root: Element) -> tuple[dict[str, str], dict[str, str]]:
    """Return each code's path by its id, and its own name by its path."""
    paths, leaves = {}, {}
    level = [("", code) for code in root.iterfind("CodeBook/Codes/Code")]
    for _ in range(limits.JSON_DEPTH):
        below = []
        for parents, code in level:
            name = code.get("name", "").strip()
            path = paths[code.get("guid", "").lower()] = parents + name
            if code.get("isCodable") != "false":
                leaves[path] = name
            below += [(f"{path[-1000:]} > ", child) for child in code.iterfind("Code")]
        if not (level := below):
            return paths, leaves
    raise limits.exceeded(origin.file, f"{limits.JSON_DEPTH} levels of codes")


def _documents(
    origin: Origin, root: Element, archive: Archive | None, options: ReadOptions
) -> Iterator[_Document]:
    """A PDF may come with a plain text, whose selections are read like any other's."""
    for source in root.iterfind("Sources/*"):
        holder = source if source.tag == "TextSource" else source.find("Representation")
        if holder is None:
            continue
        document = _Document(source.get("name") or source.get("guid", ""), None)
        document.codings += [_coding(one, None, None) for one in holder.iterfind("Coding")]
        for selection in holder.iterfind("PlainTextSelection"):
            if not (codings := selection.findall("Coding")):
                continue
            start, end = (position(selection.get(f"{e}Position")) for e in ("start", "end"))
            if start is None or end is None:
                cause = f"A selection in {quoted(document.name)} lacks its start or its end."
                raise origin.error(cause, AGAIN)
            document.codings += [
                _coding(one, selection, len(document.selections)) for one in codings
            ]
            document.selections.append(Selection(start, end, selection.get("name", "")))
        if document.codings:
            document.text = _text(origin, holder, archive, options)
            yield document


def _text(
    origin: Origin, holder: Element, archive: Archive | None, options: ReadOptions
) -> Text | None:
    if content := holder.findtext("PlainTextContent"):
        return Text(content)
    # Only the name is used, so that a project cannot point at other files on this computer.
    name = PureWindowsPath(holder.get("plainTextPath", "").rpartition("://")[2]).name[:200]
    if archive:
        data = archive.read(name) if name else None
    else:
        places = (origin.path.parent / folder / name for folder in ("Sources", "sources"))
        path = next(filter(os.path.isfile, places), None)
        data = read_bytes(replace(origin, path=path)) if path else None
    if data is None:
        return None
    try:
        return Text(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"))
    except UnicodeDecodeError:
        return Text(decoded(origin, data, options.encoding))
