"""``irrflow check``."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from irrflow.cli import terminal
from irrflow.cli.options import as_config, with_options
from irrflow.cli.questions import asking
from irrflow.settings.config import Config
from irrflow.settings.options import TOP_LEVEL
from irrflow.storage import to_json

if TYPE_CHECKING:
    from irrflow.model.items import ItemAgreement
    from irrflow.readers.read import Intake


@with_options(*TOP_LEVEL)
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The coders' exports.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
    per_item: Annotated[
        bool, typer.Option("--per-item", help="Also give the agreement on each item.")
    ] = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Print estimates, flags and the APA sentence. Needs no config and writes nothing."""
    from irrflow.assess.overall import item_agreement
    from irrflow.cli import summary
    from irrflow.pipeline.ingest import ingest
    from irrflow.pipeline.stages import assess_study
    from irrflow.readers.files import expand

    def read(config: Config) -> "Intake":
        with terminal.progress("Reading the files"):
            return ingest(expand(files, Path()), config)

    config = as_config(settings)
    config, intake = (config, read(config)) if as_json else asking(config, read)
    with terminal.progress("Estimating"):
        result = assess_study(intake, config)
    each_item = {
        name: item_agreement(readings[0], config.analysis(name).tolerance)
        for name, readings in intake.readings.items()
        if per_item
    }
    if as_json:
        sys.stdout.write(_with_items(to_json(result, indent=1).decode(), each_item))
        return
    summary.show_intake(intake)
    summary.show_results(result.variables)
    summary.show_pooled(result)
    for name, found in each_item.items():
        summary.show_items(name, found)
    summary.show_sample(result)


def _with_items(text: str, each_item: "dict[str, ItemAgreement]") -> str:
    """Item ids are no part of the results, so they join the JSON only when asked for."""
    if not each_item:
        return text
    result = json.loads(text)
    for variable in result["variables"]:
        found = each_item[variable["name"]]
        variable["item_agreement"] = dict(zip(found.items, found.share.tolist(), strict=True))
    return json.dumps(result, indent=1) + "\n"
