"""The settings that say where in the files the ratings are."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from irrflow.settings.codebook import Coding, VariableOptions, laid_over
from irrflow.settings.design import DesignOptions
from irrflow.settings.fields import Group, Settings, Texts, Word, setting
from irrflow.settings.segments import SegmentOptions

# Several columns that name the rater are read as one, which is called as in "model + prompt".
AND = " + "


def _joined(value: object) -> object:
    return (AND.join(map(str, value)) or None) if isinstance(value, list | tuple) else value


class LayoutOptions(Settings):
    item: Texts = setting(
        "The columns that identify an item, or 'row' for its position.", [], Group.COMMON, "COL"
    )
    rater: Annotated[str | None, BeforeValidator(_joined, str | list[str] | None)] = setting(
        "The column that names the rater, or several, such as model and prompt.",
        None,
        Group.COMMON,
        "COL",
    )
    rater_from: Word[Literal["file", "sheet", "folder", "row"]] | None = setting(
        "Each file, sheet, folder or row is one rater.", None, Group.COMMON, "PLACE"
    )
    variables: dict[str, VariableOptions] = setting(
        "The variables to read, by name.", {}, Group.COMMON, "COL", flag="--variable"
    )
    for_variable: dict[str, VariableOptions] = setting(
        "How to read one variable, without changing the choice of variables.",
        {},
        Group.CODEBOOK,
        "VAR.KEY=VALUE",
        flag="--for",
    )
    variable_from: Word[Literal["file", "sheet", "folder"]] | None = setting(
        "Each file, sheet or folder is one variable.", None, Group.LAYOUT
    )
    occasion_from: Word[Literal["file", "sheet", "folder"]] | None = setting(
        "Each file, sheet or folder is one occasion.", None, Group.LAYOUT
    )
    variable_column: str | None = setting(
        "The column that names each row's variable.", None, Group.LAYOUT, "COL"
    )
    value: str | None = setting(
        "The column with the rating, where variables are not columns.", None, Group.LAYOUT, "COL"
    )
    header_pattern: str | None = setting(
        "How headers are built, such as '{variable}_{rater}'.", None, Group.LAYOUT, "PATTERN"
    )
    name_pattern: str | None = setting(
        "How file or sheet names are built, such as '{rater}_*'.", None, Group.LAYOUT, "PATTERN"
    )
    column_pairs: bool = setting(
        "Each pair of adjacent columns is one variable (ReCal).", False, Group.LAYOUT
    )
    batches: bool = setting(
        "The files or sheets hold different items of the same raters.", False, Group.LAYOUT
    )
    name_columns: Texts = setting(
        "The columns that say who gave the ratings beside them, as rater_1 does for score_1.",
        [],
        Group.LAYOUT,
        "COL",
        flag="--name-column",
    )
    count_columns: Texts = setting(
        "The columns of a table that counts, for each category, the raters who chose it.",
        [],
        Group.LAYOUT,
        "COL",
        flag="--count-column",
    )
    bare_rater: str | None = setting(
        "The rater of the columns whose header names only a variable.", None, Group.LAYOUT, "NAME"
    )
    slots: bool = setting(
        "The raters' columns are places, such as first and second, filled by changing people.",
        False,
        Group.DESIGN,
    )
    ignore: Texts = setting("Columns, variables or raters to leave out.", [], Group.ROWS, "NAME")
    keep_raters: Texts = setting(
        "Raters who count, though they look copied, hidden or derived.",
        [],
        Group.ROWS,
        "NAME",
        flag="--keep-rater",
    )
    sheets: Texts = setting(
        "The sheets to read, or the lists of a JSON file.", [], Group.LAYOUT, "NAME", flag="--sheet"
    )
    header: int | None = setting(
        "The row number of the header; 0 if there is none.", None, Group.LAYOUT, "ROW", ge=0
    )
    tool: Word[str] | None = setting(
        "'none' reads a recognised tool's export as a plain table.", None, Group.LAYOUT, "none"
    )
    as_typed: bool = setting(
        "Ids, names and labels that look alike are really different.", False, Group.ROWS
    )
    decimal: Word[Literal["point", "comma"]] | None = setting(
        "The decimal mark, where 1,234 is unclear.", None, Group.ROWS
    )
    encoding: str | None = setting(
        "The code page of text that is not Unicode or Western, such as cp1251.",
        None,
        Group.ROWS,
        "NAME",
    )


class ReadOptions(SegmentOptions, DesignOptions, Coding, LayoutOptions):
    """All that the readers need."""

    @property
    def codings(self) -> tuple[Coding, ...]:
        """The settings for all variables, then each variable's own."""
        return (self, *self.variables.values(), *self.for_variable.values())

    def own(self, variable: str) -> VariableOptions:
        """Return what was set for this variable alone."""
        own = self.variables.get(variable) or VariableOptions()
        for name, more in self.for_variable.items():
            if name.casefold() in (variable.casefold(), variable.casefold().partition(": ")[0]):
                own = own.extended(more.model_dump(exclude_defaults=True))
        return own

    def coding(self, variable: str) -> VariableOptions:
        """Return a variable's settings: its own, laid over those for all variables."""
        return laid_over(self.own(variable), self)
