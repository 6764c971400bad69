"""Typesetting the manuscript with WeasyPrint."""

import atexit
import gc
import io
import os
import re
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from irrflow.locations import TEMPLATES

_FONT_ADDRESS = re.compile(r"""url\(["']?font:([^"')]+)["']?\)""")
_SPACE_BEFORE_TAG = re.compile(r" (?=<(?:i|b|a|bdi|span)[ >])")

PANGO_ADVICE = (
    "No PDF was made, because the Pango library is missing; the HTML and Word reports do not need it.\n"
    "To get the same pages, open the HTML version in Chrome or Edge and print it to PDF.\n"
    "Or install Pango with 'sudo apt install libpango-1.0-0 libpangoft2-1.0-0' (Debian, Ubuntu), "
    "'brew install pango' (macOS) or 'conda install -c conda-forge pango', and run again."
)


def has_pango() -> bool:
    try:
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):  # WeasyPrint prints its own advice
            import weasyprint  # noqa: F401
    except OSError:
        return False
    return True


def _fonts(overrides: Path | None) -> dict[str, Path]:
    return {
        path.name: path
        for folder in filter(None, (TEMPLATES, overrides))
        for path in folder.glob("fonts/*.[ot]tf")
    }


def with_fonts(html: str, overrides: Path | None) -> str:
    """Put the fonts themselves in place of ``font:`` addresses, so that a browser has them too."""
    fonts = _fonts(overrides)

    def embedded(address: re.Match[str]) -> str:
        if (path := fonts.get(address[1])) is None:
            return address[0]
        return f'url("data:font/ttf;name={quote(path.name)};base64,{b64encode(path.read_bytes()).decode()}")'

    styles, end, body = html.rpartition("</style>")
    return _FONT_ADDRESS.sub(embedded, styles) + end + body


def as_pdf(html: str, overrides: Path) -> bytes:
    """Only ``font:`` and ``data:`` addresses resolve, so a template can reach no file or host."""
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    fonts = {f"font:{quote(name)}": path for name, path in _fonts(overrides).items()}

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            return (
                URLFetcherResponse(url, fonts[url].read_bytes())
                if url in fonts
                else super().fetch(url, headers)
            )

    os.environ.setdefault(
        "SOURCE_DATE_EPOCH", "0"
    )  # or the embedded fonts would carry the time of day
    _collect_at_exit()
    # Where only the space at the end of a text does not fit, WeasyPrint breaks after its first word.
    html = _SPACE_BEFORE_TAG.sub("<span> </span>", html)
    return HTML(string=html, url_fetcher=Fetcher(allowed_protocols=["data"])).write_pdf()


@cache
def _collect_at_exit() -> None:
    """WeasyPrint deletes its temporary fonts only when they are collected."""
    atexit.register(gc.collect)
