"""A first draw from one coder's file, in a study that does not say which columns are the ids."""

import pytest
from lab import YES_NO, Lab

from irrflow import InputError
from irrflow.pipeline import drawing


def one_coder(folder, ids):
    lab = Lab(folder, item=None, rater_from=None, variables={"Helped": YES_NO})
    rows = [[*own, ["no", "yes"][at % 2]] for at, own in enumerate(ids)]
    lab.write("data/Ana.csv", "Video,Trial,Helped", rows)
    return lab


def test_a_draw_is_foreseen_as_it_will_be_and_nothing_is_written(tmp_path):
    lab = one_coder(tmp_path, [(f"V{video}", trial) for video in range(20) for trial in (1, 2)])

    (coming,) = drawing.foresee(tmp_path, lab.config)

    assert sorted(path.name for path in tmp_path.iterdir()) == ["config", "data"]
    assert coming.frame[:3] == ("V0 / 1", "V0 / 2", "V1 / 1")
    assert [one.item for one in coming.drawn] == lab.draw().items
    assert drawing.foresee(tmp_path, lab.config) == []


def test_ids_that_could_be_in_either_column_are_asked_about(tmp_path):
    lab = one_coder(tmp_path, [(f"V{n}", f"T{n}") for n in range(40)])

    with pytest.raises(InputError) as raised:
        lab.draw()

    offered = [one.settings["item"] for one in raised.value.problems[0].choices]
    assert offered == [["Video"], ["Trial"], ["Video", "Trial"]]
