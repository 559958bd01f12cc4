"""The command. It imports what a subcommand needs only once that is chosen, because `show` must start at once."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Collection
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from htmlmill import __version__
from htmlmill.errors import BUG, StepError, UsageError, describe_bug
from htmlmill.options import (
    ALL_FIELDS,
    FIELDS,
    ChunkOptions,
    CompactOptions,
    CurateOptions,
    DiffOptions,
    JobOptions,
    command_with,
    make_options,
    names_of,
    options_for,
    read_config,
)
from htmlmill.terminal import say, say_bug, say_traceback
from htmlmill.values import columns, conditions, globs, paths, steps, suggestion

_GROUPS = {
    "page": "the text and its encoding",
    "input": "the input",
    "corpus": "which pages stay, and what of them",
    "chunks": "the chunks",
    "job": "the job",
}
_ABOUT = """Turns crawls of raw HTML into a text corpus, for search and language models.

  crawl --run--> rows --curate--> corpus [--chunk--> chunks] --diff--> changes
                 rows --compact--> the same rows, less those that no corpus can need"""
_EXAMPLES = {
    "htmlmill": """htmlmill run crawl -o rows --content main
  htmlmill curate rows -o corpus --preset search

`htmlmill COMMAND --help` lists a command's options.""",
    "run": "htmlmill run crawl 'more/*.warc.gz' -o rows --content main",
    "curate": "htmlmill curate rows -o corpus --preset pretraining --languages en",
    "compact": "htmlmill compact rows",
    "chunk": "htmlmill chunk corpus -o chunks --max-chars 1000",
    "diff": "htmlmill diff corpus/monday corpus/tuesday -o changes.parquet",
    "report": "htmlmill report rows --html report.html",
    "show": "htmlmill show page.html --content main --format markdown",
}
# A command's help has these first, beside its output.
_COMMON = "preset content format sections html metadata languages where dropped missing_ok ignore".split()


def main(argv: list[str] | None = None) -> int:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    arguments = argparse.Namespace()
    try:
        arguments = _parse(argv)
        arguments.own_process = argv is None and "pyarrow" not in sys.modules
        status: int = arguments.handler(arguments)
        print(end="", flush=True)  # A closed pipe must show here, not at exit.
        return status
    except UsageError as error:
        say(str(error))
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again while closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        if isinstance(error, StepError):
            say_traceback(error.traceback)
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted")
        sys.stderr.flush()
        os._exit(130)  # An orderly exit would wait for requests to a remote store.
    except Exception as error:
        if getattr(arguments, "executor", None) == "inline":  # A debugger wants the exception itself.
            error.add_note(BUG)
            raise
        say_bug(describe_bug(error))
        return 1


def _interrupt(*_: object) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # An impatient second press must not cut the clean-up short.
    raise KeyboardInterrupt


def _run(arguments: argparse.Namespace) -> int:
    options = make_options(*_layers(arguments))
    _set_up_process(arguments, options)
    from htmlmill.running import run_job

    return run_job(arguments.inputs, arguments.output, options, arguments.config, arguments.own_process).exit_status


def _curate(arguments: argparse.Namespace) -> int:
    options = options_for(CurateOptions, *_layers(arguments))
    module, invocation = _prepare(arguments, options, "htmlmill.corpus.curate")
    return int(module.curate_job(arguments.inputs, arguments.output, options, invocation).exit_status)


def _compact(arguments: argparse.Namespace) -> int:
    options = options_for(CompactOptions, *_layers(arguments))
    module, invocation = _prepare(arguments, options, "htmlmill.corpus.compact")
    return int(module.compact_job(arguments.rows, options, invocation).exit_status)


def _chunk(arguments: argparse.Namespace) -> int:
    options = options_for(ChunkOptions, *_layers(arguments))
    module, invocation = _prepare(arguments, options, "htmlmill.corpus.chunk")
    return int(module.chunk_job(arguments.inputs, arguments.output, options, invocation).exit_status)


