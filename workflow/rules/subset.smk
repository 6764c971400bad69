rule subset:
    """Split off the reliability subset, and check that enough items were double-coded."""
    input:
        ratings=rules.ingest.output.ratings,
        items_file=rules.ingest.output.items_file,
    output:
        check="results/work/sample.json",
        chosen="results/subset/reliability_items.csv",
        rest="results/subset/remaining_items.csv",
    params:
        settings=lambda _: STUDY.sampling,
        code=STUDY.code,
    resources:
        mem_mb=1000,
        runtime=10,
    run:
        with step("Checking the subset"):
            listed = steps.listed_items(params.settings) if params.settings["items"] else None
            splitting.subset(input, params.settings, listed, output)
