import pytest
from builders import segments

from irrflow.readers.tools.segment_files import read_segments
from irrflow.settings.reading import ReadOptions


@pytest.fixture(scope="session")
def build():
    return segments


@pytest.fixture
def read(tmp_path):
    def write_and_read(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = read_segments({name: tmp_path / name for name in files}, ReadOptions(**options))
        for account in result.accounts:
            assert account.used + sum(note.count for note in account.left_out) == account.rows
        return result

    return write_and_read


@pytest.fixture(scope="session")
def rows():
    """List the segments as tuples, with times in seconds."""

    def listed(result):
        scale = 1e6 if result.kind == "events" else 1
        return sorted(
            (one.source, one.rater, one.variable, one.code, one.start / scale, one.end / scale)
            for one in result.segments
        )

    return listed
