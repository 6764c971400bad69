"""Labels that are probably not what they seem. Each draws a question."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from irrflow.model.errors import Choice, Problem, quoted
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import counted
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import label_key, lookalikes
from irrflow.readers.ratings import strays
from irrflow.readers.ratings.cleaning import Cleaned
from irrflow.readers.ratings.complaints import Complaint, Complaints, all_quoted
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.strays import RARE, TICKS
from irrflow.settings.options import option, typed
from irrflow.stats.arrays import distinct

MARKS = TICKS | {"1", "y", "yes", "true", "checked"}
COMMON = 5
FEWEST_FOR_A_PATTERN = 10


def among_marks(cleaned: Cleaned) -> list[Problem]:
    """Among x marks, an empty cell may mean "absent" or "not coded"."""
    coding, entries = cleaned.coding, cleaned.entries
    if not entries.has_blanks or coding.blank or len(cleaned.texts) > 10:
        return []
    labels = set(map(label_key, cleaned.texts.values()))
    # A codebook with yes and no shows that no would have been typed; nobody types an absent tick.
    if len(labels) != 1 or not labels <= (TICKS if len(coding.categories) > 1 else MARKS):
        return []
    cause = (
        f"The ratings of {quoted(entries.name)} are all {quoted(labels.pop())} or empty. "
        "An empty cell could mean absent, or not coded."
    )
    mend = f"Say which with {option('blank', 'absent')}, or with missing in place of absent."
    marks = counted(cleaned.times(cleaned.texts), "mark")
    choices = (
        Choice("absent", {"blank": "absent"}, entries.name, "every empty cell is a rating"),
        Choice("not coded", {"blank": "missing"}, entries.name, f"only the {marks} count"),
    )
    return [Problem(cause, mend, entries.file, choices=choices)]


def among_labels(
    cleaned: Cleaned, codes: dict[str, list[int]], labels: dict[str, str]
) -> Complaints:
    """Find slips of the keyboard, labels of another kind than the rest, and codes merged by case."""
    times = {key: cleaned.times(own) for key, own in codes.items()}
    found = {}
    for rare, usual in _slips(cleaned.entries, codes, times):
        odd, meant, answers = labels[rare], labels[usual], cleaned.answers(codes[rare])
        found[rare] = Complaint(
            f"{quoted(odd)} looks like a slip for {quoted(meant)}.",
            f"Change it to {quoted(meant)}, merge them with "
            f"{option('recode', typed(f'{odd}={meant}'))}, or keep it with {option('keep')}.",
            (answers.recoded(meant), answers.kept("a category of its own")),
        )
    complaints = {code: complaint for key, complaint in found.items() for code in codes[key]}
    complaints = _by_case(cleaned, codes, labels) | strays.complaints(cleaned, codes) | complaints
    return {code: one for code, one in complaints.items() if not cleaned.is_kept(code)}


def _by_case(cleaned: Cleaned, codes: dict[str, list[int]], labels: dict[str, str]) -> Complaints:
    """Careless capitals are each rater's own, whereas codes such as M and m are matched."""
    forms: dict[str, Counter[str]] = {}
    for key, own in codes.items():
        common = Counter({text: n for text, n in cleaned.spellings(own).items() if n >= COMMON})
        if len(common) > 1 and key.lower() != key.upper():
            forms[key] = common
    texts = [text for own in forms.values() for text in own]
    if not texts:
        return {}
    places = {text: place for place, text in enumerate(texts)}
    asked = [code for key in forms for code in codes[key] if cleaned.shown(code) in places]
    values = np.full(len(cleaned.counts), np.nan)
    values[asked] = [places[cleaned.shown(code)] for code in asked]
    first, second = (side.astype(np.intp) for side in cleaned.entries.pairs(values))
    label = np.repeat(np.arange(len(forms)), list(map(len, forms.values())))
    by_chance = np.array(
        [sum((n / own.total()) ** 2 for n in own.values()) for own in forms.values()]
    )
    chance = by_chance[label[first[label[first] == label[second]]]]
    excess = (first == second).sum() - chance.sum()
    if excess <= max(2.5 * np.sqrt((chance * (1 - chance)).sum()), (1 - chance).sum() / 3):
        return {}
    name, size = cleaned.entries.name, len(codes)
    merged = {labels[key]: labels[key] for key in forms}
    choices = (
        Choice(
            "they are different codes",
            {"keep": texts},
            name,
            counted(size + len(texts) - len(forms), "code"),
        ),
        Choice("case does not matter", {"recode": merged}, name, counted(size, "code")),
    )
    complaint = Complaint(
        f"{all_quoted(texts)} differ only in case, but the raters of {quoted(name)} match each "
        "other's capitals, as if these were different codes.",
        f"List the codes with {option('categories')}.",
        choices,
    )
    return dict.fromkeys(asked, complaint)


