rule flag:
    """Judge each variable against its standard, and flag what needs attention."""
    input:
        estimates=expand(rules.estimate.output.estimates, variable=STUDY.names),
        check=rules.subset.output.check,
        sources=rules.ingest.output.sources,
        names=rules.ingest.output.names,
    output:
        findings="results/work/findings.json",
    params:
        settings=lambda _: list(STUDY.criteria.values()),
        roster=lambda _: STUDY.roster,
        code=STUDY.code,
    log:
        "results/logs/flag.log",
    resources:
        mem_mb=1000,
        runtime=10,
    run:
        with step("Flagging what needs attention", log):
            steps.flag(input, params, output)
