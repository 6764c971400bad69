"""Ratings from a DataFrame or an array, through the same codebook as files."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.design import Design
from irrflow.model.ratings import Bools, Ints
from irrflow.readers.formats import limits
from irrflow.readers.formats.cells import cell_text
from irrflow.readers.formats.labels import JOINER
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings.alike_rows import Alike, distinct_items, distinct_rows, factorized
from irrflow.readers.ratings.assemble import Assembled, assemble, check_overlap
from irrflow.readers.ratings.design import design_of
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.frame_cells import (
    Cells,
    as_table,
    long_cells,
    warn_of_layout,
    wide_cells,
    widened,
)
from irrflow.readers.ratings.frame_keys import Names, clusters_of, named_codes, per_row, refusal
from irrflow.readers.ratings.occasions import occasions_in_order, order_problem
from irrflow.readers.ratings.repeats import without_repeats
from irrflow.readers.ratings.sets import assemble_sets
from irrflow.readers.ratings.spellings import Spellings
from irrflow.settings.reading import ReadOptions

_SMALL_RANGE = 4096


def from_memory(
    data: Any,
    options: ReadOptions,
    columns: Sequence[Any],
    cluster: Any = None,
    group: Any = None,
    occasion: Any = None,
    *,
    merge: Alike | None = None,
) -> Assembled:
    """``columns`` are the item, rater and value columns of a long table, or all None.

    ``merge`` lets items that are alike in that way become one item with a weight.
    """
    long = any(column is not None for column in columns)
    weight = None
    if not (cluster is None and group is None and occasion is None):
        merge = None
    if long:
        cells = long_cells(data, columns)
        if merge and (alike := distinct_items(cells.item, cells.rater, cells.values, merge)):
            cells, weight = cells.take(alike[0]), alike[1]
    else:
        data = as_table(data)
        warn_of_layout(data)
        data, weight = (merge and distinct_rows(data, merge)) or (data, None)
        cells = wide_cells(data)

    def per_cell(given: Any) -> NDArray[Any]:
        return per_row(data, given, long, len(cells.items), cells.item)

    per_item, participants = None, list[str]()
    if cluster is not None:
        per_item, participants = clusters_of(per_cell(cluster), cells.item, len(cells.items))
    groups, occasions = list[str](), list[str]()
    if group is not None:
        codes, groups = named_codes(per_cell(group))
        cells = replace(cells, group=codes)
    if occasion is not None:
        if not long:
            raise refusal("occasion= needs a long table.", "Give item=, rater= and value= too.")
        if not options.occasion_order and (order := _own_order(data, occasion)):
            options = options.model_copy(update={"occasion_order": order})
        codes, occasions = _occasions(per_cell(occasion), options)
        cells = replace(cells, occasion=codes)
    if long and options.reference in data and options.reference not in cells.raters:
        cells = _with_reference(cells, str(options.reference), np.asarray(data[options.reference]))
    design = design_of(cells.raters, (), options, tuple(occasions))
    found = _assembled(cells, options, design)
    if unordered := order_problem(occasions, [found.counted], options):
        raise refusal(unordered.cause, "List them all, earliest first, in occasion_order=.")
    return found._replace(
        readings=[
            replace(
                one,
                cluster=per_item,
                participants=participants,
                groups=tuple(groups),
                weight=weight,
            )
            for one in found.readings
        ]
    )


def _assembled(given: Cells, options: ReadOptions, design: Design) -> Assembled:
    if options.level == "multi":
        lists = np.array([_as_list(cell) for cell in given.values.tolist()], dtype=object)
        given = replace(given, values=lists)
    if (present := _present(given.values)) is not None:
        given = given.take(present)
    values = given.values
    as_scores = (
        values.dtype.kind in "iuf"
        and options.level in ("interval", "ratio")
        and not (options.categories or options.models)
    )
    entries = Entries(
        given.name,
        given.items,
        given.raters,
        given.item,
        given.rater,
        Column(np.arange(len(values)), Names(values)) if as_scores else _cells(values),  # type: ignore[arg-type]
        serial=np.broadcast_to(np.intp(0), values.shape),  # there is no file to lead back to
        group=given.group,
        occasion=given.occasion,
    )
    if as_scores:
        return _scores(entries, values, options, design)
    interpret = assemble_sets if options.level == "multi" else assemble
    return interpret(entries, options, design, literal=True)


def _own_order(data: Any, given: Any) -> list[str]:
    """Return the categories of a column, or of its values, if pandas holds them in order."""
    column = data[given] if isinstance(given, Hashable) and given in data else given
    kind: Any = getattr(column, "dtype", None)
    return list(Names(kind.categories)) if getattr(kind, "ordered", False) else []


def _occasions(values: NDArray[Any], options: ReadOptions) -> tuple[Ints, list[str]]:
    """A rating without an occasion, such as the reference's, is a first reading."""
    import pandas as pd

    codes, found = pd.factorize(pd.Series(values))
    spellings = Spellings()
    numbers = list(map(spellings.number, Names(list(found))))
    names, places = occasions_in_order(spellings.names(), options)
    return np.append(places[numbers], 0)[codes], names


