"""Every link, anchor and picture of the manual leads somewhere."""

import re

import pytest
from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MENTIONING = ("src", "templates", "workflow", "benchmarks", "examples", "config")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def links(page):
    """Return the file and the anchor of each relative link."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, at) for file, at in targets]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]

    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    listed = {file for file, _ in links(ROOT / "README.md")}
    shown = {file for page in PAGES for file, _ in links(page)}

    assert set(ROOT.glob("docs/*.md")) - listed == set()
    assert set(ROOT.glob("docs/pictures/*")) - shown == set()


def test_pages_that_the_source_names_exist():
    named = {
        found
        for folder in MENTIONING
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".smk", ".yaml", ".toml", ".html")
        for found in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))
    }

    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
