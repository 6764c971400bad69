"""The Python door.

``data`` is an items × raters DataFrame or array, with NaN or None where a rating is
missing, or a long DataFrame with ``item=``, ``rater=`` and ``value=``. Every function also
takes ``confidence=`` and ``cluster=``. Bad input raises InputError, which is a ValueError.
A statistic that the data leave undefined is returned, with its reason in ``undefined``.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack, get_args

import numpy as np

from irrflow.assess import overall
from irrflow.assess.estimate import check_weights
from irrflow.assess.estimator import Estimator
from irrflow.assess.judge import banded
from irrflow.model.errors import InputError, Problem, listed
from irrflow.model.estimate import Estimate, Level
from irrflow.model.results import VariableResult
from irrflow.notation.statistics import icc_id
from irrflow.pipeline.measures import derive, part_names
from irrflow.pipeline.stages import assess_variable
from irrflow.readers.formats import numerals
from irrflow.readers.ratings.alike_rows import Alike
from irrflow.readers.ratings.assemble import Assembled
from irrflow.readers.ratings.frame_cells import declared_order
from irrflow.readers.ratings.frame_keys import Names, refusal
from irrflow.readers.ratings.frames import from_memory
from irrflow.settings.analysis import Analysis, Criteria
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config, Part
from irrflow.settings.file import validated
from irrflow.settings.options import named_by
from irrflow.settings.reading import ReadOptions

__all__ = ["Estimate", "InputError", "VariableResult"]

Weights = Literal["linear", "quadratic"] | Sequence[Sequence[float]] | np.ndarray | None
Categories = Sequence[Any] | np.ndarray | None
_KEYWORDS = {
    "item",
    "rater",
    "value",
    "cluster",
    "duplicates",
    "level",
    "categories",
    "occasion",
    "occasion_order",
    "reference",
    "models",
    "off_scale",
}


class Common(TypedDict, total=False):
    """``cluster`` is a long table's column, or one value per row, such as the participant."""

    item: Hashable | Sequence[Hashable]
    rater: Hashable | Sequence[Hashable]
    value: Hashable
    cluster: Any
    confidence: float
    duplicates: Literal["first", "last"]


def _as_keyword(key: str, value: str) -> str:
    """Name a setting in a message as the caller would give it here."""
    if key not in _KEYWORDS:
        return f"the setting {key!r}, which only files and studies have"
    return f"{key}={value!r}" if value else f"{key}="


