"""From the files' tracks to one set of segments, with an account of every row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from irrflow.model.errors import Choice, InputError, Problem, Problems, closest, listed, quoted
from irrflow.model.results import SourceAccount
from irrflow.model.segments import Key, Segment, Segments
from irrflow.notation.numbers import counted
from irrflow.readers.formats import limits
from irrflow.readers.formats.labels import fold, tidy, wildcard
from irrflow.readers.ratings.cleaning import as_notes
from irrflow.readers.ratings.identity import Roster
from irrflow.readers.roles.filters import check_conditions
from irrflow.readers.segments import documents, recordings, tiers
from irrflow.readers.segments.naming import name_raters_and_sources
from irrflow.readers.segments.recordings import Placed
from irrflow.readers.segments.tracks import BEHAVIOR, CodedSource, Export, Track
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions

PROBLEMS_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Who coded which variable of which source. ``fates`` say why the other tracks are left out.

    ``work`` pairs each coder's name with a source as their file has it.
    """

    placed: dict[Key, list[Placed]]
    work: list[tuple[str, CodedSource]]
    barred: set[Key]
    variables: list[str]
    fates: dict[Track, str]


def collect(exports: Sequence[Export], options: ReadOptions, *, is_part: bool = False) -> Segments:
    """Files that are only a part of the study's may lack some of the chosen variables."""
    arranged = arrange(exports, options, is_part=is_part)
    fates, kind = arranged.fates, exports[0].kind
    kept = {key: _counted(key, found, fates, options) for key, found in arranged.placed.items()}
    faults = (problem for own in kept.values() for _, track in own for problem in track.problems)
    shown = list(islice(faults, PROBLEMS_SHOWN))
    Problems([problem for problem in shown if problem.choices][:1] or shown).raise_any()
    coded_sources = list(dict.fromkeys(coded for _, coded in arranged.work))
    shifts = recordings.shifts(coded_sources)
    short = documents.short_codes(exports)
    tidied = cache(lambda code: tidy(short.get(code) or code))
    segments = [
        Segment(source, rater, variable, tidied(code), start + shifts[coded], end + shifts[coded])
        for (source, rater, variable), own in kept.items()
        for coded, track in own
        for code, start, end in track.marks
    ]
    opened = {(coded.source, rater) for rater, coded in arranged.work}
    # A table has no rows for an empty tier, so only a project shows that a tier is absent.
    has_tiers = kind == "events" and all(one.table is None for one in exports)
    tiers_expected = {(*pair, name) for pair in opened if has_tiers for name in arranged.variables}
    found = Segments(
        kind,
        segments,
        opened,
        recordings.extents(shifts, segments),
        arranged.variables,
        accounts=[_account(export, fates) for export in exports],
        lacking=(tiers_expected | arranged.barred) - kept.keys(),
        questions=[question for export in exports for question in export.questions][:1],
    )
    if kind == "spans":
        return replace(found, texts=documents.texts(coded_sources, options))
    return recordings.with_timings(found, arranged.work, kept, shifts, options)


