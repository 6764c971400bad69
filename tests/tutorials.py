"""Following a page of the manual word for word.

A ``sh`` block is run, and the ``text`` block after it is what it prints: "..." skips lines, and
"Which: 1" is what the reader types. A ``yaml`` block is added to, or found in, the config that its
first line names. A quotation is from the Word file of the latest report.
"""

import re
import shlex
import shutil
import subprocess
import sys

import docx
import yaml
from support import ROOT

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```|((?:^> [^\n]*\n)+)", re.MULTILINE | re.DOTALL)
ANSWER = re.compile(r"^Which: (\d+)$", re.MULTILINE)
AT_A_TERMINAL = (
    "import runpy; from irrflow.cli import terminal; terminal.is_interactive = lambda: True; "
    "runpy.run_module('irrflow', run_name='__main__')"
)
# What sh and PowerShell read alike: plain words, and double quotes around a star.
PORTABLE = re.compile(r'(irrflow|cd|cp)( [\w./=*-]+| "[\w*-]+")+')


def follow(page, folder):
    """Do all that the page says, and return the folder in which the reader ends up."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    blocks = [(kind or "quotation", body or quoted) for kind, body, quoted in BLOCK.findall(text)]
    for (kind, body), (next_kind, after) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if kind == "sh":
            folder = _run(body, after if next_kind == "text" else "", folder)
        elif kind == "yaml":
            _configure(body, folder)
        elif kind == "quotation":
            latest = max(folder.rglob("report.docx"), key=lambda path: path.stat().st_mtime)
            written = " ".join(one.text for one in docx.Document(latest).paragraphs)
            assert _words(body.replace("> ", "")) in _words(written)
    return folder


def _words(text):
    return " ".join(text.split())


def _run(lines, shown, folder):
    printed = ""
    for line in lines.splitlines():
        assert PORTABLE.fullmatch(line)
        program, *words = shlex.split(line)
        if program == "cd":
            folder /= words[0]
        elif program == "cp":
            assert [shutil.copy(path, folder / words[1]) for path in folder.glob(words[0])]
        else:
            done = subprocess.run(
                [sys.executable, "-P", "-c", AT_A_TERMINAL, *words],
                cwd=folder,
                input="\n".join(ANSWER.findall(shown)) + "\n",
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            assert done.returncode == int("Not passed" in shown), done.stdout + done.stderr
            printed += done.stdout
    rest = _words(printed)
    for line in ANSWER.sub("Which:", shown).splitlines():
        if line != "...":
            assert _words(line) in rest
            rest = rest.partition(_words(line))[2]
    return folder


def _configure(block, folder):
    verb, name = re.match(r"# (Add to|In) (\S+)\n", block).groups()
    if verb == "Add to":
        with (folder / name).open("a", encoding="utf-8") as config:
            config.write(block)
    assert _holds(yaml.safe_load((folder / name).read_text("utf-8")), yaml.safe_load(block))


def _holds(whole, part):
    if isinstance(part, dict):
        return all(_holds(whole[key], value) for key, value in part.items())
    return whole == part
