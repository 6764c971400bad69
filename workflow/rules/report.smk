rule report:
    """Build the manuscript once, and write it as PDF and for Word, with the lab's report."""
    input:
        findings=rules.flag.output.findings,
        ratings=rules.ingest.output.ratings,
        ids=rules.ingest.output.ids,
        settlement=[rules.settle.output.settlement] if STUDY.settles else [],
    output:
        html="results/report.html",
        manuscript="results/manuscript.html",
        pdf=PDF,
        docx="results/report.docx",
        json="results/reliability.json",
        tables=directory("results/tables"),
        figures=directory("results/figures"),
        fragments=directory("results/fragments"),
    params:
        settings=lambda _: STUDY.reporting,
        analyses=lambda _: list(STUDY.analysis.values()),
        templates=STUDY.templates,
        code=STUDY.code,
    log:
        "results/logs/report.log",
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step("Writing the report", log):
            steps.report(input, params, output)
