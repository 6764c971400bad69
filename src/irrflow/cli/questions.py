"""Problems and questions: asked at a terminal, and printed as text or JSON elsewhere."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from rich.prompt import IntPrompt, Prompt

from irrflow.cli import terminal
from irrflow.model.errors import Choice, InputError, Problem
from irrflow.model.results import FORMAT
from irrflow.settings.config import Config
from irrflow.settings.options import answered, arguments, as_command
from irrflow.settings.problems import described

T = TypeVar("T")


def asking(config: Config, attempt: Callable[[Config], T]) -> tuple[Config, T]:
    """At a terminal, ask each question and try again; elsewhere a question stays an error."""
    added: list[str] = []
    while True:
        try:
            found = attempt(config)
        except InputError as error:
            questions = [problem for problem in error.problems if problem.choices]
            if not questions or not terminal.is_interactive():
                raise
            choice = _ask(questions[0])
            config, added = answered(config, choice), added + arguments(choice)
        else:
            if added:
                again = f"\nTo give the same answers again, add: {as_command(added)}\n"
                terminal.say_command(again, "dim")
            return config, found


def _ask(problem: Problem) -> Choice:
    terminal.say(f"\n{problem.located}", "bold")
    choice = problem.choices[0]
    if len(problem.choices) > 1 or not choice.is_order:
        numbers = _listed([described(one) for one in problem.choices])
        terminal.say("  0. stop here, and change the files")
        if not (number := IntPrompt.ask("Which", choices=[*numbers, "0"], show_choices=False)):
            raise InputError(problem)
        choice = problem.choices[number - 1]
    if not choice.is_order:
        return choice
    key, labels = next(pair for pair in choice.settings.items() if isinstance(pair[1], list))
    numbers, order = _listed(labels), list[str]()
    ends = "earliest to latest" if key == "occasion_order" else "lowest to highest"
    while sorted(order) != sorted(numbers):
        typed = Prompt.ask(f"Type all their numbers, from {ends}")
        order = typed.replace(",", " ").split()
    return replace(choice, settings={key: [labels[int(one) - 1] for one in order]})


def _listed(labels: list[str]) -> list[str]:
    for number, label in enumerate(labels, 1):
        terminal.say(f"  {number}. {label}")
    return [str(number) for number in range(1, len(labels) + 1)]


def as_json(error: InputError) -> str:
    problems = [
        {
            **{
                name: getattr(one, name)
                for name in ("cause", "mend", "file", "rows", "column", "line")
            },
            "choices": [
                {
                    "label": choice.label,
                    "preview": choice.preview,
                    "variable": choice.variable,
                    "arguments": arguments(choice),
                }
                for choice in one.choices
            ],
        }
        for one in error.problems
    ]
    return json.dumps({"format": FORMAT, "problems": problems}, indent=1)
