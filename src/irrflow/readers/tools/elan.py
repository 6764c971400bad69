"""ELAN's .eaf files."""

import re
from collections import Counter, defaultdict
from itertools import count
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from irrflow.model.errors import Problem, quoted
from irrflow.model.segments import UNLABELLED
from irrflow.readers.formats import limits
from irrflow.readers.formats.archives import AGAIN, parse_xml
from irrflow.readers.formats.table import Origin
from irrflow.readers.segments.times import of_seconds
from irrflow.readers.segments.tracks import CodedSource, Export, Timing, Track, media_name
from irrflow.settings.reading import ReadOptions

NAME = "ELAN"
NO_VALUE = "an annotation without a value"
_MILLISECONDS = re.compile(r"[0-9]{1,13}(\.[0-9]*)?")
Interval = tuple[int, int]
Slots = dict[str, int | None]


def read(origin: Origin, data: bytes, options: ReadOptions) -> list[Export]:
    root = parse_xml(origin, data, "ANNOTATION_DOCUMENT", "an ELAN annotation file")
    slots, tiers = _slots(origin, root), root.findall("TIER")
    if len(tiers) > limits.VARIABLES:
        raise limits.exceeded(origin.file, f"{limits.VARIABLES:,} tiers")
    times: dict[Element, Interval | None] = {}
    by_id: dict[str, Interval | None] = {}
    for tier in _parents_first(tiers):
        own = _aligned(origin, tier, slots) | _referring(origin, tier, by_id)
        by_id |= {one.get("ANNOTATION_ID", ""): interval for one, interval in own.items()}
        times |= own

    media = root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    timing = timing_of({one.get("MEDIA_URL", ""): one.get("TIME_ORIGIN", "0") for one in media})
    timing.end = max(filter(None, slots.values()), default=0)
    coded, vocabularies = CodedSource(origin, timing=timing), _vocabularies(root)
    left_out: Counter[str] = Counter()
    rows = count(1)
    for tier in tiers:
        track = Track(
            tier.get("TIER_ID", ""),
            "tier",
            annotator=tier.get("ANNOTATOR", ""),
            type=tier.get("LINGUISTIC_TYPE_REF", ""),
        )
        entries = vocabularies.get(track.type, {})
        values = {
            one: entries.get((one.get("CVE_REF"), text)) or entries.get((None, text)) or text
            for one in tier.iterfind("ANNOTATION/*")
            for text in [one.findtext("ANNOTATION_VALUE", "").strip()]
        }
        # A tier without any value is a segmentation; elsewhere an empty annotation is a gap.
        default = "" if any(values.values()) else UNLABELLED
        for number, (annotation, value) in enumerate(values.items(), 1):
            if (interval := times.get(annotation)) is None:
                left_out["an annotation without a time"] += 1
            elif interval[1] < interval[0]:
                cause = f"Annotation {number} of tier {quoted(track.name)} ends before it starts."
                track.refuse(Problem(cause, "Correct it in ELAN.", origin.file), next(rows))
            elif value or default:
                track.add(value or default, *interval, next(rows))
            else:
                left_out[NO_VALUE] += 1
        coded.tracks.append(track)
    return [Export(origin, NAME, "events", [coded], left_out)]


