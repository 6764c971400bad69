"""The Jinja environment. A study's own ``templates`` folder goes before the package's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from irrflow.locations import TEMPLATES
from irrflow.model.errors import InputError, Problem
from irrflow.report.line_breaks import breakable
from irrflow.report.text import unbroken


def environment(overrides: Path | None) -> Environment:
    """A study's own templates run in a sandbox, because its folder may come from someone else."""
    own = [overrides] if overrides and overrides.is_dir() else []
    jinja = (SandboxedEnvironment if own else Environment)(
        loader=FileSystemLoader([*own, TEMPLATES]),
        # Each is compiled for a single run, so neither of these would repay its time.
        auto_reload=False,
        optimized=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters |= {"unbroken": unbroken, "breakable": breakable, "dots": _dots}
    return jinja


def _dots(points: Iterable[tuple[float, float]]) -> str:
    """Return an SVG path of strokes of no length: hundreds of circles would be slow to typeset."""
    return "".join(f"M{across} {down}h.01" for across, down in points)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except TemplateError as error:
        name, line = getattr(error, "name", None), getattr(error, "lineno", None)
        mend = "Correct the template, or delete it to get irrflow's own back."
        raise InputError(
            Problem(
                f"A template fails: {error.message}.", mend, f"templates/{name or ''}", line=line
            )
        ) from None
