"""Several codes per item. Each distinct set of codes becomes one category of ordinary ratings."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from irrflow.model.design import Design
from irrflow.model.errors import Choice, InputError, Problem, Problems, quoted
from irrflow.model.ratings import LOOK_ALIKE, NO_CODE, OUTSIDE, Bools, Ints
from irrflow.readers.formats import limits
from irrflow.readers.formats.labels import JOINER, fold, label_key, lookalikes
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings import automatic_answers, not_applicable, strays
from irrflow.readers.ratings.assemble import Assembled, check_overlap
from irrflow.readers.ratings.cleaning import Cleaned, as_notes
from irrflow.readers.ratings.codebook import Codebook
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.repeats import without_repeats
from irrflow.readers.ratings.scale import Scale
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions

LONGEST_CODE = 120
_SEPARATORS = re.compile(r"[;|\n]")
_LIST = re.compile(r"\[(.*)\]|c?\((.*)\)|\{(.*)\}|set\(()\)", re.DOTALL)
_MEMBER = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,;]+))""")
_PREVIEWS = {
    "absent": "such a row is a rating",
    "missing": "such a row is left out",
    ",": '"a, b" is two codes',
    ";": '"a, b" is one code',
}


def bracketed(text: str) -> list[str] | None:
    """Return the members of a list as Python, JSON or R writes it, or None for other text."""
    if not (found := _LIST.fullmatch(text.strip())):
        return None
    inside = next(part for part in found.groups() if part is not None)
    members = ("".join(parts) for parts in _MEMBER.findall(inside))
    return [re.sub(r"\\(['\"])", r"\1", member) for member in members if member.strip()]


def holds_lists(entries: Entries) -> bool:
    """Whether most cells are bracketed lists, and not all of them of one code."""
    texts = entries.cells.texts
    if not any(text.endswith((")", "]", "}")) for text in texts[:1000]):
        return False
    counts = entries.cells.counts
    lists = {text: members for text in counts if (members := bracketed(text)) is not None}
    # R writes a list of one code without brackets.
    prevail = 2 * sum(counts[text] for text in lists) > counts.total()
    is_from_r = any(text.startswith('c("') for text in lists)
    return (prevail or is_from_r) and any(len(members) != 1 for members in lists.values())


def has_several_codes(entries: Entries, options: ReadOptions) -> bool:
    level = options.coding(entries.name).level
    return level == "multi" if level else holds_lists(entries)


def as_sets(
    name: str, codes: Sequence[str], sets: Iterable[frozenset[int]]
) -> tuple[tuple[str, ...], Bools, Ints]:
    """Return the distinct sets' labels and membership, and each given set's place among them."""
    given = list(sets)
    distinct = sorted(set(given), key=lambda one: (len(one), sorted(one)))
    if len(distinct) * len(codes) > limits.CELLS:
        raise limits.exceeded(
            name, f"{limits.CELLS:,} for the number of codes times that of their combinations"
        )
    membership = np.zeros((len(distinct), len(codes)), bool)
    for row, one in enumerate(distinct):
        membership[row, list(one)] = True
    labels = tuple("; ".join(codes[code] for code in sorted(one)) or NO_CODE for one in distinct)
    place = {one: row for row, one in enumerate(distinct)}
    return labels, membership, np.array([place[one] for one in given], np.intp)


def interpreted_codes(
    entries: Entries, options: ReadOptions, *, literal: bool = False
) -> tuple[Scale, Counter[str]]:
    """Check single codes against the codebook, as for a nominal variable.

    Open coding makes many rare and similar codes, so without a codebook those that look
    alike are pointed out and not refused.
    """
    return _interpreted(entries, options, (), literal)[1:]


def _interpreted(
    entries: Entries, options: ReadOptions, models: Collection[str], literal: bool
) -> tuple[Entries, Scale, Counter[str]]:
    coding = options.coding(entries.name).model_copy(update={"level": "nominal", "blank": None})
    people = automatic_answers.of_people(entries, models)
    cleaned = Cleaned(people, coding, literal, is_as_typed=True)
    codebook = Codebook(cleaned, options.decimal)
    scale = codebook.scale("nominal")
    Problems(cleaned.problems(cleaned.complaints | scale.complaints)).raise_any()
    if people is not entries:
        entries = automatic_answers.read(entries, models, codebook, [scale])
    notes = cleaned.notes + scale.notes
    spelled = (
        {}
        if coding.categories or coding.as_typed or options.as_typed
        else {fold(code): code for code in scale.categories}
    )
    for first, second in lookalikes(spelled, LONGEST_CODE):
        notes[f"{LOOK_ALIKE}{quoted(spelled[first])} and {quoted(spelled[second])}"] = 1
    return entries, scale, notes