def arrange(
    exports: Sequence[Export], options: ReadOptions, *, is_part: bool = False
) -> Arrangement:
    _check(exports, options)
    documents.match_by_text(exports)
    coded_sources = [coded for export in exports for coded in export.coded_sources]
    fates = dict.fromkeys(_blocks(coded_sources, options), "marks what was observed")
    roles = tiers.roles(coded_sources, options)
    roles = {track: role for track, role in roles.items() if track not in fates}
    by_tier = any(rater for _, rater in roles.values())
    in_tiers = [{roles[t][1] for t in one.tracks if t.rows and t in roles} for one in coded_sources]
    name_raters_and_sources(coded_sources, options, in_tiers if by_tier else None)
    coded_sources = documents.seen(coded_sources, options)
    for coded in coded_sources:
        coded.source = coded.source.strip()

    stated = [rater for _, rater in roles.values()] if by_tier else [s.rater for s in coded_sources]
    raters, unwanted = _raters(stated, options)
    names = [variable for variable, rater in roles.values() if not rater or rater in raters]
    variables = _variables(
        names or [BEHAVIOR] * (exports[0].kind == "events"), options, is_part=is_part
    )
    placed: defaultdict[Key, list[Placed]] = defaultdict(list)
    work = []
    for coded in coded_sources:
        if not by_tier and coded.rater in raters:
            work.append((raters[coded.rater], coded))
        for track in coded.tracks:
            variable, rater = roles.get(track, ("", ""))
            if track not in roles:
                fates.setdefault(track, "a tier that names no rater")
            elif (rater := rater or coded.rater) not in raters:
                fates[track] = unwanted.get(rater, "another rater")
            elif variable not in variables:
                fates[track] = "not one of the chosen variables"
            else:
                placed[coded.source, raters[rater], variables[variable]].append((coded, track))
            # A template gives every file an empty tier for the second coder.
            if by_tier and track.rows and rater in raters:
                work.append((raters[rater], coded))
    work = list(dict.fromkeys(work))
    sources = {coded.source for _, coded in work}
    barred = {
        (coded.source, rater, variables[name])
        for rater, coded in work
        for name in coded.barred & variables.keys()
    }
    return Arrangement(
        {key: own for key, own in placed.items() if key[0] in sources},
        work,
        barred,
        list(dict.fromkeys(variables.values())),
        fates,
    )


def _check(exports: Sequence[Export], options: ReadOptions) -> None:
    if not exports:
        raise InputError(Problem("There are no files to read.", "Name the coders' files."))
    if tables := [export.table for export in exports if export.table is not None]:
        check_conditions(tables, options)
    if not any(export.coded_sources for export in exports):
        reasons = listed([f"{n:,} {reason}" for reason, n in (+exports[0].left_out).items()])
        raise exports[0].origin.error(
            "There is nothing coded to read" + f" (left out: {reasons})" * bool(reasons) + ".",
            f"Give the files that were coded, or correct {option('where')} or {option('exclude')}.",
        )
    if any(own.where or own.exclude for own in options.codings[1:]):
        cause = "Events and spans cannot be filtered for one variable alone."
        raise InputError(Problem(cause, f"Set {option('where')} for all variables."))
    if options.occasion:
        cause = "Repeated codings of events and spans are not compared as occasions."
        mend = f"Remove {option('occasion')}, and choose one coding with {option('where')}."
        raise InputError(Problem(cause, mend))
    for export in exports:
        if export.kind != exports[0].kind:
            cause = "Timed events and text spans cannot be read together."
            raise export.origin.error(cause, "Give each kind a run of its own.")
        names_tiers = fold(options.rater or "") == tiers.ANNOTATOR
        for key in ("where", "exclude", "rater"):
            if getattr(options, key) and export.table is None:
                if key == "rater" and (names_tiers or export.kind == "spans"):
                    continue
                cause = f"{export.tool} files have no columns for {option(key)} to name."
                raise export.origin.error(cause, f"Remove {option(key)}.")
        for key in ("observed", "window", "blocks"):
            if getattr(options, key) and export.kind == "spans":
                cause = f"These are spans of text, and {option(key)} is about timed events."
                raise export.origin.error(cause, f"Remove {option(key)}.")


def _blocks(coded_sources: Sequence[CodedSource], options: ReadOptions) -> list[Track]:
    tracks = [track for coded in coded_sources for track in coded.tracks]
    found = [track for track in tracks if recordings.marks_blocks(track, options)]
    if options.blocks and not found:
        raise InputError(_unknown("tier", options.blocks, (one.name for one in tracks), "blocks"))
    return found


def _unknown(what: str, name: str, found: Iterable[str], key: str) -> Problem:
    names = list(dict.fromkeys(found))
    near = closest(name, names[:2000])
    return Problem(
        f"There is no {what} {quoted(name)} (found: {listed([quoted(n, 30) for n in names], 12)}).",
        (f"Did you mean {quoted(near)}? " if near else "") + f"Correct {option(key)}.",
    )


