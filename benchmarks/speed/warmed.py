"""Run an irrflow command in two folders, and print the CPU seconds that it took in the second.

The first holds a small input, which pays for the imports that would hide the growth.
"""

import contextlib
import io
import resource
import sys

from irrflow.cli import application
from irrflow.garbage import collect_rarely


def seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


collect_rarely()
for folder in sys.argv[1:3]:
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        start = seconds()
        application()(sys.argv[3:], standalone_mode=False)
print(seconds() - start)
