"""What a run found, in a few lines."""

from irrflow.cli.terminal import MOST_FINDINGS, say, table
from irrflow.model import display
from irrflow.model.errors import listed
from irrflow.model.results import StudyResult
from irrflow.report import selection


def show_verdicts(result: StudyResult) -> None:
    rows = [
        (
            variable.name,
            *display.cells(headline, variable.standard)[:3],
            selection.VERDICTS[variable.verdict or "undefined"],
        )
        for variable in result.variables
        if (headline := variable.headline)
    ]
    table(("Variable", "Coefficient", "Estimate", "Interval", "Verdict"), rows)
    actions = selection.actions(result)
    for action in actions[:MOST_FINDINGS]:
        say(f"! {listed(action.variables, 3)}: {action.finding.message}", indent=2)
    if len(actions) > MOST_FINDINGS:
        say(f"... and {len(actions) - MOST_FINDINGS:,} more in the report.", "dim", 2)
