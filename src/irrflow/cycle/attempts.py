"""A study's record of attempts: keeping each, what a retake counts for, and the roster."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from irrflow.assess import certify
from irrflow.assess.roster import standing
from irrflow.cycle import records
from irrflow.cycle.certification import Scored
from irrflow.cycle.codebook import recoded
from irrflow.cycle.roster import on_record, terms
from irrflow.cycle.training import ALIKE, likeness
from irrflow.model.cycle import RECORD_FORMAT, Attempt, Scorecard, Standing
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.model.ratings import Bools, Ratings
from irrflow.notation.numbers import counted
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.report import certification as pages
from irrflow.report.filenames import personal_names
from irrflow.report.pdf import as_pdf, has_pango
from irrflow.settings.config import Config

PAGES = Path("certification")


@dataclass(frozen=True)
class Kept:
    """``attempt`` is None for a retake that does not count. ``n_shown`` items were not scored."""

    card: Scorecard
    attempt: Attempt | None
    standing: Standing
    is_new: bool
    n_shown: int
    pages: list[Path]


def keep(study: Path, scored: Scored, cards: Sequence[Scorecard], config: Config) -> list[Kept]:
    if blank := [card.coder for card in cards if not any(one.n_items for one in card.variables)]:
        cause = f"{listed(list(map(quoted, blank)))} answered none of the key's items, so nothing was recorded."
        raise InputError(Problem(cause, "Check that this is the filled-in file, or leave it out."))
    with records.locked(study):
        recorded = on_record(study, config)
        return [_keep(study, scored, card, recorded, config) for card in cards]


def _keep(
    study: Path, scored: Scored, card: Scorecard, recorded: Sequence[Attempt], config: Config
) -> Kept:
    """The same ratings scored again are the attempt already on record."""
    own = [one for one in recorded if one.scorecard.coder.casefold() == card.coder.casefold()]
    same = [at for at, one in enumerate(own) if card.fingerprints <= one.scorecard.fingerprints]
    n_shown = 0
    if not same:
        fresh, n_shown = _fresh(scored, own, config)
        if n_shown and not certify.has_enough(fresh, scored.rules):
            now = standing(own, terms(config), date.today())
            return Kept(_not_counted(card, n_shown, scored.rules), None, now, False, n_shown, [])
        own.append(_attempt(scored, fresh, card, n_shown))
        records.append(own[-1], study)
    until_then = own[: same[0] + 1] if same else own
    attempt = until_then[-1]
    then = standing(until_then, terms(config), date.fromisoformat(attempt.date))
    now = standing(own, terms(config), date.today())
    written = _write_pages(study, attempt, then, config)
    return Kept(attempt.scorecard, attempt, now, not same, n_shown, written)


def _fresh(scored: Scored, earlier: Sequence[Attempt], config: Config) -> tuple[list[Ratings], int]:
    """Leave out the items whose answers a feedback page showed, and count them.

    A variable that was passed on these very items need not be passed again beside a new one.
    """
    fresh, all_shown = [], set[str]()
    same_items = [one for one in earlier if _is_on_the_same_items(one, scored, config)]
    for ratings in scored.variables:
        shown, has_passed = set[str](), False
        spelled = IdSpellings(ratings.sampled[0], loose=config.loose_ids or bool(ratings.id_keys))
        for attempt in same_items:
            for score in attempt.scorecard.variables:
                if score.name.casefold() == ratings.name.casefold():
                    skipped = {one.item for one in score.misses if one.given is None}
                    shown |= set(map(spelled, set(attempt.items) - skipped))
                    has_passed = score.verdict == "pass"
        ids, place = ratings.sampled
        was_shown = np.array([item in shown for item in ids], bool)
        is_shown = was_shown[place]
        all_shown |= _ids(ratings, is_shown & ratings.given_by("key"))
        rest = ratings.take(~is_shown)
        if (blank := rest.inapplicable) is not None:
            rest = replace(rest, inapplicable=blank[~was_shown[blank[:, 0]]])
        fresh.append((rest, has_passed and not rest.given_by("key").any()))
    needed = [ratings for ratings, is_spent in fresh if not is_spent]
    return needed or [ratings for ratings, _ in fresh], len(all_shown)


def _ids(ratings: Ratings, rows: Bools) -> set[str]:
    ids, place = ratings.sampled
    return set(map(ids.__getitem__, place[rows].tolist()))


def _is_on_the_same_items(attempt: Attempt, scored: Scored, config: Config) -> bool:
    """A second test is often numbered from 1 again; then its key has other answers."""
    pairs = []
    for ratings in scored.variables:
        coding = config.coding(ratings.name)
        spelled = IdSpellings(ratings.items, loose=bool(ratings.id_keys))
        key = certify.answered(ratings, ratings.raters_in("key")[0])
        for score in attempt.scorecard.variables:
            if score.name.casefold() == ratings.name.casefold() and not ratings.sources:
                then = {
                    spelled(item): own for item, (own, _) in attempt.known_answers(score).items()
                }
                shared = [(then[item], key[item][0]) for item in then.keys() & key.keys()]
                pairs.append(
                    [(old if old == new else recoded(old, coding), new) for old, new in shared]
                )
    alike = likeness(pairs)
    return alike is None or alike >= ALIKE


def _not_counted(card: Scorecard, n_shown: int, rules: certify.Rules) -> Scorecard:
    reason = (
        f"This does not count: an earlier feedback page showed the answers to {counted(n_shown, 'item')}. "
        f"A retake needs at least {rules.min_items} fresh ones."
    )
    scores = (replace(one, verdict="incomplete", reason=reason) for one in card.variables)
    return replace(card, verdict="incomplete", reason=reason, variables=tuple(scores)).in_brief()


def _attempt(scored: Scored, fresh: Sequence[Ratings], card: Scorecard, n_shown: int) -> Attempt:
    """The fingerprints stay those of the whole file, by which it is known if it comes again."""
    if n_shown:
        whole = {one.name: one.fingerprint for one in card.variables}
        card = certify.score(fresh, card.coder, scored.rules)
        scores = (replace(one, fingerprint=whole[one.name]) for one in card.variables)
        card = replace(card, variables=tuple(scores))
    items = {item for one in fresh for item in _ids(one, one.given_by("key"))}
    answers = {one.name: certify.answered(one, card.coder) for one in fresh if not one.sources}
    return Attempt(
        RECORD_FORMAT,
        date.today().isoformat(),
        card,
        scored.codebook,
        scored.inputs,
        tuple(sorted(items)),
        answers,
        scored.master,
    )


def _write_pages(study: Path, attempt: Attempt, then: Standing, config: Config) -> list[Path]:
    """Without Pango the certificate is a page to print from a browser."""
    card, overrides, labels = attempt.scorecard, study / "templates", config.reporting().labels
    suffix = hashlib.sha256(f"{card.coder.casefold()}{card.fingerprint}".encode()).hexdigest()[:6]
    stem = f"{personal_names([card.coder])[0]}_attempt_{then.attempts}_{suffix}"
    feedback = pages.feedback_page(attempt, then, overrides, labels, config.certification.passes)
    written = {f"{stem}.html": feedback.encode()}
    if then.scorecard == card:
        html = pages.certificate_page(
            attempt, then, overrides, labels, config.study.title, config.report.paper
        )
        kind, content = ("pdf", as_pdf(html, overrides)) if has_pango() else ("html", html.encode())
        written[f"{stem}_certificate.{kind}"] = content
    for name, content in written.items():
        records.write_once(study / PAGES / name, content)
    return [study / PAGES / name for name in written]
