"""N/A, which programs write for an empty cell and people type as an answer."""

import numpy as np

from irrflow.model.errors import Problem
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Bools, Ratings
from irrflow.notation.numbers import agreeing, counted
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings.cleaning import Cleaned
from irrflow.readers.ratings.complaints import Answers, all_quoted, finding
from irrflow.readers.ratings.entries import Entries
from irrflow.settings.options import option

TYPED_BY_PEOPLE = frozenset({"n/a", "not applicable"})
TYPED_OR_WRITTEN = TYPED_BY_PEOPLE | {"na", "null"}
LARGE_SHARE = 0.15
UNASSIGNED_SHARE = 0.4
FEWEST_ITEMS = 3


def doubtful(cleaned: Cleaned) -> list[int]:
    """Return the codes that were taken for empty cells, but are used as answers are."""
    entries, cells = cleaned.entries, cleaned.entries.cells
    keys = {code: label_key(cleaned.shown(code)) for code in cleaned.taken_for_empty}
    codes = [code for code, key in keys.items() if key in TYPED_OR_WRITTEN]
    if not codes or not cleaned.texts:
        return []
    marked = np.isin(cells.codes, codes)
    if _follows_the_assignment(entries, marked):
        return []
    if entries.has_blanks or any(keys[code] in TYPED_BY_PEOPLE for code in codes):
        return codes  # a program would have written it in every empty cell
    size = np.bincount(entries.item)
    size, n_marked = size[size > 1], np.bincount(entries.item, marked)[size > 1]
    by_all, share = int((n_marked == size).sum()), marked.mean()
    by_chance = float((share**size).sum())
    is_common = share >= LARGE_SHARE and by_all >= FEWEST_ITEMS - 1
    return codes if is_common or by_all >= FEWEST_ITEMS + 3 * by_chance else []


def _follows_the_assignment(entries: Entries, marked: Bools) -> bool:
    """Test for the gaps of a plan: each item has as many raters, or some rate only a subset."""
    size = np.bincount(entries.item, ~marked)[np.bincount(entries.item) > 0]
    if not size.min():
        return False
    workload = np.bincount(entries.rater)
    shares = np.bincount(entries.rater, marked)[workload > 0] / workload[workload > 0]
    return size.min() == size.max() or bool((shares[shares > 0] >= UNASSIGNED_SHARE).all())


def question(cleaned: Cleaned, codes: list[int], *, may_be_a_scale: bool) -> Problem:
    spellings = map(cleaned.shown, sorted(codes, key=cleaned.counts.__getitem__))
    texts, count = (
        list({label_key(text): text for text in spellings}.values()),
        cleaned.times(codes),
    )
    answers = Answers(cleaned.entries.name, texts, count)
    choices = [answers.missing()]
    choices += [answers.kept("an answer like any other")] * (cleaned.coding.level != "ordinal")
    choices += [answers.off_scale()] * may_be_a_scale
    return cleaned.entries.problem(
        np.isin(cleaned.entries.cells.codes, codes),
        f"{all_quoted(texts)} fills {counted(count, 'cell')} of {all_quoted([answers.variable])}. "
        "It could mean that no rating was made, or be the rater's answer.",
        f"Say which, with {option('missing')}, {option('keep')} or {option('off_scale')}.",
        tuple(choices),
    )


def left_out(cleaned: Cleaned, codes: list[int]) -> Finding:
    texts = sorted({cleaned.shown(code) for code in codes})
    count = cleaned.times(codes)
    return finding(
        f"{all_quoted(texts)} is not in the codebook, so {counted(count, 'cell')} that "
        f"{agreeing(count, 'holds it was', 'hold it were')} read as empty. "
        "If it is an answer, add it to the categories: leaving it out hides "
        "disagreements about whether the variable applies."
    )


def one_sided(ratings: Ratings) -> list[Finding]:
    """Point out raters who differ on whether the scale applies at all."""
    if not ratings.off_scale or not len((people := ratings.independent()).item):
        return []
    size = np.bincount(people.item)
    off = np.bincount(people.item, np.isnan(ratings.steps)[people.value])
    split, n_items = np.flatnonzero((off > 0) & (off < size)), int((size > 1).sum())
    if len(split) < max(FEWEST_ITEMS, n_items / 10):
        return []
    message = (
        f"On {len(split):,} of {counted(n_items, 'item')}, one rater chose {all_quoted(ratings.off_scale)} "
        "and another gave a score. Agree on when the scale applies."
    )
    items = tuple(ratings.items[item] for item in split[:100])
    return [Finding("assumption", "clear", message, topic="reading", items=items)]
