RESULTS = dict(
    findings=expand(rules.flag.output.findings, variable=STUDY.names),
    ratings=rules.ingest.output.ratings,
    items_file=rules.ingest.output.items_file,
    sources=rules.ingest.output.sources,
    names=rules.ingest.output.names,
    check=rules.subset.output.check,
    settlement=[rules.settle.output.settlement] if STUDY.decisions else [],
)
PRESENTATION = dict(
    settings=lambda _: STUDY.reporting,
    roster=lambda _: STUDY.roster,
    templates=STUDY.templates,
    code=STUDY.code,
)


rule manuscript:
    """Write the manuscript for print. It comes first, as typesetting takes longest."""
    input:
        **RESULTS,
    output:
        html="results/work/manuscript.html",
    params:
        **PRESENTATION,
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step("Writing the manuscript"):
            steps.manuscript(named(input), params.settings, params.roster, str(output.html))


rule report_pdf:
    """Typeset the manuscript. This rule alone needs Pango."""
    input:
        manuscript=rules.manuscript.output.html,
    output:
        pdf="results/report.pdf",
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        with step("Typesetting the PDF"):
            typesetter.report_pdf(str(input.manuscript), str(output.pdf))


rule report:
    """Meanwhile, write the same document for Word, and the lab's report with its tables."""
    input:
        **RESULTS,
        manuscript=rules.manuscript.output.html,
    output:
        html="results/report.html",
        docx="results/report.docx",
        json="results/reliability.json",
        tables=directory("results/tables"),
        figures=directory("results/figures"),
        fragments=directory("results/fragments"),
    params:
        **PRESENTATION,
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step("Writing the report"):
            steps.report(named(input), params.settings, params.roster, named(output))
