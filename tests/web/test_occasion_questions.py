"""Occasions on the page. The data are simulated."""

import pytest

from irrflow.web.fields import anchor


def rounds(*names):
    """The coders agree on 28 of 40 items in the first round, by chance on 20: kappa is .4."""
    return {
        f"{name}.csv": "id,coder,seen\n"
        + "".join(
            f"p{n},{coder},{'yes' if (n + shift) % 40 < 20 else 'no'}\n"
            for coder, shift in (("Ana", 0), ("Ben", 2 if at else 6))
            for n in range(40)
        )
        for at, name in enumerate(names)
    }


def test_two_occasions_are_ordered_by_a_button_or_the_field(lab):
    lab.drop(rounds("video", "live"))
    lab.press("each file is an occasion")
    lab.press("video, then live")
    assert lab.results()["seen"].headline.estimate == pytest.approx(0.4)

    lab.set("occasion_order", to="live, video")
    assert lab.results()["seen"].headline.estimate == pytest.approx((0.9 - 0.5) / 0.5)


def test_many_occasions_are_arranged_and_the_codebook_stays(lab):
    names = ["video", "live", "audio", "notes"]
    lab.drop(rounds(*names))
    lab.set("categories", to="no, yes")
    lab.press("each file is an occasion")
    assert "The occasions, earliest first" in lab.html("ratings")

    lab.press("Use this order", **{anchor("order", None): names})

    assert lab.results()["seen"].headline.estimate == pytest.approx(0.4)
    assert (lab.config.occasion_order, lab.config.categories) == (names, ["no", "yes"])
