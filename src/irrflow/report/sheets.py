"""Workbooks for people to fill in."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from irrflow.model.cycle import RECORD_FORMAT
from irrflow.report.text import printable

DATA_SHEET = "Ratings"
# Excel calls a sheet damaged beyond some 60,000 rules, so scattered cells share theirs.
AREAS_PER_RULE = 500


@dataclass(frozen=True, slots=True)
class Allowed:
    """What may be typed into some rows of one column: a category, or a score in a range."""

    column: int
    rows: Sequence[int]
    categories: Sequence[str] = ()
    range: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Greyed:
    """A column that is greyed in the rows where the column ``gate`` has none of the ``answers``."""

    column: int
    gate: int
    answers: Sequence[str]


def as_workbook(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    allowed: Sequence[Allowed],
    instructions: Sequence[str],
    greyed: Sequence[Greyed] = (),
) -> bytes:
    """Every cell is written as text, so that neither ``=1+1`` nor ``007`` changes."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet, notes, lists = (
            book.add_worksheet(name) for name in (DATA_SHEET, "Instructions", "Codebook")
        )
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E8EEF6"})
        scores = {rule.column for rule in allowed if not rule.categories}
        for column, name in enumerate(header):
            longest = max(len(name), *(len(row[column]) for row in rows if column < len(row)), 14)
            sheet.set_column(
                column, column, min(longest + 2, 60), None if column in scores else text
            )
            sheet.write_string(0, column, printable(name), heading)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, printable(cell), text)
        sheet.freeze_panes(1, 1)
        choices = list(dict.fromkeys(tuple(rule.categories) for rule in allowed))
        for column, labels in enumerate(choices):
            for number, label in enumerate(labels):
                lists.write_string(number, column, printable(label))
        grey = book.add_format({"bg_color": "#D9D9D9"})
        for one in greyed:
            when = {"type": "formula", "criteria": _does_not_apply(one), "format": grey}
            sheet.conditional_format(1, one.column, len(rows), one.column, when)
        for rule in allowed:
            test, areas = _validation(rule, choices.index(tuple(rule.categories))), _areas(rule)
            for start in range(0, len(areas), AREAS_PER_RULE):
                own = areas[start : start + AREAS_PER_RULE]
                sheet.data_validation(own[0], test | {"multi_range": " ".join(own)})
        for number, line in enumerate((*instructions, f"irrflow sheet, format {RECORD_FORMAT}")):
            notes.write_string(number, 0, printable(line))
    return buffer.getvalue()


def _areas(rule: Allowed) -> list[str]:
    """Return each run of adjacent rows as a spreadsheet names it, below the header."""
    from xlsxwriter.utility import xl_col_to_name

    column, rows = xl_col_to_name(rule.column), set(rule.rows)
    firsts = (row + 2 for row in rule.rows if row - 1 not in rows)
    lasts = (row + 2 for row in rule.rows if row + 1 not in rows)
    return [
        f"{column}{first}" if first == last else f"{column}{first}:{column}{last}"
        for first, last in zip(firsts, lasts, strict=True)
    ]


def _does_not_apply(rule: Greyed) -> str:
    from xlsxwriter.utility import xl_col_to_name

    texts = (printable(answer)[:120].replace('"', '""') for answer in ("", *rule.answers))
    tests = (f'${xl_col_to_name(rule.gate)}2&""<>"{text}"' for text in texts)
    return f"=AND({','.join(tests)})"


def _validation(rule: Allowed, list_column: int) -> dict[str, object]:
    from xlsxwriter.utility import xl_range_abs

    if rule.categories:
        return {
            "validate": "list",
            "source": "=Codebook!"
            + xl_range_abs(0, list_column, len(rule.categories) - 1, list_column),
        }
    low, high = rule.range or (-1e15, 1e15)
    return {"validate": "decimal", "criteria": "between", "minimum": low, "maximum": high}
