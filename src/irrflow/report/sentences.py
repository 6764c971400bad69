"""One result as a sentence."""

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.bands import BENCHMARKS, DEFAULT_BENCHMARK
from irrflow.notation.statistics import STATISTICS, WEIGHTINGS, icc_form
from irrflow.report import selection
from irrflow.report.citations import Bibliography, cite
from irrflow.report.text import Text, as_plain, in_quotes
from irrflow.report.wording import Wording


def is_perfect(estimate: Estimate) -> bool:
    """The benchmarks stop at "almost perfect", which reads wrongly beside 1.00."""
    return numbers.meets(estimate.estimate or 0, 1)


def band_of(estimate: Estimate) -> str | None:
    return estimate.band and ("perfect" if is_perfect(estimate) else estimate.band)


def weights_of(estimate: Estimate) -> str:
    ending = estimate.statistic.rpartition("_")[2]
    return ending if ending in WEIGHTINGS and estimate.estimate is not None else ""


def cut_point(
    say: Wording, result: VariableResult, step: str | None, *, quoted: bool = False
) -> Markup:
    """Say "moderate or higher", but of the top step just "high"."""
    is_top = step == (result.categories or ("",))[-1]
    return say("category.cut", step=in_quotes(step) if quoted else step, more=not is_top)


def is_icc(statistic: str | None) -> bool:
    return (statistic or "").startswith("icc_")


def icc_model(say: Wording, statistic: str) -> Markup:
    model, unit = icc_form(statistic).split(",")
    return say(f"icc_model.form_{model}", single=unit == "1")


def _band_range(estimate: Estimate, benchmark: str, standard: float | None) -> str | None:
    """Return the bands that the interval spans, if it spans several."""
    if estimate.ci is None or estimate.estimate is None:
        return None
    places = numbers.places_for(estimate.estimate, standard)
    lowest, highest = (BENCHMARKS[benchmark].band(limit, places) for limit in estimate.ci)
    return None if lowest == highest else f"{lowest} to {highest}"


def _agreement(say: Wording, result: VariableResult | None) -> Text:
    found = selection.agreement(result) if result else None
    if (
        result is None
        or result.primary == "kendall_w"
        or found is None
        or found.estimate is None
        or found.n_items == 1
    ):
        return ""
    share = numbers.percent(found.estimate)
    if not result.categories:
        tolerance = result.tolerance or 0
        return say("agreement.within", share=share, tolerance=numbers.plain(tolerance), n=tolerance)
    return say("agreement.sets" if result.level == "multi" else "agreement.exact", share=share)


def reported(
    say: Wording,
    result: VariableResult | Estimate,
    variable: str = "",
    *,
    weights: str = "",
    is_cited: bool = True,
) -> Markup:
    """Report the headline. ``variable`` names it where the paragraph has several."""
    whole = result if isinstance(result, VariableResult) else None
    headline = result if isinstance(result, Estimate) else result.headline
    if headline is None:
        raise ValueError("a variable without a headline has no sentence")
    about, standard = STATISTICS[headline.statistic], whole.standard if whole else None
    agreement = _agreement(say, whole)
    subject = say(
        "subject.one_of_several" if variable else "subject.alone",
        variable=variable,
        weights=weights,
    )
    if headline.estimate is None:
        return say(
            "outcome.undefined", subject=subject, reason=headline.undefined, agreement=agreement
        )
    if headline.band is None:
        statistics = say.style.in_text(headline)
        return say("outcome.plain", variable=variable, name=about.name, statistics=statistics)

    benchmark = (whole and whole.benchmark) or DEFAULT_BENCHMARK[about.family]
    of_scores = about.family == "icc"
    values = {
        "subject": subject,
        "variable": variable,
        "band": headline.band,
        "source": cite(BENCHMARKS[benchmark].source) if is_cited else "",
        "statistics": say.style.statistics(headline, standard, with_p=not of_scores),
        "agreement": agreement,
        "below_chance": not of_scores and numbers.rounded(headline.estimate) < 0,
    }
    if is_perfect(headline):
        return say("outcome.perfect", **values)
    if of_scores:
        if not variable and is_icc(headline.statistic):
            values["subject"] = say("subject.icc", model=icc_model(say, headline.statistic))
        if spanned := _band_range(headline, benchmark, standard):
            return say("outcome.uncertain", bands=spanned, **values)
        values["agreement"] = ""
    own = f"band.{headline.band}" + "_for" * bool(variable)
    if own not in say:
        own = f"band.{headline.band}"
    verdict = say(own if own in say else "band.any", **values)
    return say("outcome.banded", verdict=verdict, **values)


def rich_sentence(result: VariableResult | Estimate) -> Text:
    """On its own, the sentence must name the weights, which the Method names just before it."""
    headline = result if isinstance(result, Estimate) else result.headline
    text = reported(Wording(), result, weights=weights_of(headline) if headline else "")
    return Bibliography().resolve(text)


def apa_sentence(result: VariableResult | Estimate) -> str:
    return as_plain(rich_sentence(result))
