"""What follows a count agrees with it."""

from lab import YES_NO, Lab


def test_a_draw_of_one_item(tmp_path):
    lab = Lab(tmp_path, variables={"helped": YES_NO})
    lab.write("data/Ana.csv", "clip,helped", [("c1", "yes")])

    drew, in_all = lab.draw().lines

    assert drew == "Drew 1 of 1 item (seed 1)."
    assert in_all.startswith("In all, 1 of 1 item is drawn.")
