"""Simulated events and text spans in each format. An item is one event or span of each coder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import inputs
from tests.builders import segments as build
from tests.builders.tools import CODERS, lines, table

BIN, UNIT = ["--bin", "0.1"], ["--unit", "sentence"]
# The accent makes the reader work out what the positions count.
SENTENCE = "A simulated café line. "


def marks(items: int) -> dict[str, list[tuple[int, int, str]]]:
    """Return each coder's events: onset and offset in milliseconds, and code."""
    onsets = 5000 * np.arange(items) + np.random.default_rng(0).integers(1000, size=(2, items))
    labels = inputs.LABELS[inputs.codes(items, 2)].T
    return {
        coder: [(onset, onset + 3000, code) for onset, code in zip(*own, strict=True)]
        for coder, *own in zip(CODERS, onsets.tolist(), labels.tolist(), strict=True)
    }


def videos(items: int) -> Iterator[tuple[int, str, float, float, str]]:
    """Yield the same events as a hundred to a video, in seconds."""
    for coder, own in marks(items).items():
        for onset, offset, code in own:
            yield onset // 500_000, coder, onset % 500_000 / 1000, offset % 500_000 / 1000, code


def event_table(items: int) -> list[str]:
    table(Path("events.csv"), ["video", "coder", "onset", "offset", "code"], videos(items))
    return ["events.csv", *BIN, "--tolerance", "0.5"]


def elan(items: int) -> list[str]:
    Path("film.eaf").write_text(build.eaf(marks(items)))
    return ["film.eaf", "--raters-in-tiers", *BIN]


def elan_export(items: int) -> list[str]:
    rows = (f"{c}\t\t{a}\t{b}\t{code}\n" for c, own in marks(items).items() for a, b, code in own)
    Path("film.txt").write_text("".join(rows))
    return ["film.txt", "--raters-in-tiers", *BIN]


def boris(items: int) -> list[str]:
    observations: dict[str, tuple[str, list]] = {}
    for video, coder, onset, offset, code in videos(items):
        _, events = observations.setdefault(f"{video}_{coder}", (coder, []))
        is_state = code < "j"
        events += [(t, "", "walk" if is_state else "peck") for t in (onset, offset)[: 1 + is_state]]
    Path("hens.boris").write_text(build.boris(observations))
    return ["hens.boris", "--name-pattern", "{item}_{rater}", *BIN]


def boris_export(items: int) -> list[str]:
    rows = (
        [video, coder, time, "hen", code, status]
        for video, coder, onset, offset, code in videos(items)
        for time, status in ((onset, "START"), (offset, "STOP"))
    )
    header = ["Observation id", "Observer", "Time", "Subject", "Behavior", "Status"]
    return [str(table(Path("hens.csv"), header, rows)), *BIN]


def datavyu(items: int) -> list[str]:
    def clock(ms: int) -> str:
        return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}:{ms % 1000:03}"

    db = ["#4"]
    for coder, own in marks(items).items():
        db.append(f"{coder} (MATRIX,true,)-code|NOMINAL")
        db += (f"{clock(onset)},{clock(offset)},({code})" for onset, offset, code in own)
    Path("film.opf").write_bytes(build.zipped({"db": "\n".join(db)}))
    return ["film.opf", "--raters-in-tiers", *BIN]


def span(sentence: int) -> tuple[int, int, str]:
    return sentence * len(SENTENCE) + 2, sentence * len(SENTENCE) + 11, "simulated"


def refi(items: int) -> list[str]:
    codings = [
        (user, code + 1, *span(number))
        for user, own in zip("AB", inputs.codes(items, 2).T.tolist(), strict=True)
        for number, code in enumerate(own)
    ]
    Path("talk.qdpx").write_bytes(build.qdpx(SENTENCE * items, codings))
    return ["talk.qdpx", *UNIT]


def texts(items: int) -> list[tuple[int, str, dict[str, list]]]:
    """Return texts of five sentences, with each coder's span in each sentence."""
    labels = inputs.LABELS[inputs.codes(items, 2)].reshape(-1, 5, 2).transpose(0, 2, 1).tolist()
    return [
        (
            number,
            f"{SENTENCE * 5}Text {number}.",
            {
                coder: [(*span(place), code) for place, code in enumerate(own)]
                for coder, own in zip(CODERS, both, strict=True)
            },
        )
        for number, both in enumerate(labels)
    ]


def label_studio(items: int) -> list[str]:
    Path("tasks.json").write_text(build.label_studio(texts(items)))
    return ["tasks.json", *UNIT]


def doccano(items: int) -> list[str]:
    for coder in CODERS:
        records = (
            {"id": number, "text": text, "label": [[a, b, code] for a, b, _, code in spans[coder]]}
            for number, text, spans in texts(items)
        )
        lines(Path(f"{coder}.jsonl"), records)
    return [*(f"{coder}.jsonl" for coder in CODERS), "--unit", "character"]


CASES = {
    "A table of events": event_table,
    "BORIS": boris,
    "BORIS, export": boris_export,
    "Datavyu": datavyu,
    "ELAN": elan,
    "ELAN, export": elan_export,
    "REFI-QDA": refi,
    "Spans of doccano": doccano,
    "Spans of Label Studio": label_studio,
}
