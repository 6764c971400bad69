"""Coders' exports -> ratings -> subset -> estimates -> findings -> report."""

from irrflow.study import splitting
from irrflow.study.workers import steps, typesetter
from irrflow.study.workflow import (
    end_in_failure,
    end_promptly,
    named,
    open_study,
    step,
    withdraw_outdated,
)

STUDY, HAS_PANGO = open_study(workflow)


rule all:
    input:
        "results/report.html",
        "results/report.docx",
        "results/reliability.json",
        "results/subset/reliability_items.csv",
        ["results/report.pdf"] if HAS_PANGO else [],


include: "workflow/rules/ingest.smk"
include: "workflow/rules/subset.smk"
include: "workflow/rules/estimate.smk"
include: "workflow/rules/flag.smk"
include: "workflow/rules/settle.smk"
include: "workflow/rules/report.smk"


onstart:
    withdraw_outdated(workflow)


onsuccess:
    end_promptly()


onerror:
    end_in_failure()
