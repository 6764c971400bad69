"""The consensus sheets: listing what is left to decide, and reading the decisions back."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from irrflow.cycle import records, sheet_files
from irrflow.cycle.codebook import recoded, variable_called
from irrflow.cycle.outcomes import NO_RATINGS, NOT_APPLICABLE, Cases, Decision, Outcomes
from irrflow.model.errors import Problem, Problems, closest, listed, quoted
from irrflow.model.ratings import NO_CODE, Ratings
from irrflow.notation.numbers import plain
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import MISSING, fold, label_key, natural_key
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.read import load_tables
from irrflow.report.sheets import DATA_SHEET, Allowed, as_workbook
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config
from irrflow.settings.reading import ReadOptions

HEADER = ("Variable", "Item id", "Ratings", "Decision", "Decided by", "Reason")
_RATER = re.compile(r"(?:^|; )[^;:]*: ")
_BY_POSITION = re.compile(r"(?:.* )?row \d+")
# Each descriptive column's cells, by item.
Facts = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True, slots=True)
class _Row:
    number: int
    variable: str
    item: str
    seen: str
    typed: str
    by: str
    reason: str


@dataclass
class OnSheets:
    """What the sheets hold that still stands, by variable and item, and the decisions that do not."""

    listed: set[tuple[str, str]] = field(default_factory=set)
    decisions: dict[tuple[str, str], Decision] = field(default_factory=dict)
    lapsed: set[tuple[str, str]] = field(default_factory=set)

    def n_unused(self, outcomes: Mapping[str, Outcomes]) -> Counter[str]:
        idle = (
            (name, item)
            for name, item in self.decisions
            if item not in outcomes[name] or outcomes[name][item].origin == NOT_APPLICABLE
        )
        return Counter(name for name, _ in sorted({*idle, *(self.lapsed - self.decisions.keys())}))


def goes_by_position(items: Sequence[str]) -> bool:
    return all(map(_BY_POSITION.fullmatch, items))


def read_sheets(
    study: Path,
    config: Config,
    variables: Sequence[Ratings],
    cases: Mapping[str, Cases],
    facts: Facts,
) -> OnSheets:
    """A decision holds for the values that its deciders saw, whatever the coders are now called."""
    by_name, problems, found = {one.name: one for one in variables}, Problems(), OnSheets()
    codings = {name: config.coding(name) for name in by_name}
    files = {path.relative_to(study).as_posix(): path for path in sheet_files.for_consensus(study)}
    options = ReadOptions(sheets=[DATA_SHEET], item=[HEADER[1]], tool="none")
    spelled = IdSpellings((item for own in cases.values() for item in own), loose=config.loose_ids)
    for table in load_tables(files, options) if files else ():
        rows, may_have_moved = _rows(table, config, facts, spelled)
        states = [
            _is_in_old_terms(row, by_name[row.variable], cases[row.variable], codings[row.variable])
            if row.variable in by_name
            else None
            for row in rows
        ]
        known = (state for row, state in zip(rows, states, strict=True) if row.variable in by_name)
        if may_have_moved and None in known:  # those that still fit may do so by chance
            states = [None] * len(rows)
        for row, is_old in zip(rows, states, strict=True):
            key = row.variable, row.item
            if is_old is None:
                found.lapsed.update([key] if row.typed else ())
                continue
            found.listed.add(key)
            if not row.typed:
                continue
            try:
                value = _understood(row.typed, by_name[row.variable], codings[row.variable], is_old)
                if (earlier := found.decisions.get(key)) and earlier.value != value:
                    cause = f"This was decided before, as {quoted(earlier.value)}."
                    raise _Unclear(cause, "Keep one decision.")
                found.decisions[key] = Decision(value, row.by, row.reason)
            except _Unclear as error:
                cause, mend = error.args
                problems.append(Problem(cause, mend, str(table.origin), (row.number,), "Decision"))
    problems.raise_any()
    return found


def _rows(
    table: Table, config: Config, facts: Facts, spelled: IdSpellings
) -> tuple[list[_Row], bool]:
    """Return the rows under today's names and ids, and whether only row numbers tie them to items.

    Where items have no ids, a decision follows the text that the sheet showed beside it.
    """
    table.positions(HEADER)
    names, items, *rest = (table[name].cells() for name in HEADER)
    now = {name: variable_called(name, config) or name for name in set(names)}
    by_position = goes_by_position([item for item in items if item])
    if by_position and (shown := [name for name in facts if name in table and name not in HEADER]):
        contents = {
            item: tuple(fold(facts[name][item]) for name in shown) for item in facts[shown[0]]
        }
        times, holder = Counter(contents.values()), {own: item for item, own in contents.items()}
        seen = list(zip(*(map(fold, table[name].cells()) for name in shown), strict=True))
        if all(times[own] < 2 for own in seen):
            items = [
                holder.get(own, f"former {item}") for own, item in zip(seen, items, strict=True)
            ]
            by_position = False
    ids = items if by_position else list(map(spelled, items))
    columns = zip(table.rows.tolist(), map(now.__getitem__, names), ids, *rest, strict=True)
    return [_Row(*row) for row in columns], by_position


def _is_in_old_terms(
    row: _Row, ratings: Ratings, cases: Cases, coding: VariableOptions
) -> bool | None:
    """Return whether the row fits today's ratings only once recoded; None if it does not at all."""

    def keys(shown: str, recode: bool = False) -> list[frozenset[str]]:
        sets = (text.split("; ") if ratings.codes else [text] for text in _RATER.split(shown)[1:])
        return [
            frozenset(label_key(recoded(code, coding) if recode else code) for code in codes)
            for codes in sets
        ]

    if (shown := cases.get(row.item, NO_RATINGS).shown) == row.seen:
        return False
    now, as_seen, as_recoded = keys(shown), keys(row.seen), keys(row.seen, recode=True)
    if now in (as_seen, as_recoded):
        return now != as_seen
    in_any_order = Counter(as_seen), Counter(as_recoded)
    return bool(in_any_order.index(Counter(now))) if Counter(now) in in_any_order else None


