"""The step that splits off the subset. It loads little, so it can run beside the workers."""

from collections.abc import Mapping
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from irrflow.model.cycle import Draw
from irrflow.report.spreadsheet import as_csv
from irrflow.sampling.subset import Rule, split
from irrflow.study import atomic, ratings_file, store
from irrflow.study.cycle import records


def subset(
    inputs: Any, settings: Mapping[str, Any], listed: list[str] | None, outputs: Any
) -> None:
    rule = Rule(settings["minimum"], settings["percent"], settings["seed"])
    parts = split(
        ratings_file.coders_ratings(inputs),
        rule,
        settings["total"],
        listed,
        records.load_all(Draw, Path()),
    )
    rows = chain(
        zip(parts.double_coded, repeat("double-coded")),
        zip(parts.check.items_to_add, repeat("to add")),
    )
    atomic.write(outputs.chosen, as_csv(("item", "status"), rows))
    atomic.write(outputs.rest, as_csv(("item",), zip(parts.rest)))
    atomic.write(outputs.check, store.to_json(parts.check))
