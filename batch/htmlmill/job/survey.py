"""Has the workers look into the large files that need work, to learn their columns and their pieces."""

from dataclasses import dataclass, field

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.job.convert import LOOSE_LAYOUT, Layout, SurveyTask
from htmlmill.job.messages import Executor, Failed
from htmlmill.job.shards import SHARD_NAME
from htmlmill.job.units import Unit
from htmlmill.options import Options
from htmlmill.rows.roles import NoHtmlColumn, find_roles
from htmlmill.sources import files
from htmlmill.sources.model import Piece, Source, Survey


@dataclass
class Findings:
    surveys: dict[Unit, tuple[Survey, Layout]] = field(default_factory=dict)
    failures: dict[Unit, str] = field(default_factory=dict)
    strays: dict[Unit, str] = field(default_factory=dict)
    """Tables that merely lie in an input folder, with what they are."""
    checksums: dict[str, int] = field(default_factory=dict)


def survey_units(units: list[Unit], known: set[str], options: Options, executor: Executor) -> Findings:
    """`known` names the files that have rows in the output."""
    among_pages = any(source.kind == "page" for unit in units if unit.loose for source in unit.sources)

    def may_be_stray(source: Source) -> bool:
        return source.walked and source.name not in known

    def is_wanted(unit: Unit) -> bool:
        """Each part of a split job must learn which pieces there are, and which files to expect no shard from."""
        source, (part, parts) = unit.sources[0], options.shard
        shared = source.kind == "parquet" or (source.kind == "jsonl" and among_pages and may_be_stray(source))
        return unit.needs_work and (unit.loose or shared or unit.part_of(0, parts) == part)

    wanted = list(filter(is_wanted, units))
    tasks = [SurveyTask(unit.sources[0], options) for unit in wanted if not unit.loose]
    outcomes = {task.source.name: outcome for task, outcome in executor.run(tasks)}
    # Shards of htmlmill are input only where there is no other. `run . -o second` must not read `first` as well.
    outputs = {name for name, it in outcomes.items() if not isinstance(it, Failed) and it[0].is_output}
    names = (source.name for unit in units for source in unit.sources if source.kind != "maybe")
    only_outputs = all(name in outputs or SHARD_NAME.fullmatch(name.rpartition("/")[2]) for name in names)
    findings = Findings()
    for unit in wanted:
        source = unit.sources[0]
        if unit.loose:
            findings.surveys[unit] = Survey(files.SCHEMA, [Piece(unit.loose_weight)], is_empty=False), LOOSE_LAYOUT
        elif isinstance(outcome := outcomes[source.name], Failed):
            if among_pages and may_be_stray(source) and ".json." in source.name.lower():
                findings.strays[unit] = "other file"
            else:
                findings.failures[unit] = outcome.reason
        elif source.name in outputs and may_be_stray(source) and not only_outputs:
            findings.strays[unit] = "output of htmlmill"
        elif outcome[0].is_empty and source.name in known:  # What a failed export leaves must not cost the only copy.
            findings.failures[unit] = "it is empty now; to drop its rows, delete it and use --prune"
        else:
            survey, findings.checksums[source.name] = outcome
            try:
                findings.surveys[unit] = survey, _layout(source, survey, options)
            except NoHtmlColumn:
                if not (among_pages and may_be_stray(source)):
                    raise
                findings.strays[unit] = "table without HTML"
    if len(findings.surveys) == len(units) and all(survey.is_empty for survey, _ in findings.surveys.values()):
        raise UsageError(f"no pages in {units[0].sources[0].location}: it has no rows")
    return findings


def _layout(source: Source, survey: Survey, options: Options) -> Layout:
    if source.kind == "warc" or set(survey.schema.types) == {pa.null()}:  # The user's column names cannot mean these.
        options = Options()
    return Layout(survey.schema, find_roles(survey.schema, options, source.location))
