"""What the page calls each setting."""

# A control is called after its key, unless that says too little.
_TITLES = {
    "item": "Item id columns",
    "rater": "Column of raters’ names",
    "rater_from": "One rater for each",
    "variable_from": "One variable for each",
    "occasion_from": "One occasion for each",
    "variables": "Variables",
    "for_variable": "Codebook",
    "files": "Ratings",
    "missing": "Missing codes",
    "blank": "Meaning of a blank",
    "recode": "Labels to correct or merge",
    "where": "Keep only rows",
    "exclude": "Leave out rows",
    "raters": "Only these raters",
    "rater_names": "Raters to rename",
    "duplicates": "Repeated ratings",
    "as_typed": "Take as typed",
    "loose_ids": "Match ids loosely",
    "header": "Header row",
    "value": "Column of ratings",
    "decimal": "Decimal mark",
    "cluster": "Participant column",
    "join": "Lists to join in",
    "slots": "Raters are slots",
    "occasion": "Occasion column",
    "occasion_order": "Order of occasions",
    "keep": "Values that are real",
    "ignore": "Columns to ignore",
    "off_scale": "Answers off the scale",
    "formerly": "Earlier names",
    "onset": "Onset column",
    "offset": "Offset column",
    "code": "Code column",
    "study.training": "How the raters were trained",
    "study.participants": "The participants are called",
    "icc_form": "ICC form",
    "bin": "Time bin",
    "unit": "Unit of text",
    "label": "Name in the report",
    "unordered": "In no order",
    "sample.total": "Items in the whole study",
    "sample.items": "List of items",
    "sample.minimum": "Fewest to double-code",
    "sample.percent": "Percentage to double-code",
    "sample.random": "Chosen at random",
    "sample.by": "Draw whole groups by",
    "certification.measure": "Scored by",
    "certification.mark": "Pass mark",
    "certification.tolerance": "Tolerance against the key",
    "certification.overall": "Overall mark",
    "certification.min_items": "Fewest items in an attempt",
    "certification.variables": "Pass rules of single variables",
    "certification.master": "Who made the key",
    "certification.codebook": "Codebook version",
    "drift.by": "Column of periods",
    "drift.key": "Key for checks over time",
    "drift.order": "Order of periods",
    "sample.coders": "Second coders",
    "sample.per_item": "Second coders for each item",
    "sample.show": "Columns to show on the sheets",
    "sample.left": "Coders who have left",
    "sample.stratify": "Stratify by",
    "sample.within": "Draw within each",
    "consensus.show": "Columns to show when settling",
    "consensus.variables": "Rules of single variables",
    "consensus.primary": "Primary coder",
    "study.raters": "The raters are called",
    "study.items": "The items are called",
    "study.item": "One item is called",
}
# These descriptions speak of a config's keys and spellings, which the page does not show.
NOTES = {
    "level": "What kind of answer it is. This decides the coefficient.",
    "sample.by": "A column such as the video, whose items are then drawn together. By default the "
    "participant column; 'none' draws single items.",
    "sample.minimum": "Items or, where whole groups are drawn, that many groups.",
    "appendices": "The appendices to print.",
}


def title_of(key: str) -> str:
    return _TITLES.get(key) or key.rpartition(".")[2].replace("_", " ").capitalize()


def control_name(key: str, value: str) -> str:
    """Name a setting in a message. A value in capitals, or with alternatives, is no example."""
    is_example = value and not value.isupper() and not set(value) & set("|=")
    return f"“{title_of(key)}”" + (f" set to {value}" if is_example else "")
