from hypothesis import given, settings
from hypothesis import strategies as st

from irrflow.readers.segments.runs import OBSERVING, runs_of

MARKS = st.tuples(
    st.integers(0, 2),
    st.integers(0, 2),
    st.sampled_from([OBSERVING, OBSERVING, 0, 1, 2]),
    st.integers(-5, 10),
    st.integers(1, 12),
).map(lambda mark: (*mark[:4], mark[3] + mark[4]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(MARKS, max_size=25))
def test_runs_hold_what_marking_each_unit_gives(marks):
    by_unit = {}
    for source, rater, code, first, last in marks:
        for unit in range(first, last):
            by_unit.setdefault((source, unit, rater), set()).add(code)
    expected = [(key, own - {OBSERVING}) for key, own in by_unit.items() if OBSERVING in own]

    runs = runs_of(marks)

    found = [
        ((runs.source[run], unit, rater), runs.sets[held])
        for run, rater, held in zip(runs.run, runs.rater, runs.held, strict=True)
        for unit in range(runs.first[run], runs.last[run])
    ]
    assert sorted(found) == sorted(expected)


def test_marks_far_apart_cost_no_more_than_close_ones():
    end = 10**17
    runs = runs_of([(0, 0, OBSERVING, 0, end), (0, 0, 4, 5, end - 5)])

    assert (runs.last - runs.first).tolist() == [5, end - 10, 5]
    assert [runs.sets[held] for held in runs.held] == [set(), {4}, set()]