def _diff(arguments: argparse.Namespace) -> int:
    options = options_for(DiffOptions, *_layers(arguments))
    module, invocation = _prepare(arguments, options, "htmlmill.corpus.diff")
    return int(module.diff_job(arguments.old, arguments.new, arguments.output, options, invocation).exit_status)


def _set_up_process(arguments: argparse.Namespace, options: JobOptions) -> None:
    """A process of the command's own starts sooner if it is set up as a worker is."""
    if not arguments.own_process:
        return
    if sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
        # Files are known by name, and a name must read the same in a terminal's locale and in cron's.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    from htmlmill.workers.worker import do_without_numpy, tune_process

    tune_process()
    if options.executor == "local" and not getattr(options, "steps", ()):
        do_without_numpy()


def _prepare(arguments: argparse.Namespace, options: JobOptions, module: str) -> tuple[Any, Any]:
    """The command's module and its `Invocation`."""
    _set_up_process(arguments, options)
    if arguments.own_process:
        from htmlmill.workers.worker import load

        load(module)
    from htmlmill.corpus.session import Invocation

    return import_module(module), Invocation(arguments.config, arguments.own_process)


def _show(arguments: argparse.Namespace) -> int:
    from htmlmill.show import show

    return show(
        arguments.file,
        make_options(*_layers(arguments)),
        url=arguments.url,
        content_type=arguments.content_type,
        as_json=arguments.as_json,
        explain=arguments.explain,
    )


def _report(arguments: argparse.Namespace) -> int:
    from htmlmill.report import report

    return report(arguments.output, as_json=arguments.as_json, html_path=arguments.html_path)


