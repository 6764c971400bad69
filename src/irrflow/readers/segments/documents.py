"""Matching the documents and the codes of several files."""

from collections import Counter
from collections.abc import Sequence

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.readers.formats.labels import fold
from irrflow.readers.segments.tracks import CodedSource, Export
from irrflow.settings.codebook import Coding
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions


def match_by_text(exports: Sequence[Export]) -> None:
    """Separate projects number their texts differently; then the text itself is the identity."""
    coded_sources = [
        one for export in exports if export.has_serial_ids for one in export.coded_sources
    ]
    in_files = {(one.origin, one.source, one.text) for one in coded_sources}
    ids = {(source, text) for _, source, text in in_files}
    ids_agree = len({source for source, _ in ids}) == len(ids)
    texts_recur = len({(o, text) for o, _, text in in_files}) > len({text for _, text in ids})
    if ids_agree and (len(ids) < len(in_files) or not texts_recur):
        return
    copies: Counter[tuple[object, ...]] = Counter()
    places: dict[tuple[object, ...], int] = {}
    names: dict[tuple[str | None, int], str] = {}
    uses: Counter[str] = Counter()
    for one in coded_sources:
        # A text that a file holds twice is matched first to first, second to second.
        if (task := (one.origin, one.source, one.text)) not in places:
            copies[one.origin, one.text] += 1
            places[task] = copies[one.origin, one.text]
        if (key := (one.text, places[task])) not in names:
            names[key] = numbered(one.source, uses)
        one.source = names[key]


def numbered(name: str, uses: Counter[str]) -> str:
    """Count one more use of a name, and tell it from the earlier ones."""
    uses[name] += 1
    return name if uses[name] == 1 else f"{name} ({uses[name]})"


def stated_blank(options: ReadOptions) -> Coding | None:
    """Return the settings that say what it means that a coder marked nothing, if any do."""
    return next((coding for coding in options.codings if coding.blank), None)


def seen(coded_sources: Sequence[CodedSource], options: ReadOptions) -> list[CodedSource]:
    """Drop the documents that a coder did not open, asking where the files cannot tell."""
    # A tool may list every text for a member who never coded, such as its administrator.
    active = {one.rater for one in coded_sources if not one.is_unsure}
    coded_sources = [one for one in coded_sources if one.rater in active or len(active) < 2]
    if blank := stated_blank(options):
        return [one for one in coded_sources if blank.counts_blanks or not one.is_unsure]
    coders = Counter(one.source for one in coded_sources)
    unsure = sum(one.is_unsure for one in coded_sources)
    for one in coded_sources:
        if one.is_unsure and coders[one.source] > 1:
            raise InputError(
                Problem(
                    "Some texts have no span. The coder may have found nothing to mark, "
                    "or not seen them.",
                    f"Say which: {option('blank', 'absent|missing')}.",
                    one.origin.file,
                    choices=(
                        Choice(
                            "nothing to mark",
                            {"blank": "absent"},
                            preview=f"{unsure} texts count as read",
                        ),
                        Choice(
                            "not coded",
                            {"blank": "missing"},
                            preview=f"{unsure} texts are left out",
                        ),
                    ),
                )
            )
    return list(coded_sources)


def short_codes(exports: Sequence[Export]) -> dict[str, str]:
    """A nested code goes by its own name, unless any one project has that name twice."""
    clashing = {
        leaf
        for export in exports
        for leaf, times in Counter(map(fold, export.leaves.values())).items()
        if times > 1
    }
    leaves = {path: leaf for export in exports for path, leaf in export.leaves.items()}
    return {path: leaf for path, leaf in leaves.items() if fold(leaf) not in clashing}


def texts(coded_sources: Sequence[CodedSource], options: ReadOptions) -> dict[str, str]:
    """A document that lost its text can be compared only as a whole."""
    first: dict[str, CodedSource] = {}
    for one in coded_sources:
        other = first.setdefault(one.source, one)
        if other.text != one.text:
            raise one.origin.error(
                f"The text of {quoted(one.source)} differs from that in {other.origin}.",
                "Spans can be compared only on the same text. Have both code one unedited copy.",
            )
        if other is not one and one.lost_its_text and options.unit != "document":
            raise one.origin.error(
                f"The text of {quoted(one.source)} is not in the project.",
                "Give the whole .qdpx, exported with its sources, or compare whole documents: "
                f"{option('unit', 'document')}.",
            )
    return {source: one.text for source, one in first.items() if one.text is not None}
