"""The unit on which spans or events are compared, and each source measured in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from irrflow.model.design import Unit
from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.model.segments import MICROSECONDS, Segments, Window
from irrflow.notation.numbers import counted
from irrflow.readers.segments.text import paragraphs, sentences
from irrflow.readers.segments.times import LONGEST_SECONDS
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

BINS_OFFERED = (0.1, 0.5, 1.0)
_PIECES = {"paragraph": paragraphs, "sentence": sentences}


@dataclass(frozen=True)
class Ruler:
    """Units are numbered from position 0: equally wide, or pieces that start and end somewhere."""

    unit: Unit
    width: int = 1
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()

    def covered(self, start: int, end: int) -> tuple[int, int]:
        """A bin takes the codes at its midpoint; a piece of text takes all that touch it."""
        if self.starts:
            return bisect_right(self.ends, start), bisect_left(self.starts, end)
        if start == end and self.unit.name == "bin":
            return start // self.width, start // self.width + 1
        return self._before(start), self._before(end)

    def observed(self, window: Window) -> tuple[int, int]:
        """Return the units of a window, which holds at least one."""
        if self.starts:
            return 0, len(self.starts)
        first, last = self._before(window[0]), self._before(window[1])
        return (
            (first, last)
            if first < last
            else (window[0] // self.width, window[0] // self.width + 1)
        )

    def _before(self, position: int) -> int:
        return (2 * position + self.width - 1) // (2 * self.width)

    def name(self, source: str, first: int, last: int) -> str:
        if self.unit.name == "document":
            return source
        if self.unit.name == "bin":
            onset, offset = first * self.width / MICROSECONDS, last * self.width / MICROSECONDS
            return f"{source}, {onset:.14g}–{offset:.14g} s"
        return f"{source}, {self.unit.name} {first + 1}" + f"–{last}" * (last > first + 1)


def ruler_of(found: Segments, source: str, unit: Unit) -> Ruler:
    start, end = found.extents[source]
    if unit.name in ("bin", "character"):
        return Ruler(unit, round(unit.bin * MICROSECONDS) if unit.bin else 1)
    if unit.name == "document":
        return Ruler(unit, starts=[-1], ends=[end + 1])
    if source not in found.texts:
        raise InputError(
            Problem(
                f"The text of {quoted(source)} is not in the files, so it cannot be cut into {unit.name}s.",
                f"Give an export that holds the texts, or set {option('unit', 'character')}.",
            )
        )
    pieces = list(_PIECES[unit.name](found.texts[source])) or [(start, end)]
    return Ruler(unit, starts=[piece[0] for piece in pieces], ends=[piece[1] for piece in pieces])


def unit_of(found: Segments, options: ReadOptions) -> Unit:
    if found.kind == "events" and options.bin:
        if options.bin > LONGEST_SECONDS:
            cause = f"A bin of {options.bin:g} seconds is longer than any recording."
            raise InputError(Problem(cause, f"Correct it, as in {option('bin', '0.1')}."))
        return Unit("bin", "recording", options.bin)
    if found.kind == "spans" and options.unit:
        return Unit(options.unit, "document")
    length = sum(end - start for start, end in found.extents.values())
    if found.kind == "events":
        raise InputError(bin_question(length))
    sizes = {"document": len(found.extents), "character": length}
    if found.texts.keys() >= found.extents.keys():
        texts = found.texts.values()
        sizes |= {name: sum(1 for t in texts for _ in cut(t)) for name, cut in _PIECES.items()}
    raise InputError(unit_question(sizes))


def bin_question(length: int = 0, file: str | None = None) -> Problem:
    """``length`` is that of all recordings together, where it is known."""
    return Problem(
        "Timed events are compared in bins of time, whose width changes kappa.",
        f"State it in seconds, as in {option('bin', '0.1')}.",
        file,
        choices=tuple(
            Choice(
                f"{width:g} s",
                {"bin": width},
                preview=f"up to {length / width / MICROSECONDS:,.0f} bins"
                if length
                else f"{60 / width:g} bins a minute",
            )
            for width in BINS_OFFERED
        ),
    )


def unit_question(
    sizes: dict[str, int] | None = None, cause: str = "", file: str | None = None
) -> Problem:
    """``sizes`` count the units of each kind that the files allow, where that is known."""
    names = [n for n in ("document", *_PIECES, "character") if sizes is None or n in sizes]
    return Problem(
        f"{cause} Text spans are compared on a unit, whose size changes kappa.".strip(),
        f"State it with {option('unit', '|'.join(names))}.",
        file,
        choices=tuple(
            Choice(
                name,
                {"unit": name},
                preview=counted(sizes[name], name) if sizes else f"each {name} is an item",
            )
            for name in names
        ),
    )
