"""Today's codebook, applied to what was typed under an earlier one."""

from typing import TYPE_CHECKING

from irrflow.readers.formats.labels import fold, tidy, wildcard
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config

if TYPE_CHECKING:
    from irrflow.readers.formats.table import Table


def names_of(variable: str, config: Config) -> list[str]:
    own = config.variables.get(variable)
    return [variable, *filter(None, [own.column, *own.formerly] if own else ())]


def column_of(variable: str, config: Config, table: "Table") -> str | None:
    """Return the name under which a sheet has this variable."""
    others = {fold(name) for name in config.variables} - {fold(variable)}
    names = (name for name in names_of(variable, config) if fold(name) not in others)
    return next((name for name in names if name in table), None)


def variable_called(name: str, config: Config) -> str | None:
    """Return the variable that has this name now or, failing that, had it."""
    if name in config.variables:
        return name
    had = {fold(old): new for new in config.variables for old in names_of(new, config)}
    return (had | {fold(new): new for new in config.variables}).get(fold(name))


def recoded(text: str, coding: VariableOptions) -> str:
    text = tidy(text)
    return next((tidy(new) for old, new in coding.recode.items() if wildcard(old)(text)), text)
