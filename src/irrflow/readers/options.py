"""The reading options. Each is a config key and a command-line option."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from irrflow.model.flags import flag
from irrflow.model.results import Level

T = TypeVar("T")


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Texts = Annotated[list[str], BeforeValidator(_as_list)]
Word = Annotated[T, BeforeValidator(_as_word)]


def setting(description: str, default: object = None, **limits: Any) -> Any:
    return Field(default=default, description=description, **limits)


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,
        allow_inf_nan=False,
    )


class Coding(Settings):
    """What can be set for all variables at once, or for one."""

    level: Word[Level] | None = setting(
        "nominal, ordinal, interval, ratio, or multi for several codes."
    )
    categories: Texts = setting("The codebook's labels, in scale order.", [])
    range: tuple[float, float] | None = setting("The lowest and highest possible score.")
    missing: Texts = setting("Texts that mean no rating, such as 99.", [])
    blank: str | None = setting("The label of an empty cell among x marks, or 'missing'.")
    recode: dict[str, str] = setting("Labels to replace or merge; * stands for any text.", {})
    where: dict[str, Texts] = setting("Keep only rows with these values in these columns.", {})
    exclude: dict[str, Texts] = setting("Leave out rows with these values in these columns.", {})
    separator: str | None = setting("What separates several codes in one cell, if not ; or |.")
    rater_columns: Texts = setting("The columns of a table with one column per rater.", [])
    item_columns: Texts = setting("The columns of a table with one column per item.", [])

    @property
    def counts_blanks(self) -> bool:
        return bool(self.blank) and _as_word(self.blank) != "missing"


class VariableReading(Coding):
    unordered: bool = setting("The categories are in no order, so they cannot be a scale.", False)
    column: str | None = setting("The variable's column, if that is not its name.")
    code_columns: Texts = setting(
        "The slot or checkbox columns of a variable with several codes.", []
    )


class Reading(Coding):
    item: Texts = setting("The columns that identify an item, or 'row' for its position.", [])
    rater: str | None = setting("The column that names the rater.")
    rater_from: Word[Literal["file", "sheet", "folder", "row"]] | None = setting(
        "Each file, sheet, folder or row is one rater."
    )
    variables: dict[str, VariableReading] = setting("The variables to read, by name.", {})
    variable_from: Word[Literal["file", "sheet"]] | None = setting(
        "Each file or sheet is one variable."
    )
    variable_column: str | None = setting("The column that names each row's variable.")
    value: str | None = setting("The column with the rating, where variables are not columns.")
    header_pattern: str | None = setting("How headers are built, such as '{variable}_{rater}'.")
    name_pattern: str | None = setting("How file or sheet names are built, such as '{rater}_*'.")
    column_pairs: bool = setting("Each pair of adjacent columns is one variable (ReCal).", False)
    batches: bool = setting("The files or sheets hold different items of the same raters.", False)
    sheets: Texts = setting("The sheets to read.", [])
    header: int | None = setting("The row number of the header; 0 if there is none.", ge=0)
    raters: Texts = setting("Read only these raters.", [])
    rater_names: dict[str, str] = setting("Raters to rename or merge.", {})
    duplicates: Word[Literal["first", "last"]] | None = setting(
        "Which of two repeated ratings counts."
    )
    loose_ids: bool = setting("Match item ids such as P01 and p1.", False)
    as_typed: bool = setting("Ids, names and labels that look alike are really different.", False)
    decimal: Word[Literal["point", "comma"]] | None = setting(
        "The decimal mark, where 1,234 is unclear."
    )
    encoding: str | None = setting("The code page of text that is not Unicode or Western.")
    cluster: str | None = setting(
        "The column of the participant or transcript that items belong to."
    )
    group_by: str | None = setting("The column (site, wave, round) to give separate results for.")
    bin: float | None = setting("The width of a time bin for events, in seconds.", ge=1e-6)
    unit: Word[Literal["document", "paragraph", "sentence", "character"]] | None = setting(
        "The unit on which text spans are compared."
    )
    onset: str | None = setting("The column of an event's start.")
    offset: str | None = setting("The column of an event's end.")
    code: str | None = setting("The column of an event's code.")
    time_unit: Word[Literal["seconds", "milliseconds"]] | None = setting(
        "The unit of times that are plain numbers."
    )
    raters_in_tiers: bool = setting("Each ELAN tier or Datavyu column is one rater.", False)
    tool: Word[str] | None = setting("'none' reads a recognised tool's export as a plain table.")

    def updated(self, **changes: Any) -> "Reading":
        return self.model_copy(update=changes)

    @property
    def codings(self) -> tuple[Coding, ...]:
        """The settings for all variables, then each variable's own."""
        return (self, *self.variables.values())

    def coding(self, variable: str) -> VariableReading:
        """Return a variable's settings: its own, laid over those for all variables."""
        own = self.variables.get(variable, VariableReading())
        merged = {key: getattr(own, key) or getattr(self, key) for key in Coding.model_fields}
        merged |= {
            key: getattr(self, key) | getattr(own, key) for key in ("recode", "where", "exclude")
        }
        if own.level in ("interval", "ratio"):
            merged["categories"] = own.categories
        merged["missing"] = self.missing + own.missing
        # Listing the empty text as a category, or as a missing code, says what a blank means.
        if "" in merged["categories"]:
            merged["blank"] = merged["blank"] or "absent"
            merged["categories"] = [label or merged["blank"] for label in merged["categories"]]
        elif "" in map(str.strip, merged["missing"]):
            merged["blank"] = merged["blank"] or "missing"
        return own.model_copy(update=merged)


def option(key: str, value: str = "") -> str:
    """Name an option both ways, because a message may answer a command or a config."""
    return f"{flag(key)} {value}".rstrip() + f" (config: {key})"
