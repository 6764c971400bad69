"""Everything that the report can hold, in its order."""

from irrflow.report import units
from irrflow.report.differences import DIFFERENCES
from irrflow.report.measures import MEASURES
from irrflow.report.models import MODELS
from irrflow.report.occasions import OCCASIONS
from irrflow.report.reference import REFERENCE
from irrflow.report.tables import categories, coefficients, cycle, raters, record, summary
from irrflow.report.topic import TableSpec, Topic

BETWEEN_RATERS = Topic(
    tables=(
        TableSpec(summary.summary, "main"),
        TableSpec(summary.groups, "groups"),
        TableSpec(categories.categories, "categories", names_people=True),
        TableSpec(categories.cut_points, "categories", names_people=True),
        TableSpec(categories.contingency, "contingency", names_people=True),
        TableSpec(categories.chance, "contingency"),
        TableSpec(categories.confusions, "contingency"),
        TableSpec(raters.code_use, "contingency", names_people=True),
        TableSpec(raters.code_bias, "raters", names_people=True),
        TableSpec(raters.scores, "raters", names_people=True),
        TableSpec(raters.pairs, "raters", names_people=True, fits=raters.has_few_pairs),
        TableSpec(units.matched_events, "events", names_people=True),
        TableSpec(units.matched_spans, "events", names_people=True),
        TableSpec(units.totals, "events"),
        TableSpec(coefficients.intervals, "intervals"),
        TableSpec(coefficients.anova, "anova"),
        TableSpec(coefficients.iccs, "anova"),
        TableSpec(coefficients.others, "coefficients"),
    )
)
RECORD = Topic(
    tables=(
        TableSpec(cycle.roster, "certification", names_people=True),
        TableSpec(cycle.trend, "lab"),
        TableSpec(record.grras, "grras", names_people=True),
        TableSpec(record.inputs, "provenance", names_people=True),
        TableSpec(record.cleaning, "provenance"),
        TableSpec(record.software, "provenance", names_people=True),
    )
)
TOPICS = (BETWEEN_RATERS, OCCASIONS, MEASURES, DIFFERENCES, REFERENCE, MODELS, RECORD)
