rule estimate:
    """Estimate one variable's reliability, and its course over time."""
    input:
        ratings=RATINGS,
        items_file=rules.ingest.output.items_file,
    output:
        estimates="results/work/estimates/{variable}.json",
    params:
        settings=lambda wildcards: STUDY.analysis[wildcards.variable],
        n_watched=STUDY.n_watched,
        code=STUDY.code,
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step(f"Estimating {STUDY.names[wildcards.variable]}"):
            steps.estimate(named(input), params.settings, params.n_watched, str(output.estimates))
