"""How the command line spells a setting."""

_IRREGULAR = {
    "categories": "category",
    "rater_columns": "rater-column",
    "item_columns": "item-column",
    "variables": "variable",
    "sheets": "sheet",
    "raters": "only-rater",
    "rater_names": "rater-name",
}


def flag(key: str) -> str:
    return "--" + _IRREGULAR.get(key, key.replace("_", "-"))
