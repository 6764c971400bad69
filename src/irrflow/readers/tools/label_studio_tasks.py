"""The tasks of Label Studio's JSON export, for the readers of both ratings and spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from irrflow.readers.formats.labels import JOINER, natural_key
from irrflow.readers.formats.records import Record, Records, field_text, flattened
from irrflow.readers.formats.table import Table
from irrflow.readers.tools import codes

RATER = "annotator"
_OF_ANNOTATION = ("created_at", "updated_at", "lead_time", "ground_truth")
_OF_REGION = {"start", "x", "points", "rle", "sequence", "ranges", "startOffset"}
_TYPED = {"text", "datetime", "ranker"}
UPLOAD = re.compile(r"^(?:/data/)?upload/\d+/(?:[0-9a-f]{8}-)?")
ITEM_INDEX = "item_index"
_WHOLE = "task"
REGIONS = '{"regions"}'


class Annotation(NamedTuple):
    rater: str
    results: list[Record]
    record: Record


class Task(NamedTuple):
    """``annotations`` are those that were not cancelled."""

    number: int
    id: str
    data: Record
    annotations: list[Annotation]
    record: Record


def holds_tasks(file: Records) -> bool:
    return bool({"annotations", "completions"} & {*file.fields}) and any(
        map(_is_task, file.records)
    )


def _is_task(record: Record) -> bool:
    annotations = record.get("annotations", record.get("completions"))
    return isinstance(annotations, list) and any(
        isinstance(one, dict)
        and ("completed_by" in one or "was_cancelled" in one or _has_tags(one))
        for one in annotations
    )


def _has_tags(annotation: Record) -> bool:
    results = annotation.get("result")
    return isinstance(results, list) and any(
        isinstance(one, dict) and "from_name" in one for one in results
    )


def tasks(file: Records, left_out: Counter[str]) -> Iterator[Task]:
    """Count in ``left_out`` whatever is no coder's finished work."""
    for record, number in zip(file.records, file.numbers, strict=True):
        name = "annotations" if "annotations" in record else "completions"
        listed = file.objects_in(record, name, number)
        annotations = [
            Annotation(who(one.get("completed_by")), file.objects_in(one, "result", number), one)
            for one in listed
            if not _is_cancelled(one)
        ]
        left_out["a task with no annotation"] += not listed
        left_out["a draft"] += len(file.list_in(record, "drafts", number))
        left_out["a model's prediction"] += len(file.list_in(record, "predictions", number))
        left_out["a cancelled annotation"] += len(listed) - len(annotations)
        data = record.get("data") or {}
        if not isinstance(data, dict):
            raise file.malformed('"data" should be an object with named fields.', number)
        yield Task(number, field_text(record.get("id", number)), data, annotations, record)


def _is_cancelled(annotation: Record) -> bool:
    flags = (annotation.get("was_cancelled"), annotation.get("skipped"))
    return any(flags) and "true" in (field_text(flag).strip().lower() for flag in flags)


def who(user: object) -> str:
    return field_text(user.get("email") or user.get("id") if isinstance(user, dict) else user)


def option_text(option: object) -> str:
    """A taxonomy's option is the path to it."""
    return " > ".join(map(field_text, option)) if isinstance(option, list) else field_text(option)


def annotation_rows(file: Records) -> tuple[Table, list[str], list[str]]:
    """Return a row for each annotation, or for each of its images, with the data's and the answers' columns."""
    rows, numbers = [], []
    left_out: Counter[str] = Counter()
    data: dict[str, str] = {}
    rated: dict[str, None] = {}
    found = list(tasks(file, left_out))
    tags = _tags_by_scope(found)
    for task in found:
        fields = flattened(task.data, prefix="data.")
        about = {name: UPLOAD.sub("", text) for name, text in fields}
        data |= about
        about |= {"id": task.id, "inner_id": task.record.get("inner_id", "")}
        for annotation in task.annotations:
            own = about | _about(annotation)
            for index in _indexes(task, tags) if tags else [""]:
                results = [one for one in annotation.results if not tags or _index(one) == index]
                answers, typed = _answers(file, results, task.number, {*own, ITEM_INDEX})
                rated |= dict.fromkeys(name for name in answers if name not in typed)
                # A tag is put either about each image of a task or about the task as a whole.
                others = [
                    name for name, per_image in tags.items() if per_image == (index == _WHOLE)
                ]
                rows.append(own | dict.fromkeys(others, codes.NOT_ASKED) | answers)
                rows[-1] |= {ITEM_INDEX: index} if index else {}
                numbers.append(task.number)
    table = Records(file.origin, rows, numbers).table()
    return replace(table, left_out=+left_out), list(data), list(rated)


def _index(result: Record) -> str:
    return field_text(result.get(ITEM_INDEX)) or _WHOLE


def _tags_by_scope(found: list[Task]) -> dict[str, bool]:
    """Say of each tag whether it is answered for each image, if any is."""
    results = [one for task in found for each in task.annotations for one in each.results]
    if not any(ITEM_INDEX in one for one in results):
        return {}
    answers = [one for one in results if answer_of(one.get("value")) not in ("", REGIONS)]
    tags = {field_text(one.get("from_name")).strip(): _index(one) != _WHOLE for one in answers}
    return tags if any(tags.values()) else {}


def _indexes(task: Task, tags: dict[str, bool]) -> list[str]:
    """Return a task's images, including those that no one answered, and the task if it is asked about."""
    answered = {_index(one) for each in task.annotations for one in each.results} - {_WHOLE}
    lengths = {len(value) for value in task.data.values() if isinstance(value, list)}
    listed_ones = set(map(str, range(lengths.pop()))) if len(lengths) == 1 else set()
    return sorted(answered | listed_ones, key=natural_key) + [_WHOLE] * (not all(tags.values()))


def _about(annotation: Annotation) -> Record:
    own = {name: annotation.record.get(name) for name in _OF_ANNOTATION} | {RATER: annotation.rater}
    user = annotation.record.get("completed_by")
    return own | {"completed_by.id": user.get("id")} if isinstance(user, dict) else own


def _answers(
    file: Records, results: list[Record], number: int, reserved: set[str]
) -> tuple[dict[str, str], set[str]]:
    """Return each tag's answer, and the tags that hold typed text."""
    values, typed = defaultdict(list), set()
    for result in results:
        if result.get("type") == "relation":
            continue
        name, value = result.get("from_name"), result.get("value")
        if not isinstance(name, str) or not isinstance(value, dict):
            raise file.malformed('A result lacks its "from_name" or its "value".', number)
        name = f"{name.strip()} (answer)" if name in reserved else name.strip()
        values[name].append(value)
        if not _TYPED.isdisjoint(value) and _OF_REGION.isdisjoint(value):
            typed.add(name)
    return {name: answer_of(own) for name, own in values.items()}, typed


def answer_of(value: object) -> str:
    """Read what one tag holds, in any of the three formats' spellings."""
    if isinstance(value, list):
        parts = list(map(answer_of, value))
        if REGIONS in parts:
            return REGIONS
        return codes.joined(code for part in parts for code in part.split(JOINER))
    if not isinstance(value, dict):
        return field_text(value)
    if not _OF_REGION.isdisjoint(value):
        return REGIONS
    if isinstance(paths := value.get("taxonomy", value.get("choices")), list):
        return codes.joined(map(option_text, paths))
    if "text" in value:
        return field_text(value["text"])
    kinds = (
        kind for kind in ("choices", "rating", "number", "selected", "datetime") if kind in value
    )
    return answer_of(value[kind]) if (kind := next(kinds, None)) else field_text(value)
