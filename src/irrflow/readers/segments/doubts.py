"""Signs in the coded units that the coders are not what they were taken for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Floats, Ratings
from irrflow.model.segments import Segment, Segments
from irrflow.readers.formats.labels import label_key, lookalikes
from irrflow.readers.roles.dependence import chance_of_following, opposes_all
from irrflow.readers.roles.rater_names import is_among
from irrflow.readers.segments.documents import stated_blank
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

FEWEST_FOR_A_VOCABULARY = 3
# A coder who saw a recording does not overlook as many events as this.
TOO_MANY_TO_MISS = 10
BY_CHANCE = 0.01
LARGEST_TEAM_CHECKED = 10


def check_spelling(found: Segments, options: ReadOptions) -> None:
    """A slip in a coder's name makes another coder, who seems to have missed nearly everything."""
    if options.as_typed:
        return
    uses = Counter(segment.rater for segment in found.segments)
    names = {label_key(name): name for name in uses}
    for pair in lookalikes(names):
        odd, usual = sorted((names[key] for key in pair), key=uses.__getitem__)
        if 4 * uses[odd] <= uses[usual]:
            merged = f"{len(uses) - 1} raters"
            raise InputError(
                Problem(
                    f"Rater {quoted(odd)} may be {quoted(usual)}, misspelt.",
                    f"Correct it, merge them with {option('rater_names')}, or set {option('as_typed')}.",
                    choices=(
                        Choice(
                            f"it is {quoted(usual)}", {"rater_names": {odd: usual}}, preview=merged
                        ),
                        Choice(
                            "they are two raters", {"as_typed": True}, preview=f"{len(uses)} raters"
                        ),
                    ),
                )
            )


def without_unbegun(found: Segments, options: ReadOptions) -> Segments:
    """A tool saves an observation that was set up and never coded like one without events."""
    if found.kind != "events" or found.key or not all(one.tool for one in found.accounts):
        return found
    work = Counter((segment.source, segment.rater) for segment in found.segments)
    busy = {rater for _, rater in work}
    eventful = {source for (source, _), events in work.items() if events >= TOO_MANY_TO_MISS}
    empty = sorted(
        (source, rater)
        for source, rater in found.opened - work.keys()
        if source in eventful or (rater not in busy and len(busy) > 1)
    )
    told = stated_blank(options)
    if not empty or (told and told.counts_blanks):
        return found
    names = listed([f"{rater} in {quoted(source, 30)}" for source, rater in empty], 4)
    if told:
        message = f"Left out as not coded, since they hold no event: {names}."
        raters = tuple(sorted({rater for _, rater in empty}))
        finding = Finding("assumption", "suggestive", message, raters=raters, topic="unbegun")
        return replace(found, opened=found.opened - {*empty}, findings=[*found.findings, finding])
    raise InputError(
        Problem(
            f"There is no event from {names}. The coder may have seen none, or not have begun.",
            f"Say which: {option('blank', 'absent|missing')}.",
            choices=(
                Choice("not coded", {"blank": "missing"}, preview=f"{len(empty):,} left out"),
                Choice("watched, and saw none", {"blank": "absent"}, preview="all are compared"),
            ),
        )
    )


def check_independence(variables: Sequence[Ratings], options: ReadOptions) -> None:
    """Ask about a coder who never departs from the others where they agree, as a consensus won't."""
    raters = variables[0].raters
    if not 2 < len(raters) <= LARGEST_TEAM_CHECKED:
        return
    # Where two coders' boundaries and codes both differ, what they settle on may match neither.
    chances = chance_of_following(np.vstack(list(map(_side_by_side, variables))), [opposes_all])
    vouched = [*options.keep_raters, *options.raters, *options.models, options.reference]
    suspects = list(compress(raters, len(raters) * chances < BY_CHANCE))
    if not suspects or any(is_among(name, vouched, options) for name in suspects):
        return
    choices = [
        Choice(
            f"leave out {quoted(name)}",
            {"ignore": [name]},
            preview=f"{len(raters) - 1} raters: {listed([one for one in raters if one != name], 4)}",
        )
        for name in suspects
    ]
    kept = Choice(
        "all coded on their own", {"keep_raters": suspects}, preview=f"{len(raters)} raters"
    )
    raise InputError(
        Problem(
            f"{listed(list(map(quoted, suspects)))} never differs from the others where they agree, "
            "and may be a consensus or a copy.",
            f"Leave it out with {option('ignore')}, or keep it with {option('keep_raters')}.",
            choices=(*choices, kept),
        )
    )


def _side_by_side(ratings: Ratings) -> Floats:
    table = np.full((len(ratings.items), len(ratings.raters)), np.nan)
    table[ratings.item, ratings.rater] = ratings.value
    return table


def different_codes(name: str, segments: list[Segment], options: ReadOptions) -> list[Finding]:
    """Coders who never use the same code have two vocabularies, not two opinions."""
    coding = options.coding(name)
    if options.as_typed or coding.categories or coding.recode:
        return []
    used: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for segment in segments:
        used[segment.rater][segment.code.casefold()] += 1
    busy = [rater for rater, codes in used.items() if codes.total() >= FEWEST_FOR_A_VOCABULARY]
    for first, second in combinations(busy, 2):
        if used[first].keys().isdisjoint(used[second]):
            examples = [listed([quoted(c, 20) for c in used[one]], 3) for one in (first, second)]
            message = (
                f"{first} ({examples[0]}) and {second} ({examples[1]}) share no code, so they "
                f"cannot agree on any. If they mean the same, join them with {option('recode')}."
            )
            return [Finding("assumption", "clear", message, raters=(first, second), topic="codes")]
    return []
