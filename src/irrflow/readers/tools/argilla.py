"""Argilla's records, nested or flattened: each holds every user's response to each question."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.formats.table import Table
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import codes, shaping
from irrflow.settings.reading import ReadOptions

NAME = "Argilla"
RATER = "user_id"
_USERS = ".responses.users"


def recognises(source: Source) -> bool:
    is_flat = any(name.endswith(_USERS) for name in shaping.field_names(source))
    if isinstance(source, Table):
        return is_flat
    return is_flat or any(True for record in source.records[:1000] for _ in _nested(record))


def _nested(record: Record) -> Iterator[tuple[str, Record]]:
    """Version 2 lists each question's responses under "responses", and version 1 beside the text."""
    questions = record["responses"] if isinstance(record.get("responses"), dict) else record
    needed = {RATER, "value"} if questions is not record else {RATER, "value", "status"}
    for question, responses in questions.items():
        for one in responses if isinstance(responses, list) else ():
            if isinstance(one, dict) and needed <= one.keys():
                yield question, one


def _flattened(file: Records, record: Record, number: int) -> Iterator[tuple[str, Record]]:
    for question in (name.removesuffix(_USERS) for name in record if name.endswith(_USERS)):
        values, users, statuses = (
            file.list_in(record, f"{question}.responses{ending}", number)
            for ending in ("", ".users", ".status")
        )
        if not len(values) == len(users) == len(statuses or users):
            raise file.malformed("The responses and their users differ in number.", number)
        for value, user, status in zip(values, users, statuses or [""] * len(users), strict=True):
            yield question, {"value": value, RATER: user, "status": status}


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    questions: dict[str, None] = {}
    tables = [_responses(source, questions) for source in sources]
    tables = shaping.aligned(tables, ["id", RATER, *questions])
    return codes.with_answers(tables, list(questions), {"item": ["id"], "rater": RATER}, options)


def _responses(file: Source, questions: dict[str, None]) -> Table:
    if isinstance(file, Table):
        cause = "This is an Argilla dataset saved as a table, which garbles its lists of responses."
        raise file.origin.error(cause, "Export the records as JSON.")
    rows, numbers = [], []
    left_out: Counter[str] = Counter()
    for record, number in zip(file.records, file.numbers, strict=True):
        answers: defaultdict[str, Record] = defaultdict(dict)
        for question, one in (*_flattened(file, record, number), *_nested(record)):
            if one.get("status") in ("draft", "discarded"):
                left_out["a draft or discarded response"] += 1
                continue
            name = f"{question} (answer)" if question in ("id", RATER) else question
            questions[name] = None
            answers[field_text(one[RATER])][name] = codes.answer_text(one["value"])
        left_out["a record with no response"] += not answers
        about = {name: value for name, value in record.items() if isinstance(value, str)}
        about["id"] = record.get("id") or record.get("external_id") or str(number)
        rows += [
            {k: v for k, v in about.items() if k not in questions} | {RATER: user} | own
            for user, own in answers.items()
        ]
        numbers += [number] * len(answers)
    return replace(Records(file.origin, rows, numbers).table(), left_out=+left_out)
