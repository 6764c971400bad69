"""What was rated, by whom and how often. Readers fill it in, and nothing later infers it again."""

from dataclasses import dataclass, field, replace
from typing import Literal

# A key is the master's ratings, by which coders are certified and watched for drift.
# An adjudicator rates only the items on which the coders differ.
Role = Literal["coder", "reference", "model", "key", "adjudicator"]


@dataclass(frozen=True, slots=True)
class Unit:
    """What spans or events were cut into, and what the larger whole is called."""

    name: Literal["bin", "character", "sentence", "paragraph", "document"]
    source: Literal["recording", "document"]
    bin: float | None = None


@dataclass(frozen=True, slots=True)
class Design:
    """``roles`` holds, by name, the raters who are not coders.

    ``participant`` is the column of the participants or recordings that hold the items.
    ``occasions`` are in time order, and empty where each rater rated an item once.
    With ``has_slots``, the raters are columns that changing people filled or, where the ratings
    ``are_counted``, people of whom nothing is known.
    """

    roles: dict[str, Role] = field(default_factory=dict)
    participant: str | None = None
    occasions: tuple[str, ...] = ()
    has_slots: bool = False
    are_counted: bool = False
    occasions_are_dates: bool = False

    def without_key(self) -> "Design":
        """A key is no rater of the study, so results do not name it."""
        return replace(self, roles={name: one for name, one in self.roles.items() if one != "key"})

    def role(self, rater: str) -> Role:
        return self.roles.get(rater, "coder")

    def named(self, role: Role) -> set[str]:
        """Return the raters in a role other than coder."""
        return {name for name, own in self.roles.items() if own == role}
