"""Reading files for a command, and asking about what is ambiguous."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from rich.prompt import IntPrompt, Prompt

from irrflow.cli import terminal
from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.readers.labels import fold
from irrflow.readers.options import Reading, VariableReading
from irrflow.readers.read import Intake, read, variable_names


def read_with_levels(
    files: Mapping[str, Path], options: Reading, levels: Mapping[str, str]
) -> Intake:
    return read(files, with_levels(options, levels, partial(variable_names, files, options)))


def with_levels(
    options: Reading, levels: Mapping[str, str], found: Callable[[], list[str]]
) -> Reading:
    for name, level in levels.items():
        options = _with_variables_listed(options, found)
        known = [variable for variable in options.variables if fold(variable) == fold(name)]
        if not known:
            cause = f"--level names {quoted(name)}, which is not a variable (found: {listed(list(options.variables))})."
            raise InputError(Problem(cause, "Correct the name, or add it with --variable."))
        options = _with(options, Choice("", "level", level, known[0]))
    return options


def _with_variables_listed(options: Reading, found: Callable[[], list[str]]) -> Reading:
    """List all variables before one gets a setting of its own, or it would become the only one."""
    return (
        options
        if options.variables
        else options.updated(variables=dict.fromkeys(found(), VariableReading()))
    )


def read_asking(files: Mapping[str, Path], options: Reading, levels: Mapping[str, str]) -> Intake:
    """At a terminal, turn each ambiguity into a question; elsewhere it stays an error."""
    levels = dict(levels)
    while True:
        try:
            intake = read_with_levels(files, options, levels)
            intake.settled()
        except InputError as error:
            questions = [problem for problem in error.problems if problem.choices]
            if not questions or not terminal.is_interactive():
                raise
            about_variables = [problem for problem in questions if problem.choices[0].variable]
            for choice in map(_ask, about_variables or questions[:1]):
                if choice.key == "level" and choice.variable:
                    levels[choice.variable] = str(choice.value)
                    continue
                if choice.variable:
                    options = _with_variables_listed(
                        options, partial(variable_names, files, options)
                    )
                options = _with(options, choice)
        else:
            return intake


def _ask(problem: Problem) -> Choice:
    first = problem.choices[0]
    is_order = first.key == "categories" and isinstance(first.value, list)
    labels = (
        list(first.value)
        if is_order and isinstance(first.value, list)
        else [choice.label for choice in problem.choices]
    )
    terminal.say(f"\n{str(problem).rsplit(chr(10), 1)[0]}", "bold")
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    for number, label in zip(numbers, labels, strict=True):
        terminal.say(f"  {number}. {label}")
    if not is_order:
        return problem.choices[IntPrompt.ask("Which", choices=numbers) - 1]
    order: list[str] = []
    while sorted(order) != sorted(numbers):
        order = (
            Prompt.ask("Type all their numbers, from lowest to highest").replace(",", " ").split()
        )
    return Choice("", first.key, [labels[int(number) - 1] for number in order], first.variable)


def _with(options: Reading, choice: Choice) -> Reading:
    if choice.variable is not None:
        own = options.variables[choice.variable].model_copy(update={choice.key: choice.value})
        return options.updated(variables=options.variables | {choice.variable: own})
    return options.updated(
        **{
            choice.key: {choice.value: VariableReading()}
            if choice.key == "variables"
            else choice.value
        }
    )
