"""The steps that the workflow's rules call. Each loads, computes and saves."""

import json
import platform
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from irrflow import __version__
from irrflow.assess.drift import drift_findings, watch
from irrflow.assess.items import item_view
from irrflow.assess.judge import judge
from irrflow.assess.measure import measure
from irrflow.assess.roster import training_left_out, uncertified, uncoded
from irrflow.model.cycle import Cycle, Settlement
from irrflow.model.items import ItemView
from irrflow.model.ratings import Ratings
from irrflow.model.results import FORMAT, SampleCheck, StudyResult, VariableResult
from irrflow.model.settings import Analysis, Criteria
from irrflow.readers.options import Reading
from irrflow.report.printing import for_print
from irrflow.report.settings import ReportSettings
from irrflow.study import atomic, ratings_file, store
from irrflow.study.anonymity import aliases, anonymous_sources, with_aliases
from irrflow.study.cycle import consensus
from irrflow.study.files import expand
from irrflow.study.intake import read_study
from irrflow.study.item_list import read_items
from irrflow.study.parameters import parameters as parameters


def warm_up() -> None:
    """Load what the statistics leave until they need it."""
    import_module("scipy.special")


def ingest(settings: Mapping[str, Any], outputs: Any) -> None:
    """``inputs`` and ``outputs``, here and below, are the named files of the rule."""
    variables, sources = read_study(settings, Path())
    names = {name: name for name in variables[0].raters}
    if settings["anonymous"]:
        names, sources = aliases(variables[0].raters), anonymous_sources(sources)
    for ratings, path in zip(variables, outputs.ratings, strict=True):
        ratings_file.save(path, replace(ratings, raters=tuple(names.values())))
    ratings_file.save_items(outputs.items_file, list(variables[0].items))
    atomic.write(outputs.names, json.dumps(names))
    atomic.write(outputs.sources, store.to_json(StudyResult(FORMAT, (), sources=tuple(sources))))


def listed_items(settings: Mapping[str, Any]) -> list[str]:
    return list(read_items(expand([settings["items"]], Path()), Reading(**settings["reading"])))


def estimate(inputs: Any, settings: Mapping[str, Any], n_watched: int, estimates: str) -> None:
    ratings = ratings_file.load(inputs.ratings, ratings_file.load_items(inputs.items_file))
    result = measure(ratings.independent(), Analysis(**settings))
    if n_watched:
        trend, drifts, untested = watch(ratings, n_watched)
        result = replace(result, trend=trend, drifts=drifts, untested_for_drift=untested)
    atomic.write(estimates, store.to_json(result))


def _cycle(inputs: Any, roster: str) -> Cycle:
    return with_aliases(store.from_json(Cycle, roster), json.loads(Path(inputs.names).read_bytes()))


def flag(inputs: Any, settings: Mapping[str, Any], roster: str, findings: str) -> None:
    sample = store.load(SampleCheck, inputs.check)
    result = judge(store.load(VariableResult, inputs.estimates), Criteria(**settings), sample)
    more = (
        *drift_findings(result),
        *uncertified(result, _cycle(inputs, roster).roster),
        *uncoded(sample),
        *training_left_out(result),
    )
    atomic.write(findings, store.to_json(replace(result, findings=result.findings + more)))


def settle(settings: Mapping[str, Any], tolerances: consensus.Tolerances, outputs: Any) -> None:
    """The sheets show real names, so this reads the exports and not the saved, maybe anonymous, ratings."""
    variables = list(map(Ratings.independent, read_study(settings, Path())[0]))
    final, settlement = consensus.final_data(Path(), variables, tolerances)
    atomic.write(outputs.final, final)
    atomic.write(outputs.settlement, store.to_json(settlement))


def _results(inputs: Any, roster: str) -> StudyResult:
    return replace(
        store.load(StudyResult, inputs.sources),
        variables=tuple(store.load(VariableResult, path) for path in inputs.findings),
        sample=store.load(SampleCheck, inputs.check),
        versions=versions(),
        cycle=replace(
            _cycle(inputs, roster),
            settlement=store.load(Settlement, inputs.settlement[0]) if inputs.settlement else None,
        ),
    )


def manuscript(inputs: Any, settings: Mapping[str, Any], roster: str, html: str) -> None:
    result = _results(inputs, roster)
    # Only plots of scores need the ratings.
    variables = cache(lambda: ratings_file.coders_ratings(inputs))

    def view_of(index: int) -> ItemView:
        return item_view(variables()[index], result.variables[index].tolerance)

    atomic.write(html, for_print(result, view_of, ReportSettings(**settings), Path("templates")))


def report(inputs: Any, settings: Mapping[str, Any], roster: str, outputs: Any) -> None:
    from irrflow.report.publish import publish

    result = _results(inputs, roster)
    views = [
        item_view(ratings, variable.tolerance)
        for ratings, variable in zip(
            ratings_file.coders_ratings(inputs), result.variables, strict=True
        )
    ]
    publication = publish(result, views, ReportSettings(**settings), Path("templates"))
    for folder, files in (
        ("tables", publication.tables),
        ("figures", publication.figures),
        ("fragments", publication.fragments),
    ):
        for name, content in files.items():
            atomic.write(Path(getattr(outputs, folder), name), content)
    atomic.write(outputs.docx, publication.word)
    atomic.write(outputs.html, publication.lab_report)
    atomic.write(outputs.json, store.to_json(result, indent=1))


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "snakemake")}
    return {"irrflow": __version__, "python": platform.python_version(), **libraries}
