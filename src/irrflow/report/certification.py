"""A trainee's feedback page and certificate."""

import re
from collections.abc import Mapping
from pathlib import Path

from irrflow.model.cycle import Attempt, Scorecard, Standing, VariableScore
from irrflow.model.estimate import Estimate
from irrflow.notation import numbers
from irrflow.notation.statistics import STATISTICS
from irrflow.report import templates
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import capital
from irrflow.report.style import APA, confidence_label
from irrflow.report.tables.parts import share
from irrflow.report.text import DASH, printable

Labels = Mapping[str, str]
VERDICTS = {"pass": "Passed", "fail": "Not passed", "incomplete": "Incomplete"}


def shown_mark(score: VariableScore) -> str:
    return (
        numbers.percent(score.mark)
        if STATISTICS[score.statistic].family == "share"
        else numbers.mark(score.mark)
    )


def scores(card: Scorecard, labels: Labels | None = None) -> PrintedTable:
    rows = []
    for one in card.variables:
        estimate = Estimate(one.statistic, one.estimate, ci=one.ci)
        name = capital(STATISTICS[one.statistic].name)
        rows.append(
            [
                (labels or {}).get(one.name, one.name),
                name,
                f"{one.n_items:,}",
                *APA.cells(estimate, one.mark),
                shown_mark(one),
                VERDICTS[one.verdict],
            ]
        )
    if card.overall is not None and card.overall_mark is not None:
        rows.append(
            [
                "Overall",
                "Mean of the above",
                "",
                numbers.against(card.overall, card.overall_mark),
                "",
                numbers.mark(card.overall_mark),
                "",
            ]
        )
    interval = confidence_label(Estimate("", confidence=card.confidence))
    header = ["Variable", "Measure", "Items", "Score", interval, "Mark", "Result"]
    return PrintedTable("scores", "Scores", header, [Section(None, rows)], text_columns=(0, 1))


def _details(score: VariableScore) -> list[PrintedTable]:
    codes = [
        [one.category, f"{one.in_key:,}", f"{one.given:,}", share(one.precision), share(one.recall)]
        for one in score.codes
    ]
    note = (
        "Precision: of the times you gave the code, how often the key has it. Recall: of the "
        "times the key has it, how often you gave it."
    )
    confused = [[wanted, given, f"{count:,}"] for wanted, given, count in score.confusions]
    # Skipping must not be a way to read the key.
    missed = [
        [miss.item, miss.key, miss.given] if miss.given else [miss.item, DASH, "skipped"]
        for miss in score.misses
    ]
    tables = (
        PrintedTable(
            "codes",
            "Each code",
            ["Code", "In the key", "You gave", "Precision (%)", "Recall (%)"],
            [Section(None, codes)],
            note,
        ),
        PrintedTable(
            "confused",
            "Codes confused",
            ["The key has", "You gave", "Times"],
            [Section(None, confused)],
            text_columns=(0, 1),
        ),
        PrintedTable(
            "missed",
            "Items to review",
            ["Item", "The key has", "You gave"],
            [Section(None, missed)],
            text_columns=(0, 1, 2),
        ),
    )
    return [table for table in tables if table.n_rows]


def _leniency(score: VariableScore) -> str:
    if score.leniency is None:
        return ""
    return (
        f"On average you scored {numbers.number(abs(score.leniency))} points "
        f"{'below' if score.leniency < 0 else 'above'} the key."
    )


def reason(card: Scorecard, labels: Labels) -> str:
    """A recorded reason opens each of its clauses with a variable's name."""
    text = card.reason
    for name in (one.name for one in card.variables if one.name in labels):
        label = labels[name].replace("\\", r"\\")
        text = re.sub(rf"(^|; ){re.escape(name)}: ", rf"\g<1>{label}: ", text)
    return text


def what_next(standing: Standing, passes: int) -> str:
    if standing.status == "certified":
        until = f" until {standing.valid_until}" if standing.valid_until else ""
        return f"Certified{until}."
    if standing.attempts_left == 0:
        return "No attempts are left; the supervisor decides what comes next."
    so_far = f"{standing.streak} of {passes} passes in a row. " * (passes > 1)
    expired = "The certificate has expired. " * bool(standing.certified_on)
    left = standing.attempts_left
    limit = f"; {numbers.counted(left, 'attempt is', 'attempts are')} left" if left else ""
    return f"{expired}{so_far}Next comes a test on fresh items{limit}."


def feedback_page(
    attempt: Attempt, standing: Standing, overrides: Path, labels: Labels, passes: int
) -> str:
    card = attempt.scorecard
    return _rendered(
        "feedback",
        overrides,
        attempt,
        labels,
        standing=standing,
        verdict=VERDICTS[card.verdict],
        reason=reason(card, labels),
        what_next=what_next(standing, passes),
        sections=[
            (labels.get(one.name, one.name), _leniency(one), _details(one))
            for one in card.variables
        ],
    )


def certificate_page(
    attempt: Attempt,
    standing: Standing,
    overrides: Path,
    labels: Labels,
    title: str | None,
    paper: str,
) -> str:
    return _rendered(
        "certificate", overrides, attempt, labels, standing=standing, title=title, paper=paper
    )


def _rendered(
    name: str, overrides: Path, attempt: Attempt, labels: Labels, **values: object
) -> str:
    card = attempt.scorecard
    with templates.explained():
        template = templates.environment(overrides).get_template(f"certification/{name}.html")
        return printable(
            template.render(attempt=attempt, card=card, scores=scores(card, labels), **values)
        )
