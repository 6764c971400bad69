"""The settings that steer the analysis of a variable, and what it is judged against."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from irrflow.notation.bands import BenchmarkName
from irrflow.notation.statistics import icc_id, standard_icc_form
from irrflow.settings.fields import Group, Settings, Word, setting
from irrflow.settings.models import ModelTesting


def _as_share(value: object) -> object:
    try:
        number = float(str(value).rstrip("% "))
    except ValueError:
        return value
    return number / 100 if number > 1 else number


class Estimation(Settings):
    """What can be set for all variables at once, or for one."""

    coefficient: Word[str] | None = setting(
        "The headline, such as gwet_ac1, if not the design's.", None, Group.STATISTICS, "ID"
    )
    icc_form: Annotated[str, AfterValidator(standard_icc_form)] | None = setting(
        "The ICC to lead with for ordered variables, such as '3,1'.", None, Group.STATISTICS, "2,1"
    )
    tolerance: float | None = setting(
        "Scores, or events' onsets, this close count as agreeing.",
        None,
        Group.STATISTICS,
        "X",
        ge=0,
    )


class Inference(ModelTesting):
    """What holds for the whole study."""

    confidence: Annotated[float, BeforeValidator(_as_share)] = setting(
        "The confidence level.", 0.95, Group.STATISTICS, "X", ge=0.5, lt=1
    )
    intervals: Word[Literal["default", "conventional"]] = setting(
        "Which intervals the report leads with.", "default", Group.STATISTICS, "KIND"
    )


class Weighting(Settings):
    """What only one variable can have."""

    weights: tuple[tuple[float, ...], ...] | None = setting(
        "Your own agreement weights, 1 on the diagonal, in category order."
    )


class Analysis(Weighting, Inference, Estimation):
    """All that the estimates of one variable depend on."""

    @property
    def wanted(self) -> str | None:
        """The statistic that the user chose to lead with."""
        return self.coefficient or (self.icc_form and icc_id(self.icc_form))


class Criteria(Settings):
    """None takes the default of the coefficient's family."""

    standard: float | None = setting(
        "The pass mark: .60 for kappa, .667 for alpha, .75 for an ICC.",
        None,
        Group.STATISTICS,
        "X",
        ge=0,
        le=1,
    )
    benchmark: Word[BenchmarkName] | None = setting(
        "Whose verbal bands to use.", None, Group.STATISTICS, "NAME"
    )
