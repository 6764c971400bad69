"""The verdicts with which ``irrflow run`` ends."""

from irrflow.cli.terminal import MOST_FINDINGS, say, say_more, table
from irrflow.cli.validation import verdict_rows
from irrflow.model.errors import listed
from irrflow.model.results import StudyResult
from irrflow.notation import display
from irrflow.report import selection


def show_verdicts(result: StudyResult) -> None:
    rows: list[tuple[str, ...]] = []
    for variable in result.variables:
        if headline := variable.shown.headline:
            cells = display.cells(headline, variable.standard)[:3]
            rows.append(
                (variable.name, *cells, selection.VERDICTS[variable.verdict or "undefined"])
            )
        rows += verdict_rows(variable)
    table(("Variable", "Coefficient", "Estimate", "Interval", "Verdict"), rows)
    actions = selection.actions(result)
    for action in actions[:MOST_FINDINGS]:
        say(f"! {listed(action.variables, 3)}: {action.finding.message}", indent=2)
    say_more(len(actions) - MOST_FINDINGS, "in the report")
