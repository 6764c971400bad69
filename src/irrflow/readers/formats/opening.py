"""Opening a file, and telling by its name and first bytes which format it has."""

import hashlib
from pathlib import Path

from irrflow.readers.formats import limits
from irrflow.readers.formats.labelled import read_labelled
from irrflow.readers.formats.records import Records, lists_within, read_records
from irrflow.readers.formats.table import Grid, Origin, Table, chosen_sheets
from irrflow.readers.formats.text import read_delimited, with_encoding
from irrflow.readers.suffixes import LABELLED, RECORDS, WORKBOOKS
from irrflow.settings.reading import ReadOptions

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_AS_TABLE = "Export the table of ratings from it as CSV or xlsx."
# What a file is, its suffixes and first bytes, and how to get the ratings out of it.
_NOT_READ: tuple[tuple[str, str, tuple[bytes, ...], str], ...] = (
    (
        "an R data file",
        ".rdata .rda .rds",
        (b"RDX2\n", b"RDX3\n"),
        'In R, export the table with write.csv(ratings, "ratings.csv", row.names = FALSE).',
    ),
    ("a SAS data file", ".sas7bdat .xpt", (), "In SAS, export it with PROC EXPORT, DBMS=CSV."),
    ("a MATLAB file", ".mat", (b"MATLAB 5", b"MATLAB 7"), "Export it with writetable, as CSV."),
    (
        "a data frame in a binary format",
        ".parquet .feather .arrow .pkl .pickle .h5 .hdf5 .npy .npz .fst",
        (b"PAR1\x15", b"ARROW1\0", b"\x89HDF"),
        'Export it as CSV, in pandas with to_csv("ratings.csv", index=False).',
    ),
    ("a jamovi, JASP, JMP or Minitab file", ".omv .jasp .jmp .mtw .mpx", (), _AS_TABLE),
    ("an SPSS output or portable file", ".spv .por", (), "In SPSS, save the data as .sav."),
    ("an Apple Numbers file", ".numbers", (), "In Numbers, choose File, Export To, Excel."),
    ("a database", ".sqlite .mdb .accdb", (b"SQLite format 3",), _AS_TABLE),
    (
        "a document",
        ".pdf .doc .docx .odt .rtf .pages",
        (b"%PDF-", b"{\\rtf"),
        "Copy its table of ratings into a spreadsheet, and save that as xlsx.",
    ),
    (
        "a compressed archive",
        ".zip .7z .rar .tar .tgz .bz2 .xz",
        (b"\x1f\x8b",),
        "Unpack it, and name the files in it.",
    ),
)


def contents(origin: Origin, data: bytes, options: ReadOptions) -> list[Grid | Table | Records]:
    """Return a grid for each sheet or, where the format names its own fields, a table or records."""
    suffix = origin.path.suffix.lower()
    if suffix in LABELLED:
        return [read_labelled(origin, data)]
    _check_is_read(origin, data)
    if data.startswith((_ZIP, _OLE)) or suffix in WORKBOOKS:
        from irrflow.readers.formats.workbook import read_workbook

        return [*read_workbook(origin, data, options.sheets)]
    origin, text = with_encoding(origin, data, options.encoding)
    if suffix not in RECORDS:
        return [read_delimited(origin, text)]
    records = read_records(origin, text)
    lists = lists_within(records)
    names = chosen_sheets(origin, list(lists), options.sheets) if lists else []
    return [lists[name] for name in names] or [records]


def _check_is_read(origin: Origin, data: bytes) -> None:
    for what, suffixes, starts, export in _NOT_READ:
        if origin.path.suffix.lower() in suffixes.split() or data.startswith(starts):
            raise origin.error(f"This is {what}, which irrflow does not read.", export)


def opened(path: Path, file: str, *, may_be_empty: bool = False) -> tuple[Origin, bytes]:
    data = read_bytes(Origin(path, file))
    if not may_be_empty and (not data or data.isspace()):
        mend = "Export it again, and check that it holds ratings."
        raise Origin(path, file).error("The file is empty.", mend)
    return Origin(path, file, hashlib.sha256(data).hexdigest()), data


def read_bytes(origin: Origin) -> bytes:
    try:
        if origin.path.stat().st_size > limits.FILE_BYTES:
            raise limits.exceeded(
                origin.file, f"{limits.FILE_BYTES // limits.MEGABYTE} MB for one file"
            )
        with origin.path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES if not origin.path.is_file() else -1)
    except OSError as error:
        mend = "Check the file's name and place, and that no other program has it locked."
        raise origin.error(f"The file cannot be opened: {error.strerror}.", mend) from None
    return data
