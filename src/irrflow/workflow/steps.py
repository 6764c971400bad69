"""The rules' bodies. Each loads its inputs, calls one stage, and saves what it returns.

``inputs``, ``params`` and ``outputs`` are those of the rule.
"""

import json
import platform
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import chain, compress, repeat
from pathlib import Path
from typing import Any

from irrflow import __version__, storage
from irrflow.assess import facets
from irrflow.assess.items import item_view
from irrflow.assess.overall import pooled
from irrflow.model.cycle import Cycle, Settlement
from irrflow.model.results import FORMAT, SampleCheck, StudyResult, VariableResult
from irrflow.pipeline import settling, stages, waiting
from irrflow.pipeline.anonymity import aliases, anonymous_sources, renamed, with_aliases
from irrflow.pipeline.study import frame_in_use, ingest_study
from irrflow.report.publish import Publication, publish
from irrflow.report.spreadsheet import as_csv
from irrflow.settings.analysis import Analysis, Criteria
from irrflow.settings.config import Config
from irrflow.settings.report import ReportSettings
from irrflow.workflow import freshness, ratings_file
from irrflow.workflow.typesetter import typesetter

HERE = Path()
OWN_TEMPLATES = Path("templates")


def ingest(params: Any, outputs: Any) -> None:
    config = Config.model_validate(params.settings)
    intake = ingest_study(config, HERE)
    variables, sources = waiting.for_rules(intake, config, params.variables), intake.sources
    names = {name: name for name in variables[0].raters}
    if config.report.anonymous:
        names, sources = aliases(variables[0]), anonymous_sources(sources)
    for ratings, path in zip(variables, outputs.ratings, strict=True):
        ratings_file.save(path, renamed(ratings, names), variables[0].items)
    ratings_file.save_items(outputs.ids, variables[0].items)
    storage.write(outputs.names, json.dumps(names))
    storage.write(outputs.sources, storage.to_json(StudyResult(FORMAT, (), sources=tuple(sources))))


def subset(inputs: Any, params: Any, outputs: Any) -> None:
    config = Config.model_validate(params.settings)
    variables = ratings_file.load_all(inputs.ratings, inputs.ids)
    parts = stages.subset(variables, config.sample, *frame_in_use(config, HERE, variables))
    rows = chain(
        zip(parts.double_coded, repeat("double-coded")),
        zip(parts.check.items_to_add, repeat("to add")),
    )
    storage.write(outputs.chosen, as_csv(("item", "status"), rows))
    storage.write(outputs.rest, as_csv(("item",), zip(parts.rest)))
    storage.write(outputs.check, storage.to_json(parts.check))


def estimate(inputs: Any, params: Any, outputs: Any) -> None:
    (ratings,) = ratings_file.load_all([inputs.ratings], inputs.ids)
    result = stages.estimate(ratings, Analysis(**params.settings), params.n_watched)
    storage.write(outputs.estimates, storage.to_json(result))


def flag(inputs: Any, params: Any, outputs: Any) -> None:
    check = storage.load(SampleCheck, inputs.check)
    names = json.loads(Path(inputs.names).read_bytes())
    cycle = with_aliases(storage.from_json(Cycle, params.roster), names)
    variables = tuple(
        stages.flag(storage.load(VariableResult, path), Criteria(**settings), check, cycle.roster)
        for path, settings in zip(inputs.estimates, params.settings, strict=True)
    )
    study = storage.load(StudyResult, inputs.sources)
    storage.write(
        outputs.findings,
        storage.to_json(replace(study, variables=variables, sample=check, cycle=cycle)),
    )


def settle(params: Any, outputs: Any) -> None:
    """The sheets show real names, so this reads the exports and not the saved, maybe anonymous, ratings."""
    config = Config.model_validate(params.settings)
    settled = settling.settle(HERE, config, write_sheet=False)
    storage.write(outputs.settlement, storage.to_json(settled.settlement))


def report(inputs: Any, params: Any, outputs: Any) -> None:
    variables = ratings_file.load_all(inputs.ratings, inputs.ids)
    scored = list(map(waiting.is_double_coded, variables))
    variables = list(compress(variables, scored))
    settlement = storage.load(Settlement, inputs.settlement[0]) if inputs.settlement else None
    result = storage.load(StudyResult, inputs.findings)
    result = replace(
        result,
        variables=tuple(compress(result.variables, scored)),
        versions=_versions(),
        pooled=pooled(variables, [Analysis(**one) for one in compress(params.analyses, scored)]),
    )
    result = settling.noted(result, settlement)
    views = [
        item_view(facets.compared(ratings), variable.shown.tolerance)
        for ratings, variable in zip(variables, result.variables, strict=True)
    ]
    publication = publish(result, views, ReportSettings(**params.settings), OWN_TEMPLATES)
    save_the_rest = partial(_save, publication, result, outputs)
    if outputs.pdf:
        pdf = typesetter().pdf(publication.for_pdf, OWN_TEMPLATES, meanwhile=save_the_rest)
        storage.write(outputs.pdf[0], pdf)
    else:
        save_the_rest()


def _save(publication: Publication, result: StudyResult, outputs: Any) -> None:
    in_folders = {
        Path(folder, name): content
        for folder, files in (
            (outputs.tables, publication.tables),
            (outputs.figures, publication.figures),
            (outputs.fragments, publication.fragments),
        )
        for name, content in files.items()
    }
    for folder in (outputs.tables, outputs.figures, outputs.fragments):
        Path(folder).mkdir(exist_ok=True)
    for path, content in in_folders.items():
        storage.write(path, content)
    freshness.list_published(in_folders)
    storage.write(outputs.manuscript, publication.manuscript)
    storage.write(outputs.docx, publication.word)
    storage.write(outputs.html, publication.lab_report)
    storage.write(outputs.json, storage.to_json(result, indent=1))


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "snakemake")}
    return {"irrflow": __version__, "python": platform.python_version(), **libraries}