def assemble_sets(
    entries: Entries, options: ReadOptions, design: Design | None = None, *, literal: bool = False
) -> Assembled:
    coding, design = options.coding(entries.name), design or Design()
    if entries.has_blanks and not coding.blank:
        raise _unclear(
            entries,
            "A row has no code, which could mean that none applies or that it was not read.",
            "blank",
            {"none applies": "absent", "not read": "missing"},
        )
    cells = Cleaned(automatic_answers.of_people(entries, design.named("model")), coding, literal)
    is_stated = coding.categories or coding.as_typed or options.as_typed
    if not is_stated and (doubtful := not_applicable.doubtful(cells)):
        raise InputError(not_applicable.question(cells, doubtful, may_be_a_scale=False))
    parts = _split(entries, coding)
    lengths = np.array(list(map(len, parts)), np.intp)[entries.cells.codes]
    singles = Column.of(part for code in entries.cells.codes.tolist() for part in parts[code])
    singles = replace(singles, missing=entries.cells.missing)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    each, scale, notes = _interpreted(
        replace(entries.take(owners), cells=singles), options, design.named("model"), literal
    )
    if not (is_stated or literal):
        _check_lone_codes(cells, parts)
    values = np.where(np.isinf(scale.values), OUTSIDE, scale.values)[each.cells.codes]

    found: list[set[int]] = [set() for _ in lengths]
    for owner, value in zip(owners.tolist(), values.tolist(), strict=True):
        found[owner].update([] if np.isnan(value) else [int(value)])
    was_read = np.array([bool(codes) for codes in found], bool) | (
        lengths == 0
    )  # or it held only missing codes
    has_a_row_per_code = options.duplicates is None and lengths.max(initial=0) <= 1
    if has_a_row_per_code:
        together: defaultdict[int, set[int]] = defaultdict(set)
        keys = entries.readings().tolist()
        for key, codes in zip(keys, found, strict=True):
            together[key] |= codes
        found = [together[key] for key in keys]
    given = [frozenset(codes) for codes in compress(found, was_read)]
    known = np.array([OUTSIDE not in codes for codes in given], bool)
    labels, membership, places = as_sets(entries.name, scale.categories, compress(given, known))
    value = np.full(len(given), OUTSIDE)
    value[known] = places
    every_row = replace(entries.take(was_read), cells=Column(value, [*labels, "(another code)"]))
    entries = without_repeats(every_row, value.astype(float), options.duplicates, notes, options)
    check_overlap(entries, design, may_wait=options.may_wait)
    del notes["identical repeats counted once"]
    ratings = replace(
        entries.as_ratings("nominal", labels, entries.cells.codes, design),
        notes=as_notes(notes),
        codes=scale.categories,
        membership=membership if scale.categories else None,
    )
    return Assembled([ratings], every_row if has_a_row_per_code else entries, level_is_known=True)


def _check_lone_codes(cells: Cleaned, parts: list[list[str]]) -> None:
    """Ask about an odd code, such as 99 among words, that never stands beside another."""
    codes: defaultdict[str, list[int]] = defaultdict(list)
    for code in cells.texts:
        for part in parts[code]:
            codes[label_key(part)].append(code)
    odd = strays.complaints(cells, codes)
    combined = {odd[code].cause for code in odd if label_key(cells.texts[code]) not in codes}
    lone = {code: one for code, one in odd.items() if one.cause not in combined}
    Problems(cells.problems(lone)).raise_any()


def _split(entries: Entries, coding: VariableOptions) -> list[list[str]]:
    """Return the codes of each distinct cell. A comma may be part of a code's name."""
    texts, declared = entries.cells.texts, set(map(fold, coding.categories))
    splitter = re.compile(re.escape(coding.separator)) if coding.separator else _SEPARATORS

    are_lists = holds_lists(entries) or all(bracketed(text) for text in entries.cells.counts)

    def codes(text: str) -> list[str]:
        pieces = (
            text.split(JOINER)
            if JOINER in text
            else listed
            if are_lists and (listed := bracketed(text)) is not None
            else [text]
            if fold(text) in declared
            else splitter.split(text)
        )
        return [
            piece
            for piece in map(str.strip, pieces)
            if piece and fold(piece) not in (NO_CODE, NO_CODE.strip("()"))
        ]

    parts = list(map(codes, texts))
    if (
        not (coding.separator or are_lists)
        and not any(JOINER in text for text in texts)
        and max(map(len, parts), default=0) <= 1
    ):
        pieces = Counter(fold(piece) for text in texts for piece in set(text.split(",")))
        if any(
            "," in text and fold(text) not in declared and pieces[fold(text.split(",")[0])] > 1
            for text in texts
        ):
            raise _unclear(
                entries,
                "Commas could separate codes, or be part of their names.",
                "separator",
                {"they separate codes": ",", "they are part of names": ";"},
            )
    return parts


def _unclear(entries: Entries, cause: str, key: str, answers: dict[str, str]) -> InputError:
    ways = " or ".join(
        f"{option(key, typed(value))} if {label}" for label, value in answers.items()
    )
    choices = tuple(
        Choice(label, {key: value}, entries.name, _PREVIEWS[value])
        for label, value in answers.items()
    )
    file = entries.file
    return InputError(
        Problem(f"In {quoted(entries.name)}: {cause}", f"Say which: {ways}.", file, choices=choices)
    )
