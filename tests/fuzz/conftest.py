"""Whatever the input, the outcome is a result or an InputError.

For a long run: ``IRRFLOW_FUZZ=2000 pytest tests/fuzz`` tries that many inputs in each test, and
``IRRFLOW_FUZZ_FROM`` is the number of the first.
"""

import os
import random
import traceback

import pytest

from irrflow.model.errors import InputError

FIRST = int(os.environ.get("IRRFLOW_FUZZ_FROM", "0"))
INPUTS = int(os.environ.get("IRRFLOW_FUZZ", "15"))


@pytest.fixture
def fuzz(request):
    """Call a function with one seeded generator after another, and report each fault once."""

    def run(attempt):
        faults = {}
        for number in range(FIRST, FIRST + INPUTS):
            try:
                attempt(random.Random(f"{request.node.name} {number}"))
            except InputError as error:
                assert error.problems, f"input {number}"
                assert all(one.cause and one.mend for one in error.problems), f"input {number}"
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                ours = [frame for frame in frames if "site-packages" not in frame.filename]
                report = "".join(traceback.format_list(ours[-3:])) + repr(error)[:200]
                faults.setdefault((ours[-1][:2], type(error)), f"input {number}\n{report}")
        if faults:
            pytest.fail("\n\n".join(faults.values()), pytrace=False)

    return run
