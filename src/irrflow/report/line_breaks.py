"""Breaking a label into lines, where a reader would."""

import re
from collections.abc import Callable

from markupsafe import Markup, escape

# After a space, after the marks that join the parts of an id or an address, and inside camelCase.
_JOINT = re.compile(r"(?<=[ _/@-])(?![ _/@-])|(?<=[^\W\d]\.)(?=[^\W\d])|(?<=[a-z])(?=[A-Z])")
LONGEST_UNBROKEN = 18
LONG_NAME = re.compile(rf"[\w./@-]{{{LONGEST_UNBROKEN + 1},}}")


def pieces(label: str) -> list[str]:
    return _JOINT.split(label)


def breakable(label: str) -> Markup:
    """Show a browser where a long name may be broken."""
    return Markup(LONG_NAME.sub(lambda name: "<wbr>".join(pieces(name[0])), str(escape(label))))


def lines(label: str, room: float, width_of: Callable[[str], float]) -> list[str]:
    """Only a piece that is wider than a line is broken between its letters."""
    found = [""]
    for piece in pieces(label):
        for part in [piece] if width_of(piece.rstrip(" ")) <= room else piece:
            if found[-1] and width_of(found[-1] + part.rstrip(" ")) > room:
                found.append("")
            found[-1] += part
    return [line.strip(" ") for line in found]
