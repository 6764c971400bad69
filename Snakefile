"""Coders' exports -> ratings -> subset -> estimates -> findings -> report."""

from irrflow.model.cycle import FINAL_FILES
from irrflow.workflow import steps
from irrflow.workflow.hooks import end_in_failure, open_study, step, withdraw_outdated

STUDY, HAS_PANGO = open_study(workflow)
PDF = ["results/report.pdf"] if HAS_PANGO else []


rule all:
    input:
        "results/report.html",
        "results/report.docx",
        "results/reliability.json",
        "results/subset/reliability_items.csv",
        PDF,
        FINAL_FILES if STUDY.settles else [],


include: "workflow/rules/ingest.smk"
include: "workflow/rules/subset.smk"
include: "workflow/rules/estimate.smk"
include: "workflow/rules/flag.smk"
include: "workflow/rules/settle.smk"
include: "workflow/rules/report.smk"


onstart:
    withdraw_outdated(workflow)


onerror:
    end_in_failure()
