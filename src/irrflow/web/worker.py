"""The process behind a Job. It runs a study's workflow, and prints each event as a line of JSON."""

import sys
from pathlib import Path

from irrflow import storage
from irrflow.model.errors import InputError
from irrflow.report.pdf import PANGO_ADVICE
from irrflow.settings.options import named_by
from irrflow.web.job import Event
from irrflow.web.titles import control_name
from irrflow.workflow import hooks, runner


def main(study: Path) -> None:
    stream = sys.stdout.buffer  # the run turns sys.stdout into Snakemake's log

    def tell(event: Event) -> None:
        stream.write(storage.to_json(event))
        stream.flush()

    def remark(text: str) -> None:
        if text != PANGO_ADVICE:  # the page has its own
            tell(Event(remark=text))

    def refuse(error: InputError) -> None:
        tell(Event(problems=error.problems))

    try:
        with named_by(control_name):
            runner.run(study, [], remark, lambda step: tell(Event(step=step)), refuse)
    except InputError as error:
        refuse(error)
        sys.exit(hooks.BAD_INPUT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