def timing_of(origins: dict[str, str]) -> Timing:
    """``origins`` give, for each media file, the millisecond in it that is the annotations' 0."""
    named = [(media_name(unquote(url)), time) for url, time in origins.items()]
    media, time = min((one for one in named if one[0]), default=("", "0"))
    return Timing(media, zero=-(of_seconds(time) or 0) // 1000)


def _vocabularies(root: Element) -> dict[str, dict[tuple[str | None, str], str]]:
    """Map, for each type of tier, an entry's value in any language to that in one language.

    That is English if the vocabulary has it, or else the first by its code, in every coder's file.
    """
    by_name = {}
    for vocabulary in root.iterfind("CONTROLLED_VOCABULARY"):
        entries: dict[tuple[str | None, str], str] = {}
        for entry in vocabulary.iterfind("CV_ENTRY_ML"):
            texts = {
                one.get("LANG_REF", ""): text
                for one in entry.iterfind("CVE_VALUE")
                if (text := (one.text or "").strip())
            }
            language = min(texts, key=lambda code: (not code.startswith("eng"), code), default="")
            for text in texts.values():
                entries[entry.get("CVE_ID"), text] = texts[language]
                # Without its id, a word that two entries share stays as it is.
                entries[None, text] = (
                    text
                    if (None, text) in entries and entries[None, text] != texts[language]
                    else texts[language]
                )
        by_name[vocabulary.get("CV_ID")] = entries
    return {
        kind.get("LINGUISTIC_TYPE_ID", ""): by_name.get(kind.get("CONTROLLED_VOCABULARY_REF"), {})
        for kind in root.iterfind("LINGUISTIC_TYPE")
    }


def _slots(origin: Origin, root: Element) -> Slots:
    header = root.find("HEADER")
    if header is not None and header.get("TIME_UNITS", "milliseconds") != "milliseconds":
        raise origin.error("Its times are not in milliseconds.", AGAIN)
    slots: Slots = {}
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        name, value = slot.get("TIME_SLOT_ID", ""), slot.get("TIME_VALUE")
        if value is not None and not _MILLISECONDS.fullmatch(value):
            raise origin.error(
                f"Time slot {quoted(name)} holds {quoted(value)}, not a time.", AGAIN
            )
        slots[name] = None if value is None else round(float(value) * 1000)
    return slots


def _parents_first(tiers: list[Element]) -> list[Element]:
    parents = {tier.get("TIER_ID"): tier.get("PARENT_REF") for tier in tiers}

    def depth(tier: Element) -> int:
        name, seen = tier.get("PARENT_REF"), set()
        while name and name not in seen:
            seen.add(name)
            name = parents.get(name)
        return len(seen)

    return sorted(tiers, key=depth)


def _aligned(origin: Origin, tier: Element, slots: Slots) -> dict[Element, Interval | None]:
    """Slots without a time share the stretch between their aligned neighbours equally."""
    ends = {
        one: (one.get("TIME_SLOT_REF1", ""), one.get("TIME_SLOT_REF2", ""))
        for one in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
    }
    for name in (name for pair in ends.values() for name in pair if name not in slots):
        where = quoted(tier.get("TIER_ID", ""))
        raise origin.error(f"Tier {where} uses time slot {quoted(name)}, which is absent.", AGAIN)
    following = dict(ends.values())
    for first, second in ends.values():
        if (start := slots[first]) is None or slots[second] is not None:
            continue
        chain = [second]
        while slots[chain[-1]] is None and chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        if (end := slots[chain[-1]]) is not None:
            for step, name in enumerate(chain, 1):
                slots[name] = start + (end - start) * step // len(chain)
    pairs = {one: (slots[first], slots[second]) for one, (first, second) in ends.items()}
    return {one: None if a is None or b is None else (a, b) for one, (a, b) in pairs.items()}


def _referring(
    origin: Origin, tier: Element, by_id: dict[str, Interval | None]
) -> dict[Element, Interval | None]:
    """Annotations that refer to one parent share its time equally, in their stated order."""
    children = defaultdict(list)
    for one in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
        children[one.get("ANNOTATION_REF", "")].append(one)
    times: dict[Element, Interval | None] = {}
    for parent, siblings in children.items():
        if not parent or parent not in by_id:
            where = quoted(tier.get("TIER_ID", ""))
            cause = f"Tier {where} refers to annotation {quoted(parent)}, which no parent tier has."
            raise origin.error(cause, AGAIN)
        if (interval := by_id[parent]) is None:
            times |= dict.fromkeys(siblings)
            continue
        start, length, n = interval[0], interval[1] - interval[0], len(siblings)
        for step, one in enumerate(_in_order(siblings)):
            times[one] = (start + length * step // n, start + length * (step + 1) // n)
    return times


def _in_order(siblings: list[Element]) -> list[Element]:
    after = {one.get("PREVIOUS_ANNOTATION"): one for one in siblings}
    ordered, previous = [], None
    while previous in after:
        ordered.append(after.pop(previous))
        previous = ordered[-1].get("ANNOTATION_ID")
    return ordered if len(ordered) == len(siblings) else siblings
