"""The GRRAS checklist and the provenance of the numbers."""

from collections import Counter
from collections.abc import Iterator

from irrflow.model.results import VariableResult
from irrflow.report.context import ReportContext
from irrflow.report.cycle import how_chosen
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import capital
from irrflow.report.tables.parts import Row, sections, table


def grras(context: ReportContext) -> PrintedTable:
    """Only the lab's copy addresses the author."""
    say, settings, sample = context.say, context.settings, context.study.sample
    places = {
        "title": None,
        "instrument": settings.instrument and "method",
        "subjects": None,
        "raters": None,
        "rationale": None,
        "size": settings.rule_is_set and bool(sample and sample.n_total) and "method",
        "sampling": (how_chosen(context) or context.is_all_double_coded) and "method",
        "process": settings.blind_to and "method",
        "independence": settings.independent and "method",
        "analysis": "method",
        "numbers": "table",
        "characteristics": settings.training and "training",
        "estimates": "table",
        "relevance": None,
        "details": len(settings.appendices) > 1 and "appendices",
    }
    gap = "to_supply" if context.is_for_lab else "absent"
    rows = [
        [f"{number}. " + say(f"grras_item.{item}"), say(f"grras.{place or gap}")]
        for number, (item, place) in enumerate(places.items(), 1)
    ]
    return table(context, "grras", ["Item", "Location"], [Section(None, rows)], (0, 1))


def inputs(context: ReportContext) -> PrintedTable:
    """The manuscript numbers the files, since their names often name a coder."""
    sources = context.study.sources
    files = {
        key: number
        for number, key in enumerate(dict.fromkeys((one.file, one.sha256) for one in sources), 1)
    }
    sheets: Counter[int] = Counter()
    rows = []
    for source in sources:
        number = files[source.file, source.sha256]
        sheets[number] += 1
        name, sheet = (
            (f"File {number}", sheets[number]) if context.anonymous else (source.file, source.sheet)
        )
        left_out = "; ".join(f"{one.count:,} {one.text}" for one in source.left_out) or "0"
        rows.append(
            [
                name + (f", sheet {sheet}" if source.sheet else ""),
                source.sha256[:16],
                f"{source.rows:,}",
                f"{source.used:,}",
                left_out,
            ]
        )
    header = ["Input", "SHA-256", "Rows", "Used", "Left out"]
    return table(context, "inputs", header, [Section(None, rows)], (0, 4))


def cleaning(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        yield from ([capital(one.text), f"{one.count:,}"] for one in result.notes)
        if result.n_single:
            yield ["Left out as the only rating of its item", f"{result.n_single:,}"]

    return table(context, "cleaning", ["Step", "Ratings"], sections(context, rows))


def software(context: ReportContext) -> PrintedTable:
    study = context.study
    names = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "snakemake": "Snakemake"}
    rows = [[names.get(name, name), version] for name, version in study.versions.items()]
    sample = study.sample
    seeds: tuple[int, ...] = ()
    if sample and (sample.draw or (sample.items_to_add and context.is_for_lab)):
        seeds = sample.draw.seeds if sample.draw else (sample.seed,)
    rows += [["Sampling seed", ", ".join(map(str, dict.fromkeys(seeds)))]] if seeds else []
    return table(
        context, "software", ["Component", "Value"], [Section(None, rows)], seed=bool(seeds)
    )
