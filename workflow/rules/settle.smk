rule settle:
    """Join the ratings and the consensus decisions into the final data set."""
    output:
        final="results/final_data.csv",
        settlement="results/work/settlement.json",
    params:
        settings=lambda _: STUDY.ingest,
        tolerances=lambda _: STUDY.tolerances,
        decisions=STUDY.decisions,
        code=STUDY.code,
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step("Reading the decisions"):
            steps.settle(params.settings, params.tolerances, named(output))
