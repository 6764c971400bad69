"""What every figure needs: the study's words and the SVG templates."""

from jinja2 import Environment

from irrflow.model.results import VariableResult
from irrflow.report.context import ReportContext
from irrflow.report.document import Figure
from irrflow.report.figures.geometry import WIDTH
from irrflow.report.text import Text, as_plain, printable

# In points: what a letter page has left beside a heading, a title and a note.
TALLEST = 490


class Canvas:
    def __init__(self, context: ReportContext, templates: Environment) -> None:
        self.context, self.templates = context, templates

    def draw(
        self, template: str, name: str, title: Text, note: Text, height: float, **values: object
    ) -> Figure:
        svg = self.templates.get_template(f"figures/{template}.svg").render(
            title=as_plain(title), width=WIDTH, height=height, **values
        )
        scale = min(1, TALLEST / height)
        return Figure(name, title, printable(svg), WIDTH * scale, height * scale, note)

    def title(self, key: str, result: VariableResult, **values: object) -> Text:
        return self.context.say(f"figure.{key}", **values) + self.of(result)

    def of(self, result: VariableResult) -> str:
        return f": {self.context.label(result)}" * self.context.several