def _layers(arguments: argparse.Namespace) -> list[dict[str, Any]]:
    flags = {name.replace("_", "-"): value for name, value in vars(arguments).items() if name in ALL_FIELDS}
    return [read_config(arguments.config) if arguments.config else {}, flags]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        layout = partial(argparse.RawDescriptionHelpFormatter, max_help_position=28)
        super().__init__(allow_abbrev=False, formatter_class=layout, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def _parse(argv: list[str] | None) -> argparse.Namespace:
    arguments, unknown = _parser().parse_known_args(argv)
    for word in unknown:
        if word.startswith("-"):
            flag = word.partition("=")[0]
            other = command_with("steps" if flag == "--step" else flag[2:].replace("-", "_"))
            is_of_another = other not in (None, "run") and flag != "--steps"
            hint = f"; it is one of `htmlmill {other}`" if is_of_another else suggestion(flag, arguments.flags)
            raise UsageError(f"unknown option {flag}{hint}")
        if "inputs" not in arguments:
            raise UsageError(f"one argument too many: {word}")
        arguments.inputs.append(word)  # argparse leaves inputs that follow an option unclaimed.
    return arguments


def _parser() -> _Parser:
    parser = _Parser(prog="htmlmill", description=_ABOUT, epilog=f"example:\n  {_EXAMPLES['htmlmill']}")
    parser.add_argument("--version", action="version", version=f"htmlmill {__version__}")
    commands = parser.add_subparsers(
        required=True, title="commands", metavar="run|curate|compact|chunk|diff|report|show"
    )

    def add(name: str, handler: Callable[[argparse.Namespace], int], usage: str, help: str) -> _Parser:
        about = f"{help.capitalize()}.\n\nexample:\n  {_EXAMPLES[name]}"
        command = commands.add_parser(name, help=help, usage=f"%(prog)s {usage} [options]", description=about)
        command.set_defaults(handler=handler, flags=command._option_string_actions)
        return command

    run = add("run", _run, "INPUT... -o OUT", "convert each page to a row of text, redoing only what changed")
    formats = "files, folders or globs of HTML, WARC, Parquet, Arrow, JSON, CSV, tar or zip"
    run.add_argument("inputs", nargs="+", metavar="INPUT", help=formats)
    run.add_argument("-o", "--output", required=True, metavar="OUT", help="a folder, or NAME.parquet for one file")
    _add_options(run, FIELDS)

    curate = add("curate", _curate, "TABLE... -o CORPUS", "keep one current, usable row for each page")
    curate.add_argument("inputs", nargs="+", metavar="TABLE", help="rows from `run`, or Parquet with text and url")
    kinds = "a folder, NAME.parquet, or NAME.jsonl with or without .gz, .zst, .bz2 or .xz"
    curate.add_argument("-o", "--output", required=True, metavar="CORPUS", help=kinds)
    _add_options(curate, names_of(CurateOptions))

    compact = add("compact", _compact, "ROWS", "remove the old rows that no later corpus can need")
    compact.add_argument("rows", metavar="ROWS", help="a folder or file that `run` wrote")
    _add_options(compact, names_of(CompactOptions))

    chunk = add("chunk", _chunk, "CORPUS... -o CHUNKS", "cut pages into pieces to embed")
    chunk.add_argument("inputs", nargs="+", metavar="CORPUS", help="a corpus, or any table that `curate` takes")
    chunk.add_argument("-o", "--output", required=True, metavar="CHUNKS", help=kinds)
    _add_options(chunk, names_of(ChunkOptions))

    diff = add("diff", _diff, "OLD NEW -o FILE.parquet", "list the pages or chunks that were added, changed or deleted")
    diff.add_argument("old", metavar="OLD", help="a corpus, chunks, or Parquet with text and url")
    diff.add_argument("new", metavar="NEW", help="a later one")
    diff.add_argument("-o", "--output", required=True, metavar="FILE.parquet", help="where the changes go")
    _add_options(diff, names_of(DiffOptions))

    report = add("report", _report, "OUT", "say whether last night was good, or what is in a corpus")
    report.add_argument("output", metavar="OUT", help="a folder or file that `run`, `curate` or `chunk` wrote")
    report.add_argument("--json", dest="as_json", action="store_true", help="print the report as JSON")
    report.add_argument("--html", dest="html_path", metavar="FILE", help="also write a page with charts and samples")

    show = add("show", _show, "FILE|-", "print the text of one page")
    show.add_argument("file", metavar="FILE", help="an HTML file, or - for standard input")
    show.add_argument("--json", dest="as_json", action="store_true", help="print all the columns as one object")
    explains = "say how the encoding was chosen, and what --content main dropped"
    show.add_argument("--explain", action="store_true", help=explains)
    show.add_argument("--url", help="the page's address, for its domain and its links")
    show.add_argument("--content-type", metavar="TYPE", help="the page's HTTP Content-Type header")
    _add_options(show, [name for name, field in FIELDS.items() if field.metadata["scope"] == "page"])
    return parser


def _add_options(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    """A flag for each of the named options. Flags that are not given stay None and leave the config be."""
    parser.epilog = "Each switch has an opposite, --no-NAME, to override a config or a preset."
    groups = {scope: parser.add_argument_group(title) for scope, title in _GROUPS.items()}
    for name in sorted(names, key=lambda option: (*_COMMON, option).index(option)):
        field = ALL_FIELDS[name]
        group, metavar = parser if name in _COMMON else groups[field.metadata["scope"]], field.metadata["metavar"]
        flag, help = "step" if name == "steps" else name.replace("_", "-"), field.metadata["help"].replace("%", "%%")
        if field.type is bool and field.default is False:
            group.add_argument(f"--{flag}", action="store_true", default=None, help=help)
            group.add_argument(f"--no-{flag}", dest=name, action="store_false", default=None, help=argparse.SUPPRESS)
        elif field.type is bool:
            group.add_argument(f"--{flag}", action=argparse.BooleanOptionalAction, help=help)
        elif metavar:
            action = "append" if field.metadata["parse"] in (globs, conditions, columns, paths, steps) else "store"
            group.add_argument(f"--{flag}", dest=name, action=action, metavar=metavar, help=help)
    parser.add_argument("--config", metavar="FILE.toml", help="read options from a file; flags beat it")
