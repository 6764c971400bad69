"""From the ratings and the decisions to the final data."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from irrflow import storage
from irrflow.cycle import decisions, final_data, outcomes, records, sheet_files
from irrflow.cycle.coding_sheets import how_to_return
from irrflow.cycle.decisions import Facts
from irrflow.cycle.outcomes import Outcomes
from irrflow.model.cycle import FINAL_FILES, Draw, Settlement
from irrflow.model.errors import InputError, Problem, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.results import StudyResult
from irrflow.notation.numbers import counted
from irrflow.pipeline.adjudicator import absent
from irrflow.pipeline.anonymity import aliases, renamed
from irrflow.pipeline.study import ingest_study
from irrflow.pipeline.study_files import FINAL_DATA_ASKED_FOR
from irrflow.pipeline.wide_data import Described, wide_columns
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.read import Intake
from irrflow.readers.roles.rater_names import current_name, rater_called
from irrflow.settings.config import Config
from irrflow.settings.options import by_door, config_key, option

MOST_SHOWN_UNASKED = 4


@dataclass(frozen=True)
class Settled:
    """``sheet`` is the consensus sheet that was newly written, if any."""

    settlement: Settlement
    sheet: Path | None
    files: list[Path]
    lines: list[str]
    warnings: list[str]


def settle(study: Path, config: Config, write_sheet: bool = True) -> Settled:
    """Write the final data and, if asked, a sheet with the disagreements that are on none yet."""
    paths = [study / name for name in FINAL_FILES]
    for path in paths:  # after a failure, older data must not pass for the current ones
        path.unlink(missing_ok=True)
    written = None
    if write_sheet:
        with records.locked(study):
            work = _Settling(study, config)
            written = work.write_sheet()
            records.write_once(
                study / FINAL_DATA_ASKED_FOR, b"Each run keeps the final data up to date.\n"
            )
    else:
        work = _Settling(study, config)
    for path, content in zip(paths, work.contents(), strict=True):
        storage.write(path, content)
    found = work.settlement
    by_rule = ", ".join(f"{count:,} by the rule {rule}" for rule, count in found.n_by_rule.items())
    lines = [
        *([f"Wrote {counted(written[1], 'disagreement')} to {written[0]}."] if written else ()),
        f"{found.n_settled:,} of {counted(found.n_disagreements, 'disagreement')} settled"
        f"{f' ({by_rule})' * bool(by_rule)}. The final data are in {paths[0]}, and with a row "
        f"per item in {paths[1].name} and {paths[2].name}.",
    ]
    if found.n_settled < found.n_disagreements:
        again = by_door("run this command again", "bring the sheet back here")
        lines.append(f"Fill in the Decision column, save, and {again}.")
    warnings = [_unused(name, count, config.variables) for name, count in found.n_unused.items()]
    warnings += (one.message for one in absent(work.variables, config))
    warnings += (
        f"{path} was not read. If it holds the decisions, {how_to_return('Settle')}."
        for path in sheet_files.misnamed_for_consensus(study)
    )
    return Settled(found, written[0] if written else None, paths, lines, warnings)


def final_files(study: Path, config: Config) -> dict[str, bytes]:
    """Return the final data by file name, and write nothing."""
    names = (Path(name).name for name in FINAL_FILES)
    return dict(zip(names, _Settling(study, config).contents(), strict=True))


def settlement(study: Path, config: Config, intake: Intake) -> Settlement:
    """Count what is settled, and write nothing."""
    return _Settling(study, config, intake).settlement


def noted(result: StudyResult, found: Settlement | None) -> StudyResult:
    """Add the settlement to the results, with a finding on decisions that no longer hold."""
    if found is None:
        return result
    names = [one.name for one in result.variables]
    findings = defaultdict(list)
    for name, count in found.n_unused.items():
        finding = Finding("assumption", "clear", _unused(name, count, names), topic="decisions")
        findings[name if name in names else names[0]].append(finding)
    variables = (
        replace(one, findings=(*one.findings, *findings[one.name])) for one in result.variables
    )
    cycle = replace(result.cycle, settlement=found if found.has_begun else None)
    return replace(result, variables=tuple(variables), cycle=cycle)


def _unused(name: str, count: int, variables: Sequence[str] | Mapping[str, object]) -> str:
    lost = f"{counted(count, 'decision')} on {quoted(name)} in the consensus sheets"
    lost += f" {'is' if count == 1 else 'are'} not used"
    if name not in variables:
        where = f"under {config_key('formerly')}"
        return f"{lost}, as the codebook has no such variable. If it was renamed, give this name {where}."
    return (
        f"{lost}: the ratings behind them changed or moved, the item left the study, or the "
        "variable no longer applies to it. Whatever is still in dispute is listed anew."
    )


class _Settling:
    def __init__(self, study: Path, config: Config, intake: Intake | None = None) -> None:
        self.study, self.config = study, config
        self.intake = intake or ingest_study(config, study)
        self.variables = self.intake.settled()
        self.draws = [one for one in records.load_all(Draw, study) if one.purpose != "again"]
        self.described = Described.of(self.intake)
        self.cases = {one.name: outcomes.cases_of(one) for one in self.variables}
        self.on_sheets = decisions.read_sheets(
            study, config, self.variables, self.cases, self.described.facts
        )
        self.outcomes = outcomes.settle_all(
            self.variables, self.cases, self.on_sheets.decisions, config, self._second_coders()
        )

    def _second_coders(self) -> dict[str, set[str]]:
        found = defaultdict[str, set[str]](set)
        spelled = IdSpellings(self.variables[0].sampled[0], loose=self.config.loose_ids)
        for one in (one for draw in self.draws for one in draw.drawn):
            keys = (label_key(current_name(name, self.config)) for name in one.coders)
            found[spelled(one.item)].update(keys)
        return found

    @property
    def settlement(self) -> Settlement:
        found = outcomes.tally(self.outcomes.values(), self.on_sheets.n_unused(self.outcomes))
        coders, adjudicator = (
            self.variables[0].raters_in("coder"),
            self.config.consensus.adjudicator,
        )
        return replace(
            found,
            has_begun=bool(found.n_settled or sheet_files.for_consensus(self.study)),
            adjudicator_is_coder=bool(rater_called(adjudicator, coders, self.config)),
        )

    def write_sheet(self) -> tuple[Path, int] | None:
        return decisions.write_sheet(
            self.study, self.variables, self.outcomes, self.on_sheets, self._shown()
        )

    def _shown(self) -> Facts:
        """By default what the config shows on coding sheets or, where items have no ids, what describes them."""
        facts, columns = self.described.facts, self.described.columns
        known = {fold(name): name for name in columns}
        wanted = self.config.consensus.show
        if absent := [quoted(name) for name in wanted if fold(name) not in known]:
            cause = f"No column {listed(absent)} describes the items (found: {listed([*known.values()])})."
            raise InputError(Problem(cause, f"Correct {option('consensus.show')}."))
        wanted = wanted or self.config.sample.show
        if decisions.goes_by_position(self.variables[0].items):
            by_variety = sorted(facts, key=lambda name: -len(set(facts[name].values())))
            wanted = [*wanted, *by_variety[:MOST_SHOWN_UNASKED]]
        own = set(map(fold, decisions.HEADER))
        names = (known[key] for key in map(fold, wanted) if key in known and key not in own)
        return {name: columns[name] for name in names}

    def contents(self) -> tuple[bytes, bytes, bytes]:
        wide = wide_columns(self.intake, self.config, self.outcomes, self.described)
        long = final_data.long_csv(self.named())
        return long.encode(), final_data.wide_csv(wide).encode(), final_data.spss(wide)

    def named(self) -> dict[str, Outcomes]:
        """Return the outcomes as the long file shows them, with aliases where the study uses those."""
        if not self.config.report.anonymous:
            return self.outcomes
        names = aliases(self.variables[0])
        found = {}
        for ratings in self.variables:
            cases = outcomes.cases_of(renamed(ratings, names))
            found[ratings.name] = {
                item: one._replace(case=cases.get(item, one.case), by=names.get(one.by, ""))
                for item, one in self.outcomes[ratings.name].items()
            }
        return found
