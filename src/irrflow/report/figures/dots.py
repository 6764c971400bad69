"""Dot plots: one row for each variable, category or rater."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report import selection
from irrflow.report.document import Figure
from irrflow.report.figures.canvas import Canvas
from irrflow.report.figures.geometry import LINE, WIDTH, Axis, text_width, wrapped
from irrflow.report.sentences import cut_point
from irrflow.report.text import Text, as_plain, joined

MOST_ROWS = 40


@dataclass(frozen=True, slots=True)
class Dot:
    label: str
    value: float | None
    text: str
    limits: tuple[float, float] | None = None
    mark: float | None = None
    flagged: bool = False


def estimate_dot(
    canvas: Canvas, label: str, estimate: Estimate | None, standard: float | None
) -> Dot:
    if estimate is None or estimate.estimate is None or standard is None:
        return Dot(label, None, "undefined")
    value = estimate.estimate
    return Dot(
        label,
        value,
        canvas.context.style.against(value, standard),
        estimate.ci,
        standard,
        not numbers.meets(value, standard),
    )


def dot_plot(
    canvas: Canvas,
    name: str,
    title: Text,
    note: Text,
    dots: Sequence[Dot],
    axis_title: Text,
    span: Sequence[float] | None = None,
) -> Figure:
    labels = [wrapped(dot.label) for dot in dots]
    left = round(max(map(text_width, labels)) + 16)
    values = [
        value
        for dot in dots
        for value in (dot.value, dot.mark, *(dot.limits or ()))
        if value is not None
    ]
    axis = Axis.around(
        [*values, *span] if span is not None else [0, 1, *(max(value, -1) for value in values)],
        left,
        round(WIDTH - max(text_width([dot.text for dot in dots]) + 22, 62)),
    )
    rows, top = [], 4
    for dot, lines in zip(dots, labels, strict=True):
        height = LINE * len(lines) + (9 if len(dots) < 20 else 1)
        rows.append((dot, lines, top + height / 2))
        top += height
    ticks = axis.ticks(bounded=span is None and not canvas.context.style.is_ama)
    return canvas.draw(
        "dots",
        name,
        title,
        note,
        top + 38,
        rows=rows,
        x=axis,
        ticks=ticks,
        bottom=top + 2,
        axis_title=axis_title,
    )


def forest(canvas: Canvas) -> list[Figure]:
    dots = [
        estimate_dot(canvas, canvas.context.label(result), result.headline, result.standard)
        for result in canvas.context.compared
    ]
    if all(result.verdict == "undefined" for result in canvas.context.compared):
        return []
    pages: list[list[Dot]] = [[]]
    for dot in dots:
        if sum(len(wrapped(one.label)) for one in (*pages[-1], dot)) > MOST_ROWS:
            pages.append([])
        pages[-1].append(dot)
    return [
        dot_plot(
            canvas,
            "forest" + f"_{part}" * (part > 1),
            canvas.context.say("figure.forest", continued=part > 1),
            canvas.context.say("figure.dots_note"),
            page,
            "Coefficient",
        )
        for part, page in enumerate(pages, 1)
    ]


def categories(canvas: Canvas, result: VariableResult, slug: str) -> Figure | None:
    """An ordered scale is shown at its cut points, where it is judged."""
    say = canvas.context.say
    statistic = "cut_point_kappa" if result.is_ordered else "category_kappa"
    kappas = [one for one in result.estimates if one.statistic == statistic]
    fewest = 1 if result.level == "multi" else 2 if result.is_ordered else 3
    if len(kappas) < fewest or result.primary == "kendall_w":
        return None
    commonest = [
        use.category for use in sorted(result.category_use, key=lambda use: -use.n_ratings)
    ]
    lines = accumulate(len(wrapped(label)) for label in commonest)
    shown = {label for label, total in zip(commonest, lines, strict=True) if total <= MOST_ROWS}
    dots = [
        estimate_dot(
            canvas,
            as_plain(cut_point(say, result, one.category))
            if result.is_ordered
            else one.category or "",
            one,
            result.category_standard,
        )
        for one in kappas
        if one.category in shown
    ]
    some = say("figure.commonest", n=len(dots), total=len(kappas)) * (len(dots) < len(kappas))
    return dot_plot(
        canvas,
        f"{slug}_categories",
        canvas.title(statistic, result),
        joined([say("figure.dots_note"), some]),
        dots,
        say(f"figure.{statistic}_axis"),
    )


def raters(canvas: Canvas, result: VariableResult, slug: str) -> Figure | None:
    """In a crowd, show those flagged and then the busiest."""
    if canvas.context.has_slots or (not result.is_ordered and result.n_raters == 2):
        return None
    flagged = selection.flagged_raters(result)
    shown = {
        rater.name
        for rater in sorted(
            result.raters, key=lambda one: (one.name not in flagged, -one.n_ratings)
        )[:MOST_ROWS]
    }
    places, dots = numbers.score_places(result.sd), []
    for rater in (one for one in result.raters if one.name in shown):
        value = 100 * (rater.agreement or 0) if rater.difference is None else rater.difference
        text = (
            numbers.percent(value / 100)
            if rater.difference is None
            else numbers.number(value, places)
        )
        dots.append(
            Dot(
                canvas.context.team[rater.name],
                value,
                text,
                mark=None if rater.difference is None else 0,
                flagged=rater.name in flagged,
            )
        )
    reach = 0.5 * (result.sd or 1)
    say = canvas.context.say
    return dot_plot(
        canvas,
        f"{slug}_raters",
        canvas.title("raters", result),
        say(
            "figure.raters_note", n=len(dots) * (len(dots) < result.n_raters), total=result.n_raters
        ),
        dots,
        say("figure.raters_axis", scores=result.is_ordered),
        (-reach, reach) if result.is_ordered else (0.0, 100.0),
    )
