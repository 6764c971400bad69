"""A variable's result in a sentence or two of plain APA text, whatever its design."""

from irrflow.model.estimate import Estimate
from irrflow.model.results import FORMAT, StudyResult, VariableResult
from irrflow.report import model_outcomes, reference
from irrflow.report.citations import Bibliography
from irrflow.report.context import ReportContext
from irrflow.report.occasions import intra_sentence
from irrflow.report.sentences import apa_sentence, rich_sentence
from irrflow.report.text import as_plain, joined
from irrflow.settings.report import ReportSettings


def summary_sentence(result: VariableResult | Estimate) -> str:
    if isinstance(result, Estimate):
        return apa_sentence(result)
    said = [rich_sentence(result) if result.headline else "", intra_sentence(result)]
    if result.against_reference or result.models:
        context = ReportContext(StudyResult(FORMAT, (result,)), ReportSettings(), anonymous=False)
        said += reference.outcomes(context)
        said += model_outcomes.of_variable(context, result) if result.models else ()
    return as_plain(Bibliography().resolve(joined(said)))
