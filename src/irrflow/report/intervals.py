"""How the intervals were made: a sentence for the Method, and the recipe for the appendix."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from irrflow.model.estimate import Estimate
from irrflow.report.context import ReportContext
from irrflow.report.english import Noun
from irrflow.report.text import Text, joined


def kind_of(estimate: Estimate, field: str = "ci_method") -> str:
    """Return the key, in the wording's [interval], of the method."""
    method = getattr(estimate, field) or ""
    if method.startswith("f_"):
        return "f_widened" if "beta" in method else "f"
    if method.startswith("beta"):
        return "beta"
    return "bootstrap" if "bootstrap" in method else "large_sample"


def _kinds(estimates: Iterable[Estimate | None]) -> list[str]:
    return list(dict.fromkeys(kind_of(one) for one in estimates if one and one.ci))


def kinds_of_headlines(context: ReportContext) -> list[str]:
    return _kinds(result.headline for result in context.compared)


def methods(context: ReportContext, estimates: Iterable[Estimate | None]) -> list[Text]:
    """Name the ways in which these intervals were made."""
    return list(dict.fromkeys(context.say(f"intervals.{kind}") for kind in _kinds(estimates)))


def appendix_named(context: ReportContext, label: str) -> Text:
    """Say "the Appendix", but "Appendix B"."""
    return context.say("closing.label", label=label, lone=" " not in label)


def _held(context: ReportContext) -> tuple[int, str, Noun]:
    """Return the most participants or recordings that hold a variable's items, and both nouns."""
    found = [
        (result.n_clusters, context.noun(result).many)
        for result in context.compared
        if result.n_clusters and result.n_clusters < result.n_items
    ]
    count, inner = max(found, default=(0, ""))
    return count, inner, Noun(context.item, context.items) if context.unit else context.participant


def nesting(context: ReportContext) -> Text:
    count, inner, holder = _held(context)
    return context.say("intervals.nested", inner=inner, holders=holder.many) if count > 1 else ""


def in_method(context: ReportContext, appendix: str | None) -> Markup:
    """Where no appendix has the recipe, the sentence names the methods."""
    say, used = context.say, methods(context, (one.headline for one in context.compared))
    if not used:
        count, inner, holder = _held(context)
        return (
            say("intervals.one_holder", inner=inner, holder=holder.one) if count == 1 else Markup()
        )
    if appendix:
        named = appendix_named(context, appendix)
        return say("intervals.in_appendix", appendix=named, nested=nesting(context))
    return say("intervals.named", methods=used, nested=nesting(context))


def recipe(context: ReportContext) -> Markup:
    return joined(_steps(context))


def _steps(context: ReportContext) -> Iterator[Text]:
    say, kinds = context.say, kinds_of_headlines(context)
    if "beta" in kinds or "f_widened" in kinds:
        yield say(
            "recipe.beta", many=any(one.n_ratings > 2 * one.n_items for one in context.compared)
        )
    if "f" in kinds or "f_widened" in kinds:
        yield say("recipe.f", widened="f_widened" in kinds)
    headlines = (result.headline for result in context.compared)
    conventional = {
        kind_of(one, "ci_conventional_method") for one in headlines if one and one.ci_conventional
    }
    if "large_sample" in conventional:
        yield say("recipe.large_sample")
    if "bootstrap" in conventional:
        yield say("recipe.bootstrap")
    count, _, holder = _held(context)
    if count > 1:
        yield say("recipe.nested", holder=holder.one, stretched="f" in kinds)
