"""The simulated studies that ``init --example`` lays out."""

import shutil
from pathlib import Path

from irrflow.locations import BUNDLE, CONFIG
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.pipeline.scaffold import check_free


def examples() -> dict[str, Path]:
    """Return each example's study folder by name. The first is the checkout's own."""
    others = sorted((BUNDLE / "examples").glob(f"*/{CONFIG}"))
    return {"play": BUNDLE} | {path.parents[1].name: path.parents[1] for path in others}


def write_example(study: Path, name: str = "play") -> None:
    known = examples()
    if name not in known:
        cause = f"There is no example called {quoted(name)}."
        raise InputError(Problem(cause, f"Choose one of {listed(list(known))}."))
    source = known[name]
    files = [path.relative_to(source) for path in sorted(source.glob("config/*/**/*.*"))]
    check_free(study, *files)
    for file in (*files, Path(CONFIG)):
        (study / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / file, study / file)


def first_step(study: Path, name: str = "play") -> list[str]:
    """Return the arguments of the command that an example starts with, without its --study."""
    if name != "lab":
        return ["run"]
    # None of the lab's clips is coded twice yet, so it has nothing to report.
    trainees, key = study / "config/test_1", study / "config/master/test_1.csv"
    return ["certify", trainees.as_posix(), "--key", key.as_posix()]
