import pandas as pd
import pyreadstat
import pytest
from support import read_files


@pytest.mark.slow
@pytest.mark.parametrize("skipped", [2, -99])
def test_a_qualtrics_export_for_spss_keeps_its_missing_codes(tmp_path, skipped):
    ana, ben = [1, 2, 3, 4] * 5, [1, 2, 3, 3] * 4 + [5, 5, 3, skipped]
    frame = pd.DataFrame(
        {
            "StartDate": "2026-01-01 10:00:00",
            "Finished": 1,
            "ResponseId": [f"R_{number:015}" for number in range(40)],
            "coder": ["Ana"] * 20 + ["Ben"] * 20,
            "clip_id": [f"c{number}" for number in range(20)] * 2,
            "tone": ana + ben,
        }
    )
    pyreadstat.write_sav(frame, tmp_path / "survey.sav", missing_ranges={"tone": [5]})

    intake = read_files(tmp_path / "survey.sav", level="nominal")

    (tone,) = intake.settled()
    assert intake.sources[0].tool == "Qualtrics"
    assert tone.categories == ("1", "2", "3", "4")
    assert len(tone.value) == 40 - 2 - (skipped == -99)
