"""The settings that say who the raters are, and what holds the items."""

from typing import Literal

from irrflow.settings.fields import Group, Settings, Texts, Word, setting


class DesignOptions(Settings):
    raters: Texts = setting("Read only these raters.", [], Group.ROWS, "NAME", flag="--only-rater")
    rater_names: dict[str, str] = setting(
        "Raters to rename or merge.", {}, Group.ROWS, "OLD=NEW", flag="--rater-name"
    )
    duplicates: Word[Literal["first", "last"]] | None = setting(
        "Which of two repeated ratings counts.", None, Group.ROWS
    )
    loose_ids: bool = setting("Match item ids such as P01 and p1.", False, Group.ROWS)
    cluster: str | None = setting(
        "The column of the participant or transcript that items belong to.",
        None,
        Group.DESIGN,
        "COL",
    )
    occasion: str | None = setting(
        "The column of the session or trial, where a rater rated an item more than once.",
        None,
        Group.DESIGN,
        "COL",
    )
    occasion_order: Texts = setting(
        "The occasions, earliest first, where their names do not say.", [], Group.DESIGN, "NAME"
    )
    date_order: Word[Literal["day-first", "month-first"]] | None = setting(
        "How to read occasions that are dates such as 03/04/2027.", None, Group.DESIGN
    )
    reference: str | None = setting(
        "The rater, column or file that is the standard.", None, Group.DESIGN, "NAME"
    )
    models: Texts = setting(
        "The raters that are automatic; * stands for any text.",
        [],
        Group.DESIGN,
        "NAME",
        flag="--model",
    )
    group_by: str | None = setting(
        "The column (site, wave, round) to give separate results for.", None, Group.DESIGN, "COL"
    )
    period: str | None = setting("The column of dates or rounds. It is set from drift.by.")
    may_wait: bool = setting(
        "A variable that no item has twice yet does not stop the others. It is set in a study.",
        False,
    )
    join: Texts = setting(
        "Lists of items or participants, whose columns can then group, cluster or filter.",
        [],
        Group.DESIGN,
        "FILE",
        is_path=True,
    )