def _with_reference(cells: Cells, name: str, values: NDArray[Any]) -> Cells:
    """Add a column beside a long table as one more rater, with each item's value once."""
    import pandas as pd

    pairs = pd.DataFrame({"item": cells.item, "value": values}).dropna().drop_duplicates()
    rows, n_cells = pairs.index.to_numpy(), len(cells.item)
    both = cells.take(np.concatenate([np.arange(n_cells), rows]))
    both.rater[n_cells:] = len(cells.raters)
    if both.occasion is not None:
        both.occasion[n_cells:] = 0
    values = pd.concat([pd.Series(cells.values), pairs["value"]]).to_numpy()
    return replace(both, raters=[*cells.raters, name], values=values)


def _as_list(cell: object) -> object:
    """An empty list or set says that the item was read and no code applies."""
    is_list = isinstance(cell, list | set | frozenset | tuple)
    return (
        JOINER.join(map(cell_text, cell)) + JOINER
        if isinstance(cell, Iterable) and is_list
        else cell
    )


def _present(values: NDArray[Any]) -> Bools | None:
    if values.dtype.kind in "fmM":
        missing = np.isnan(values)
    elif values.dtype.kind == "O":
        import pandas as pd

        missing = pd.isna(values)
    else:
        return None
    return ~missing if missing.any() else None


def _cells(values: NDArray[Any]) -> Column:
    if values.dtype.kind in "iuf" and len(values):
        low, high = values.min(), values.max()
        if float(high) - float(low) < _SMALL_RANGE:
            codes = values.astype(np.intp, copy=False)
            if values.dtype.kind != "f" or (codes == values).all():
                return Column(
                    codes - int(low) if low else codes,
                    list(map(str, range(int(low), int(high) + 1))),
                )
    codes, found = factorized(values)
    return Column(codes, list(Names(found)))


def _scores(
    entries: Entries, values: NDArray[Any], options: ReadOptions, design: Design
) -> Assembled:
    scores = widened(values) if values.dtype == np.float32 else values.astype(float, copy=False)
    lowest = 0 if options.level == "ratio" else -limits.LARGEST_SCORE
    if len(scores) and not lowest <= scores.min() <= scores.max() <= limits.LARGEST_SCORE:
        raise refusal(
            f"The scores must lie between {lowest:g} and {limits.LARGEST_SCORE:g}.",
            "Correct those that do not, or set them to NaN.",
        )
    kept = without_repeats(entries, scores, options.duplicates, Counter())
    check_overlap(kept, design)
    value = scores if kept is entries else scores[kept.cells.codes]
    ratings = kept.as_ratings(options.level or "interval", (), value, design)
    return Assembled([ratings], kept, level_is_known=True)