def cohen_kappa(
    data: Any, weights: Weights = None, categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Cohen's (1960, 1968) kappa for two raters, on the items that both rated.

    For an ordered scale pass ``weights="linear"`` or ``"quadratic"``, or your own table of
    agreement weights, and list the whole scale in ``categories``, lowest first.
    """
    return _weighted(data, "cohen_kappa", "weighted_kappa", weights, categories, common)


def conger_kappa(
    data: Any, weights: Weights = None, categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Conger's (1980) extension of Cohen's kappa to a fixed team of any size."""
    return _weighted(data, "conger_kappa", "conger_kappa", weights, categories, common)


def fleiss_kappa(
    data: Any, weights: Weights = None, categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Fleiss's (1971) kappa, which for two raters is Scott's pi. Gaps are allowed."""
    return _weighted(data, "fleiss_kappa", "fleiss_kappa", weights, categories, common)


def gwet_ac1(
    data: Any, weights: Weights = None, categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Gwet's (2008) AC1, or AC2 with weights. Unused ``categories`` change it."""
    return _weighted(data, "gwet_ac1", "gwet_ac2", weights, categories, common)


def brennan_prediger(
    data: Any, weights: Weights = None, categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Brennan and Prediger's (1981) kappa, which for two categories is PABAK."""
    return _weighted(data, "brennan_prediger", "brennan_prediger", weights, categories, common)


def krippendorff_alpha(
    data: Any, level: Level = "nominal", categories: Categories = None, **common: Unpack[Common]
) -> Estimate:
    """Return Krippendorff's alpha, the usual choice where raters rotate or ratings are missing."""
    return _one(data, f"krippendorff_alpha_{level}", level, categories, common)


def icc(data: Any, form: str = "2,1", **common: Unpack[Common]) -> Estimate:
    """Return an intraclass correlation of scores: from the ANOVA, or from REML if there are gaps.

    ``form`` is Shrout and Fleiss's (1979) "1,1", "2,1", "3,1", "1,k", "2,k" or "3,k", or
    McGraw and Wong's (1996) name for it, such as "A,1". "2,1" is absolute agreement of
    single ratings. Use a k form only if you will analyse the raters' mean.
    """
    standard_form = _checked(Analysis, icc_form=form).icc_form or ""
    return _one(data, icc_id(standard_form), "interval", None, common)


def percent_agreement(
    data: Any, tolerance: float | None = None, **common: Unpack[Common]
) -> Estimate:
    """Return the mean of the items' shares of agreeing pairs, exact or within ``tolerance``."""
    if tolerance is None:
        return _one(data, "percent_agreement", "nominal", None, common)
    return _one(data, "agreement_within_tolerance", "interval", None, common, tolerance)


def item_agreement(
    data: Any, tolerance: float | None = None, **common: Unpack[Common]
) -> dict[str, float]:
    """Return, lowest first, the share of each item's pairs of ratings that agree."""
    analysis = _checked(Analysis, tolerance=tolerance)
    ratings = _read(data, "nominal" if tolerance is None else "interval", None, common).readings[0]
    found = overall.item_agreement(ratings, analysis.tolerance)
    return dict(zip(found.items, found.share.tolist(), strict=True))


def pooled_kappa(
    data: Any,
    *,
    item: Hashable,
    rater: Hashable,
    values: Sequence[Hashable],
    confidence: float = 0.95,
) -> Estimate:
    """Return one kappa over several nominal variables, the ``values`` columns of a long table."""
    variables = [
        _read(data, "nominal", None, {"item": item, "rater": rater, "value": value}).readings[0]
        for value in values
    ]
    found = overall.pooled(variables, [_checked(Analysis, confidence=confidence)] * len(variables))
    if found is None:
        raise refusal("A pooled kappa needs two or more variables.", "Name them in values=.")
    return found.estimate


def reliability(
    data: Any,
    level: Level | None = None,
    categories: Categories = None,
    *,
    name: str | None = None,
    weights: Sequence[Sequence[float]] | np.ndarray | None = None,
    coefficient: str | None = None,
    icc_form: str | None = None,
    tolerance: float | None = None,
    standard: float | None = None,
    group: Any = None,
    occasion: Any = None,
    occasion_order: Sequence[Any] = (),
    reference: Hashable | None = None,
    models: Sequence[str] | str = (),
    model_margin: float | None = None,
    off_scale: Sequence[str] = (),
    **common: Unpack[Common],
) -> VariableResult:
    """Return every statistic that fits the variable, the headline coefficient and the findings.

    ``result["fleiss_kappa"]`` picks one estimate and ``result.to_frame()`` gives all. Whole
    numbers without a ``level`` have no headline; see ``result.readings`` for each level.
    ``occasion`` is a long table's column of sessions, which ``occasion_order`` lists, earliest
    first, where their names do not tell. ``reference`` and ``models`` name raters.
    """
    if isinstance(weights, str):
        raise refusal(
            "Here weights= takes only a table of your own.",
            'With level="ordinal", linear and quadratic weights are always computed.',
        )
    design = {
        "reference": reference if reference is None else str(reference),
        "models": [models] if isinstance(models, str) else list(models),
        "off_scale": list(off_scale),
        "occasion_order": list(Names(list(occasion_order))),
    }
    found = _read(data, level, categories, common, group, occasion, design)
    analysis = _checked(
        Analysis,
        confidence=common.get("confidence"),
        coefficient=coefficient,
        icc_form=icc_form,
        weights=_table(weights, found, categories),
        tolerance=tolerance,
        model_margin=model_margin,
    )
    readings = [replace(one, name=name or one.name) for one in found.readings]
    return assess_variable(
        readings, found.level_is_known, analysis, _checked(Criteria, standard=standard)
    )


def measure(
    data: Any,
    formula: str,
    *,
    item: Hashable | Sequence[Hashable],
    rater: Hashable,
    name: str = "total",
    categories: Categories = None,
    occasion: Hashable | None = None,
    occasion_order: Sequence[Any] = (),
    group: Hashable | None = None,
    icc_form: str | None = None,
    standard: float | None = None,
    confidence: float = 0.95,
) -> VariableResult:
    """Return the reliability of a score derived from the columns of a long table.

    The ``formula`` is such as "sum(a, b, c) reverse b", "mean(gaze) per child" or
    "share(helped=yes) per child". ``categories`` are the scale of the parts, lowest first.
    """
    wanted = _checked(Config, measures={name: formula}).measures[name]
    columns = {str(column): column for column in getattr(data, "columns", data)}
    level: Level = "nominal" if wanted.count or wanted.share else "interval"
    shared: Common = {"item": item, "rater": rater, "cluster": wanted.per}
    parts = part_names(name, wanted, list(columns))
    is_declared = categories is None and level == "interval"
    scales = {
        one: declared_order(data, columns[one]) if is_declared else categories for one in parts
    }
    readings = {
        part: _read(
            data,
            "ordinal" if scale is not None and level == "interval" else level,
            scale,
            shared | {"value": columns[part]},
            group,
            occasion,
            {"occasion_order": list(Names(list(occasion_order)))},
        ).readings
        for part, scale in scales.items()
    }
    codebook = {
        part: VariableOptions(categories=list(Names(list(scale))))
        for part, scale in scales.items()
        if scale is not None
    }
    options = ReadOptions(cluster=wanted.per, variables=codebook)
    analysis = _checked(Analysis, confidence=confidence, icc_form=icc_form)
    ratings = derive(name, wanted, readings, options)
    return assess_variable([ratings], True, analysis, _checked(Criteria, standard=standard))


def apa(result: VariableResult | Estimate) -> str:
    """Return the sentence that reports a result in APA style, as plain text."""
    from irrflow.report.summary_sentence import summary_sentence

    if isinstance(result, VariableResult) and result.level is None:
        raise refusal(
            "The result has no headline, as its level was not stated.",
            "Pass level= to reliability().",
        )
    return summary_sentence(result)


def _checked(kind: type[Part], **given: Any) -> Part:
    def locate(place: tuple[str, ...], cause: str, mend: str) -> Problem:
        return Problem(f"{place[0]}={given[place[0]]!r} {cause}", mend)

    return validated(
        kind, {key: value for key, value in given.items() if value is not None}, locate
    )


@named_by(_as_keyword)
def _read(
    data: Any,
    level: Level | None,
    categories: Categories,
    common: Common,
    group: Any = None,
    occasion: Any = None,
    design: dict[str, Any] | None = None,
    *,
    merge: Alike | None = None,
) -> Assembled:
    if unknown := common.keys() - Common.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    if level is not None and level not in get_args(Level):
        raise refusal(f"There is no level {level!r}.", f"Choose one of {listed(get_args(Level))}.")
    if categories is None and level not in ("interval", "ratio"):
        categories = declared_order(data, common.get("value"))
        level = level or ("ordinal" if categories else None)
    labels = [] if categories is None else list(Names(list(categories)))
    options = ReadOptions.model_construct(
        level=level, categories=labels, duplicates=common.get("duplicates"), **design or {}
    )
    columns = [common.get("item"), common.get("rater"), common.get("value")]
    return from_memory(data, options, columns, common.get("cluster"), group, occasion, merge=merge)


def _table(
    weights: Any, found: Assembled, categories: Categories
) -> tuple[tuple[float, ...], ...] | None:
    if weights is None:
        return None
    if np.array(weights, dtype=object).ndim != 2:
        raise refusal(
            f"The weights {weights!r} are unknown.", 'Use "linear", "quadratic" or a square table.'
        )
    if categories is None and not all(map(numerals.is_number, found.readings[0].categories)):
        raise refusal(
            "Nothing says which row of the weights is which label.",
            "List the labels in categories=.",
        )
    return tuple(map(tuple, np.asarray(weights, dtype=float).tolist()))


def _weighted(
    data: Any, plain: str, stem: str, weights: Weights, categories: Categories, common: Common
) -> Estimate:
    if weights is None:
        return _one(data, plain, "nominal", categories, common)
    if isinstance(weights, str) and weights in ("linear", "quadratic"):
        return _one(data, f"{stem}_{weights}", "ordinal", categories, common)
    return _one(data, f"{stem}_custom", "nominal", categories, common, weights=weights)


def _one(
    data: Any,
    statistic: str,
    level: Level,
    categories: Categories,
    common: Common,
    tolerance: float | None = None,
    weights: Weights = None,
) -> Estimate:
    alike: Alike = (
        "by_rater" if statistic.startswith(("cohen", "weighted", "conger")) else "in_any_order"
    )
    can_shrink = level != "multi" and not statistic.startswith("icc")
    found = _read(data, level, categories, common, merge=alike if can_shrink else None)
    table = _table(weights, found, categories)
    analysis = _checked(
        Analysis, confidence=common.get("confidence"), weights=table, tolerance=tolerance
    )
    check_weights(found.readings[0], analysis)
    estimator = Estimator(found.readings[0], analysis)
    if statistic.startswith(("cohen", "weighted")) and estimator.panel.n_raters > 2:
        raise refusal(
            f"Cohen's kappa is for two raters, but there are {estimator.panel.n_raters}.",
            "Pass two columns, or use conger_kappa, fleiss_kappa or krippendorff_alpha.",
        )
    return banded(estimator.estimate(statistic))
