"""Where ratings of one item differ: confused codes, and gaps between scores."""

from collections.abc import Iterator

from irrflow.model.items import ItemView
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.document import Figure
from irrflow.report.figures.canvas import Canvas
from irrflow.report.figures.geometry import LINE, WIDTH, Axis, text_width, wrapped
from irrflow.report.tables.categories import MOST_COLUMNS, matrix
from irrflow.report.text import as_plain, joined

STUB_WIDTH = 150
WIDEST_CELL = 76
# With more variables, a team gets one plot for each, and none for its single pairs.
MOST_VARIABLES_IN_PAIRS = 6


def heat_map(canvas: Canvas, result: VariableResult, slug: str) -> Figure | None:
    labels, say = result.categories or (), canvas.context.say
    if not result.confusions or not 1 < len(labels) <= MOST_COLUMNS:
        return None
    counts, is_pair = matrix(result), result.is_pair
    room = min(WIDEST_CELL, (WIDTH - 45 - text_width(labels)) / len(labels))
    numbered = text_width(labels) > room
    stubs = [
        wrapped(f"{number}.\N{NO-BREAK SPACE}{label}" if numbered else label, STUB_WIDTH)
        for number, label in enumerate(labels, 1)
    ]
    down = max(30, LINE * max(map(len, stubs)) + 4)
    first, second = (
        (canvas.context.team[rater.name] for rater in result.raters)
        if is_pair
        else (say("figure.one_rating").striptags(), say("figure.other_rating").striptags())
    )
    side = wrapped(first, down * len(labels))
    left = round(max(map(text_width, stubs)) + 13 + LINE * len(side))
    across = round(min((WIDTH - left - 2) / len(labels), WIDEST_CELL), 1)
    above = wrapped(second, across * len(labels))
    top = 23 + LINE * len(above)
    return canvas.draw(
        "heat_map",
        f"{slug}_confusion",
        canvas.title("confusion", result),
        say(
            "figure.confusion_pair" if is_pair else "figure.confusion_team",
            noun=canvas.context.noun(result).one,
            nouns=canvas.context.noun(result).many,
        ),
        top + 2 + down * len(labels),
        counts=counts,
        most=max(map(max, counts)),
        stubs=stubs,
        heads=[str(number + 1) for number in range(len(labels))] if numbered else labels,
        left=left,
        top=top,
        cell=(across, down),
        side=side,
        above=above,
        names=(first, second),
    )


def bland_altman(
    canvas: Canvas, result: VariableResult, view: ItemView, slug: str
) -> Iterator[Figure]:
    """Yield the plot of two raters or of a team's pairs together, and then of its single pairs."""
    context, places = canvas.context, numbers.score_places(result.sd)
    in_pairs = context.is_for_lab and len(context.variables) <= MOST_VARIABLES_IN_PAIRS
    for number, plot in enumerate(
        view.differences[: None if in_pairs and not context.has_slots else 1]
    ):
        names = [context.team[name] for name in plot.pair or ()]
        y_title = (
            as_plain(joined(names, " − ")) or context.say("figure.difference_axis").striptags()
        )
        y_lines = wrapped(y_title, 212)
        means, differences = plot.points.T
        y = Axis.around([differences.min(), differences.max(), *plot.limits, 0], 222, 10)
        left = LINE * len(y_lines) + text_width([label for _, label in y.ticks()]) + 14
        limits = [(y(limit), numbers.number(limit, places)) for limit in plot.limits]
        right = WIDTH - 22 - text_width([text for _, text in limits])
        x = Axis.around([means.min(), means.max()], round(left), round(right))
        yield canvas.draw(
            "bland_altman",
            f"{slug}_bland_altman" + f"_{number}" * bool(number),
            canvas.title("bland_altman", result, pair=names if number else ""),
            context.say(
                "figure.bland_altman_pair" if plot.pair else "figure.bland_altman_team",
                noun=context.noun(result).one,
                n=len(means) * (len(means) < plot.n_points),
                total=plot.n_points,
            ),
            260,
            x=x,
            y=y,
            points=list(zip(x.positions(means), y.positions(differences), strict=True)),
            limits=limits,
            y_title=y_title,
            y_lines=y_lines,
        )
