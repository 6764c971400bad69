"""What a file's name says it is. Listing a study's files needs this, and none of the readers."""

LABELLED = (".sav", ".zsav", ".dta")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".ods")
RECORDS = (".json", ".jsonl", ".ndjson", ".ris")
# An xls file is known by its first bytes, since many programs give that name to delimited text.
_OTHER_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xls")
# The tools' own files, which hold timed events or spans of text.
PROJECTS = {
    ".boris": "BORIS",
    ".boris.gz": "BORIS",
    ".ann": "brat",
    ".opf": "Datavyu",
    ".eaf": "ELAN",
    ".textgrid": "Praat",
    ".qdpx": "REFI-QDA",
    ".qde": "REFI-QDA",
}
SUFFIXES = (*_OTHER_TABLES, *WORKBOOKS, *LABELLED, *RECORDS, *PROJECTS)


def is_export(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def maker_of(name: str) -> str | None:
    """Name the tool whose own file this is, if it is one."""
    return next((tool for suffix, tool in PROJECTS.items() if name.lower().endswith(suffix)), None)
