RATINGS = "results/work/ratings/{variable}.npz"


rule ingest:
    """Read the coders' exports and sheets, and check them against the codebook."""
    output:
        ratings=expand(RATINGS, variable=STUDY.names),
        items_file="results/work/items.json",
        names="results/work/raters.json",
        sources="results/work/sources.json",
    params:
        # The exports enter by content, as an edited file can carry an older time stamp.
        # Settings pass through functions, or Snakemake would take their braces for wildcards.
        settings=lambda _: STUDY.ingest,
        code=STUDY.code,
    resources:
        mem_mb=4000,
        runtime=10,
    run:
        with step("Reading the exports"):
            steps.ingest(params.settings, named(output))
