"""Who has rated what, who was asked to, and who can be given more."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from irrflow.cycle.coding_sheets import Sheet
from irrflow.cycle.item_list import Listed
from irrflow.model.cycle import Assignment, Draw
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.readers.formats.labels import label_key
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.roles.rater_names import current_name, is_among
from irrflow.settings.config import Config
from irrflow.settings.options import option


class Team:
    """``sheets`` are those of the ``draws``. Names are compared as the reader compares them.

    ``n_lost`` drawn items have left the study, and were not replaced.
    """

    def __init__(
        self,
        config: Config,
        items: Mapping[str, Listed],
        draws: Sequence[Draw],
        sheets: Sequence[Sheet],
        n_lost: int = 0,
    ) -> None:
        self.n_lost = n_lost
        self.config, self.items, self.draws = config, items, draws
        self.sheets = [sheet for sheet in sheets if sheet.draw.purpose != "again"]
        self.key = cache(lambda name: label_key(current_name(name, config)))
        left = (*config.sample.left, *(name for draw in draws for name in draw.left))
        self.left = set(map(self.key, left))
        raters = sorted({name for about in items.values() for name in about.coders})
        self.first_coders = [name for name in raters if self.is_coder(name)]
        self.has_first_coder = bool(self.first_coders or (config.files and not raters))

    def is_coder(self, name: str) -> bool:
        reference = self.config.reference
        others = [*self.config.models, *((reference, Path(reference).stem) if reference else ())]
        return not is_among(name, others, self.config)

    def active(self, names: Iterable[str]) -> list[str]:
        distinct = {self.key(name): name for name in names if self.key(name) not in self.left}
        if others := [quoted(name) for name in distinct.values() if not self.is_coder(name)]:
            cause = f"A reference or a model gets no coding sheet: {listed(others)}."
            raise InputError(Problem(cause, f"Name only people with {option('sample.coders')}."))
        return list(distinct.values())

    def second_coders(self, named: Sequence[str], *, need_names: bool = False) -> list[str]:
        """Return those named, or else those of the earlier draws, or else the first coders."""
        earlier: list[str] = []
        for draw in (one for one in self.draws if one.purpose != "again"):
            own = draw.team or [name for one in draw.drawn for name in one.coders]
            earlier = [*own, *(earlier if draw.purpose == "handover" else ())] or earlier
        adjudicator = self.key(self.config.consensus.adjudicator or "")
        firsts = [name for name in self.first_coders if self.key(name) != adjudicator]
        if found := self.active(named) or self.active(earlier):
            return found
        if need_names or len(firsts) > 1:
            return self.active(firsts)
        return ["second coder"] if self.has_first_coder else ["first coder", "second coder"]

    @cached_property
    def _asked(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for sheet in self.sheets:
            for one in sheet.assignments:
                found[one.item].add(self.key(sheet.coder))
        return found

    @cached_property
    def _done(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        spelled = IdSpellings([*self.items, *self._asked], loose=self.config.loose_ids)
        for sheet in self.sheets:
            for item in sheet.done(self.config):
                found[spelled(item)].add(self.key(sheet.coder))
        return found

    def raters_of(
        self, items: Iterable[str], *, among: Sequence[str], done: bool = False
    ) -> set[str]:
        """Return those who rated any of the items or, unless only ``done`` counts, were asked to."""
        on_sheets, keys = self._done if done else self._asked, set()
        for item in items:
            keys |= on_sheets.get(item, set())
            keys.update(map(self.key, self.items[item].coders if item in self.items else ()))
        return {name for name in among if self.key(name) in keys}

    def leaving(self) -> list[str]:
        """Return those who have left since the last handover."""
        recorded = {self.key(name) for draw in self.draws for name in draw.left}
        known = [*self.first_coders, *(sheet.coder for sheet in self.sheets)]
        known += self.config.sample.coders
        new = [name for name in self.config.sample.left if self.key(name) not in recorded]
        if unknown := [quoted(name) for name in new if self.key(name) not in map(self.key, known)]:
            cause = f"No coder is called {listed(unknown)} (found: {listed(sorted(set(known)))})."
            raise InputError(Problem(cause, f"Correct {option('sample.left')}."))
        return new

    def open_items(self, coders: Sequence[str]) -> list[Assignment]:
        keys = set(map(self.key, coders))
        return [
            one
            for sheet in self.sheets
            if self.key(sheet.coder) in keys
            for one in sheet.assignments
            if not self.raters_of([one.item], among=[sheet.coder], done=True)
        ]