def _raters(stated: Iterable[str], options: ReadOptions) -> tuple[dict[str, str], dict[str, str]]:
    """Map each rater, as the files spell it, to the name to use or to why they are left out."""
    roster, uses = Roster(options), Counter(stated)
    unwanted = {name: reason for name in uses if (reason := roster.why_unwanted(name))}
    ignored, kept = (list(map(wildcard, own)) for own in (options.ignore, options.keep_raters))
    unwanted = {name: why for name, why in unwanted.items() if not any(fits(name) for fits in kept)}
    unwanted |= {name: "ignored" for name in uses if any(fits(name) for fits in ignored)}
    numbers = {name: roster.number(name, n) for name, n in uses.items() if name not in unwanted}
    names = roster.spellings.names()
    Problems(
        _unknown("rater", name, uses, "raters")
        for name in options.raters
        if roster.number(name, 1) >= len(names)
    ).raise_any()
    return {name: names[number] for name, number in numbers.items()}, unwanted


def _variables(
    stated: Iterable[str], options: ReadOptions, *, is_part: bool = False
) -> dict[str, str]:
    """Map each chosen variable, as the files spell it, to the name that the options use."""
    first: dict[str, str] = {}
    key = tidy if options.as_typed else fold
    names = {name: first.setdefault(key(name), tidy(name)) for name in dict.fromkeys(stated)}
    ignored = list(map(wildcard, options.ignore))
    usual = {old: new for old, new in names.items() if not any(fits(old) for fits in ignored)}
    chosen = {} if options.variables else usual
    problems = Problems()
    for name, own in options.variables.items():
        selector = own.column or name
        if exact := [one for one in names if fold(one) == fold(selector)]:
            chosen |= dict.fromkeys(exact, name)
        elif "*" in selector and (fitting := list(filter(wildcard(selector), names))):
            chosen |= {one: names[one] for one in fitting}
        elif not is_part:
            problems.append(_unknown("variable", selector, names.values(), "variables"))
    problems.raise_any()
    if len(set(chosen.values())) > limits.VARIABLES:
        cause = f"There are more than {limits.VARIABLES:,} variables."
        raise InputError(Problem(cause, f"Choose some with {option('variables')}."))
    return chosen


def _counted(
    key: Key, found: list[Placed], fates: dict[Track, str], options: ReadOptions
) -> list[Placed]:
    """One coder's codings of a source all count if they cover different parts of it."""
    filled = [pair for pair in found if pair[1].rows] or found[:1]
    if len(filled) == 1 or recordings.are_apart([coded for coded, _ in filled]):
        return filled
    ends = {"first": filled[0], "last": filled[-1]}
    if not options.duplicates:
        source, rater, variable = map(quoted, key)
        places = listed([f"{quoted(track.name)} in {one.origin}" for one, track in filled], 4)
        raise InputError(
            Problem(
                f"{rater} coded {variable} of {source} more than once: {places}.",
                "If these are different coders or recordings, say so with "
                f"{option('name_pattern', typed('{item}_{rater}'))} or {option('header_pattern')}; "
                f"if not, choose with {option('duplicates', 'first|last')}.",
                choices=tuple(
                    Choice(
                        f"keep the {end}",
                        {"duplicates": end},
                        preview=f"{counted(len(track.marks), 'coding')} in {coded.origin}",
                    )
                    for end, (coded, track) in ends.items()
                ),
            )
        )
    kept = ends[options.duplicates]
    fates |= {track: "a repeated coding" for _, track in filled if track is not kept[1]}
    return [kept]


def _account(export: Export, fates: dict[Track, str]) -> SourceAccount:
    """A row that feeds several tracks is used if any of them is."""
    tracks = [track for coded in export.coded_sources for track in coded.tracks]
    used = {row for track in tracks if track not in fates for row in track.rows}
    unused = {row: fates[t] for t in tracks if t in fates for row in t.rows if row not in used}
    left_out, origin = export.left_out + Counter(unused.values()), export.origin
    return SourceAccount(
        origin.path.name,
        origin.sheet,
        origin.sha256,
        len(used) + left_out.total(),
        len(used),
        as_notes(left_out),
        tool=export.tool,
    )