def _slips(
    entries: Entries, codes: dict[str, list[int]], times: dict[str, int]
) -> Iterator[tuple[str, str]]:
    def users(key: str) -> set[int]:
        return set(np.unique(entries.rater[np.isin(entries.cells.codes, codes[key])]).tolist())

    for pair in lookalikes(codes):
        rare, usual = sorted(pair, key=lambda key: (times[key], key))
        own = users(rare)
        is_habit = len(own) == 1 and (5 * times[rare] <= times[usual] or not own & users(usual))
        if is_habit or times[rare] <= RARE < times[usual]:
            yield rare, usual

    def items(key: str) -> list[int]:
        return entries.item[np.isin(entries.cells.codes, codes[key])].tolist()

    # Many real codes of three letters differ in one, so the other ratings must bear the slip out.
    short = [key for key in codes if len(key) == 3 and key.isalpha()]
    common = [key for key in short if times[key] >= COMMON]
    for rare in (key for key in short if times[key] <= RARE):
        for usual in common:
            is_near = sum(a != b for a, b in zip(rare, usual, strict=True)) == 1
            if is_near and len(users(rare)) == 1 and set(items(rare)) <= set(items(usual)):
                yield rare, usual


def combination(times: dict[str, int]) -> str | None:
    """Return the commonest label that joins codes which also occur alone, if there are several."""

    def joins(key: str) -> bool:
        parts = [label_key(part) for part in re.split(r"[;|]", key) if part.strip()]
        if len(parts) > 1:
            return any(part in times for part in parts)
        parts = list(map(label_key, key.split(",")))  # a comma may be part of a name or a number
        return len(parts) > 1 and not numerals.is_number(key) and set(parts) <= times.keys()

    joined = list(filter(joins, times))
    if len(joined) < 2 and sum(times[key] for key in joined) <= RARE:
        return None
    return max(joined, key=times.__getitem__)


def among_raters(ratings: Ratings, file: str | None) -> list[Problem]:
    """Find a rater who writes the codes in another way, such as Y and N for Yes and No."""
    labels, size = ratings.categories, len(ratings.categories)
    used = distinct(ratings.rater * size + ratings.value, len(ratings.raters) * size)[0]
    users, values = np.divmod(used, size)
    shares = np.bincount(values)[values] > 1
    for rater in np.setdiff1d(users, users[shares])[::-1].tolist():
        own, is_own = values[users == rater], ratings.rater == rater
        beside = ~is_own & np.isin(ratings.item, ratings.item[is_own])
        theirs = np.unique(ratings.value[beside])
        n_shared = len(np.unique(ratings.item[beside]))
        if min(len(own), len(theirs)) < 2 or n_shared < FEWEST_FOR_A_PATTERN:
            continue
        ours, others = ([labels[int(one)] for one in side] for side in (own, theirs))
        cause = (
            f"In {quoted(ratings.name)}, {quoted(ratings.raters[rater])} shares no label with any "
            f"other rater ({all_quoted(ours, 4)} against {all_quoted(others, 4)}), so they can never agree."
        )
        mend = (
            f"Merge the labels that mean the same with {option('recode', 'OLD=NEW')}, once for "
            f"each, or compare them as they are with {option('as_typed')}."
        )
        choices = [
            Choice("compare them as they are", {"as_typed": True}, ratings.name, "no agreement")
        ]
        if recode := _translation(ratings, rater):
            label = ", ".join(
                f"{quoted(old, 30)} is {quoted(new, 30)}" for old, new in recode.items()
            )
            preview = f"changes {counted(int(is_own.sum()), 'rating')}; check each pair"
            choices.insert(0, Choice(label, {"recode": recode}, ratings.name, preview))
        return [Problem(cause, mend, file, choices=tuple(choices))]
    return []


def _translation(ratings: Ratings, rater: int) -> dict[str, str]:
    """Pair a rater's labels with those that they abbreviate or, failing that, mostly stand beside."""
    labels, is_own = ratings.categories, ratings.rater == rater
    given = np.full(len(ratings.items), -1)
    given[ratings.item[is_own]] = ratings.value[is_own]
    beside, theirs = given[ratings.item[~is_own]], ratings.value[~is_own]
    found, others = {}, [labels[value] for value in np.unique(theirs)]
    for value in np.unique(ratings.value[is_own]).tolist():
        key = label_key(labels[value])
        alike = [
            one
            for one in others
            if label_key(one).startswith(key) or key.startswith(label_key(one))
        ]
        met = theirs[beside == value]
        if len(alike) != 1 and not len(met):
            return {}
        found[labels[value]] = alike[0] if len(alike) == 1 else labels[np.bincount(met).argmax()]
    return found if len(set(found.values())) == len(found) <= FEWEST_FOR_A_PATTERN else {}