class _Unclear(ValueError):
    """Holds the cause and the mend."""


def _understood(typed: str, ratings: Ratings, coding: VariableOptions, is_old: bool) -> str:
    """Return the decision as the codebook spells it, or nothing for a missing code."""
    if ratings.codes and label_key(typed).strip("()") == NO_CODE.strip("()"):
        return NO_CODE
    if ratings.codes:
        single = replace(ratings, categories=ratings.codes, codes=())
        between = "|".join(map(re.escape, {";", coding.separator or ";"}))
        parts = [typed] if typed in ratings.codes else re.split(between, typed)
        chosen = {
            _understood(part.strip(), single, coding, is_old) for part in parts if part.strip()
        }
        return "; ".join(code for code in ratings.codes if code in chosen)
    labels, missing = ratings.categories, {*MISSING, *map(label_key, coding.missing)}
    texts = [recoded(typed, coding)] if is_old else [typed, recoded(typed, coding)]
    for text in texts:
        alike = (one for one in labels if label_key(one) == label_key(text))
        if label := text if text in labels else next(alike, None):
            return label
        if label_key(text) in missing:
            return ""
        (score,), unclear = numerals.parse([text])
        low, high = ratings.score_range or (-float("inf"), float("inf"))
        if not labels and score is not None and not unclear and low <= score <= high:
            return plain(score)
    if not labels:
        raise _Unclear(
            f"{quoted(typed)} is not a possible score.", "Type a plain number within the scale."
        )
    near = closest(typed, labels)
    raise _Unclear(
        f"{quoted(typed)} is not in the codebook (allowed: {listed(labels, 12)}).",
        f"Change it to {quoted(near)}." if near else "Choose from the list.",
    )


def write_sheet(
    study: Path,
    variables: Sequence[Ratings],
    outcomes: Mapping[str, Outcomes],
    on_sheets: OnSheets,
    shown: Facts,
) -> tuple[Path, int] | None:
    """List what is open and on no sheet yet, by item, so that a meeting opens each one once."""
    rows = [
        (
            one.name,
            item,
            outcome.case.shown,
            "",
            "",
            "",
            *(own.get(item, "") for own in shown.values()),
        )
        for one in variables
        for item, outcome in outcomes[one.name].items()
        if outcome.is_open and (one.name, item) not in on_sheets.listed
    ]
    if not rows:
        return None
    turn = _turns({row[1] for row in rows}, variables[0])
    rows.sort(key=lambda row: turn[row[1]])
    path = sheet_files.next_for_consensus(study)
    instructions = [
        "Discuss each row, and fill in Decision, Decided by and Reason.",
        "Leave the first three columns as they are, and never change the coders' own files.",
        *(
            f"Decide {one.name} only where you settle {gate} as {' or '.join(answers)}."
            for one in variables
            for gate, answers in one.only_if.items()
        ),
    ]
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[row[0]].append(place)
    allowed = [
        Allowed(HEADER.index("Decision"), places[one.name], one.categories, one.score_range)
        for one in variables
        if one.name in places and not one.codes
    ]
    records.write_once(path, as_workbook([*HEADER, *shown], rows, allowed, instructions))
    return path, len(rows)


def _turns(items: set[str], ratings: Ratings) -> dict[str, int]:
    """Number the items in natural order, within that of their participants."""
    ordered = sorted(items, key=natural_key)
    if ratings.cluster is not None and ratings.participants:
        keys = list(map(natural_key, ratings.participants))
        holder = dict(zip(ratings.items, map(keys.__getitem__, ratings.cluster), strict=True))
        nobody = natural_key("")
        ordered.sort(key=lambda item: holder.get(item, nobody))
    return {item: turn for turn, item in enumerate(ordered)}
