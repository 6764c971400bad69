"""doccano: a file per member, or in old versions one file with each label's user."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments.spans import LABEL, NOT_A_SPAN, MarkedText, export_of, source_of
from irrflow.readers.segments.text import Text
from irrflow.readers.segments.tracks import Export
from irrflow.readers.tools import codes, matching, shaping
from irrflow.readers.tools.shaping import chose_ratings
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NAME = "doccano"
_LABELS = ("label", "labels", "cats", "entities")
_WORK = {*_LABELS, "annotations", "relations"}
_USER = "user"
_CONTENTS = ("text", "data", "filename")


def recognises(source: Source) -> bool:
    names = shaping.field_names(source)
    if not {"id", "doc_id"} & {*names} or not {*_CONTENTS} & {*names}:
        return False
    # A text's own metadata stand before the labels, and only doccano ends with its comments.
    is_current = _is_current(source)
    if (any(map(vocabulary.names_the_rater, names)) and not is_current) or "_input_hash" in names:
        return False
    if isinstance(source, Records):
        return any(map(_is_example, source.records))
    if "label" not in names or "annotation_approver" in names:
        return "label" in names and "user" in names
    return "Comments" in names and (
        is_current
        or len(names) == 4
        or any("#" in text.strip("#") for text in source["label"].counts)
    )


def _is_current(file: Source) -> bool:
    if isinstance(file, Table):
        is_framed = file.header[0] == "id" and file.header[1] in _CONTENTS
        raters = [file[name] for name in file.header if vocabulary.names_the_rater(name)]
        return (
            is_framed
            and file.header[-2:] == ["label", "Comments"]
            and len(file.columns[0].counts) == len(file)
            and all(len(column.counts) > len(file) / 2 for column in raters)
        )
    return all(isinstance(record.get("Comments"), list) for record in file.records)


def _label_fields(record: Record) -> Sequence[str]:
    """Beside "label", a field such as "labels" came with the text."""
    return ("label",) if isinstance(record.get("label"), list) else _LABELS


def _user(file: Records) -> Callable[[Record], str]:
    """Today's exports name no coder, so there a field "user" is the text's own."""
    if _is_current(file):
        return lambda _: ""
    return lambda record: field_text(record.get("username") or record.get("user"))


def _is_example(record: Record) -> bool:
    annotations = record.get("annotations")
    if isinstance(annotations, list):
        return any(isinstance(one, dict) and {"user", "label"} <= one.keys() for one in annotations)
    return any(isinstance(record.get(name), list) for name in _LABELS)


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = [_of_csv(one) if isinstance(one, Table) else _of_json(one) for one in sources]
    tables = shaping.aligned(tables, (name for table in tables for name in table.header))
    if sum(bool(table["label"].counts) for table in tables) > 1:
        # Every member gets a file with all texts, even an administrator who coded none.
        tables = [
            table
            if table["label"].counts
            else table.with_column("label", Column.of([codes.NOT_ASKED] * len(table)))
            for table in tables
        ]
    first = tables[0]
    if not shaping.pooled(tables, "label").counts and not chose_ratings(options):
        if any(table.left_out["spans only"] for table in tables):
            raise codes.only_spans(first, NAME)
        raise first.origin.error("No text in this doccano export has a label.", "Export it again.")
    synonyms = ("labels", "cats")
    tables = [
        shaping.with_synonyms(t, dict.fromkeys(synonyms, t.header.index("label")), options)
        for t in tables
    ]
    lists = [name for name in (*synonyms, "label") if name in tables[0].header]
    tables, made = codes.expanded(tables, lists, options)
    # With a lone label, leaving it off is the only other answer.
    is_lone = len(shaping.pooled(tables, "label").counts.keys() - {codes.NOT_ASKED}) == 1
    unclear = made or ({"label": ["label"]} if is_lone else {})
    codes.check_blanks(tables, unclear, [one for own in unclear.values() for one in own], options)
    users = shaping.pooled(tables, _USER).counts if _USER in first.header else {}
    by_user = len(users) > 1 or (users and len(tables) == 1)
    if not by_user and len(tables) == 1 and not options.rater and not options.rater_columns:
        raise first.origin.error(
            "doccano writes one file per member, and at least two are needed.",
            'Give all members\' files. A project with "Share annotations across all users" '
            "keeps no coder's own labels.",
        )
    preset = {"rater": _USER} if by_user else shaping.files_as_raters(tables)
    item = matching.item_columns(tables, "id", [[name] for name in _CONTENTS], options)
    variables: shaping.Preset = {name: {} for name in codes.in_place_of_lists(["label"], made)}
    return shaping.with_preset(
        tables, {**preset, "item": item, "variables": variables, "level": "nominal"}
    )


def _of_csv(table: Table) -> Table:
    if "annotation_approver" not in table.header:
        marked = table["label"].mapped(lambda text: codes.joined(text.split("#")))
        header = [f"data.{name}" if name == _USER else name for name in table.header]
        return replace(table.with_column("label", marked), header=header)
    # Old versions write a row per label.
    keys = list(zip(table["id"].cells(), table["user"].cells(), strict=True))
    labels = defaultdict(list)
    for key, label in zip(keys, table["label"].cells(), strict=True):
        labels[key].append(label)
    return table.with_column("label", Column.of(codes.joined(labels[k]) for k in keys))


def _of_json(file: Records) -> Table:
    rows, numbers, spans, user_of = [], [], 0, _user(file)
    for record, number in zip(file.records, file.numbers, strict=True):
        about = {f"data.{k}" if k == _USER else k: v for k, v in record.items() if k not in _WORK}
        about.setdefault("id", record.get("doc_id"))
        for user, labels in _labels_by_user(file, record, number, user_of(record)):
            whole = [field_text(label) for label in labels if not isinstance(label, dict | list)]
            if labels and not whole:
                spans += 1
                continue
            rows.append(about | {"label": codes.joined(whole)} | ({"user": user} if user else {}))
            numbers.append(number)
    (table,) = shaping.aligned([Records(file.origin, rows, numbers).table()], ["id", "label"])
    return replace(table, left_out=table.left_out + Counter({"spans only": spans}))


def _labels_by_user(
    file: Records, record: Record, number: int, user: str
) -> Iterator[tuple[str, list[object]]]:
    by_user: defaultdict[str, list[object]] = defaultdict(list)
    for one in file.objects_in(record, "annotations", number):
        if "user" not in one:
            raise file.malformed('An annotation has no "user".', number)
        is_span = "start_offset" in one
        by_user[field_text(one["user"])].append(one if is_span else one.get("label"))
    yield from by_user.items()
    if not by_user:
        labels = [
            label for name in _label_fields(record) for label in file.list_in(record, name, number)
        ]
        yield user, labels


def read_spans(source: Source, options: ReadOptions) -> list[Export]:
    if not isinstance(source, Records):
        raise source.origin.error("doccano's CSV holds no spans.", f"Remove {option('unit')}.")
    left_out: Counter[str] = Counter()
    texts = list(_marked_texts(source, left_out, options))
    return [export_of(source.origin, NAME, texts, left_out, has_serial_ids=not options.item)]


def _marked_texts(
    file: Records, left_out: Counter[str], options: ReadOptions
) -> Iterator[MarkedText]:
    user_of = _user(file)
    is_legacy = any(record.get("annotations") for record in file.records)
    for record, number in zip(file.records, file.numbers, strict=True):
        content = record.get("text", record.get("data"))
        if not isinstance(content, str):
            raise file.malformed('This entry has no "text".', number)
        source = source_of(file, record, number, record.get("id", record.get("doc_id")), options)
        text, user = Text(content), user_of(record)
        marked = {} if is_legacy else {user: MarkedText(file.origin, number, source, user, text)}
        for name in ("annotations", *(one for one in _label_fields(record) if one != "cats")):
            for span in file.list_in(record, name, number):
                if isinstance(span, dict) and "start_offset" in span:
                    rater = field_text(span.get("user")) if is_legacy else user
                    parts = [span.get(key) for key in ("start_offset", "end_offset", "label")]
                elif isinstance(span, list):
                    rater, parts = user, [*span, None, None, None]
                else:
                    left_out[NOT_A_SPAN] += 1
                    continue
                if rater not in marked:
                    marked[rater] = MarkedText(file.origin, number, source, rater, text)
                marked[rater].add(parts[:2], "", LABEL, [field_text(parts[2])])
        for own in marked.values():
            own.is_unsure = not own.selections and not record.get("cats")
            yield own
