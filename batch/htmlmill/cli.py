"""The command. It imports what a subcommand needs only once that is chosen, because `show` must start at once."""

import argparse
import os
import signal
import sys
from collections.abc import Collection
from typing import Any, NoReturn

from htmlmill import __version__
from htmlmill.errors import BUG, UsageError, describe_bug
from htmlmill.options import (
    ALL_FIELDS,
    CHUNK_NAMES,
    CURATE_NAMES,
    DIFF_NAMES,
    FIELDS,
    make_curate_options,
    make_options,
    read_config,
)
from htmlmill.terminal import say, say_bug
from htmlmill.values import columns, conditions, globs, paths, suggestion

_GROUPS = {
    "page": "text and encoding",
    "input": "the input",
    "corpus": "which rows stay",
    "chunks": "the size",
    "job": "the job",
}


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


def _restart_in_utf8(arguments: argparse.Namespace) -> None:
    if arguments.own_process and sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
        # Files are known by name, and a name must read the same in a terminal's locale and in cron's.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})


def _run(arguments: argparse.Namespace) -> int:
    _restart_in_utf8(arguments)
    from htmlmill.job.run import run_job

    options = make_options(*_layers(arguments))
    return run_job(arguments.inputs, arguments.output, options, arguments.config, arguments.own_process).exit_status


def _curate(arguments: argparse.Namespace) -> int:
    options = make_curate_options(*_layers(arguments))
    _prepare(arguments)
    from htmlmill.curate.job import curate_job

    return curate_job(arguments.inputs, arguments.output, options, arguments.config, arguments.own_process).exit_status


def _chunk(arguments: argparse.Namespace) -> int:
    options = make_curate_options(*_layers(arguments))
    _prepare(arguments)
    from htmlmill.curate.chunk import chunk_job

    return chunk_job(arguments.inputs, arguments.output, options, arguments.config, arguments.own_process).exit_status


def _diff(arguments: argparse.Namespace) -> int:
    options = make_curate_options(*_layers(arguments))
    _prepare(arguments)
    from htmlmill.curate.diff import diff_job

    paths = arguments.old, arguments.new, arguments.output
    return diff_job(*paths, options, arguments.config, arguments.own_process).exit_status


def _prepare(arguments: argparse.Namespace) -> None:
    """A process of the command's own starts sooner if it is set up as a worker is."""
    _restart_in_utf8(arguments)
    if arguments.own_process:
        from htmlmill.workers.worker import load, tune_process

        tune_process()
        load("htmlmill.curate.job")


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
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def _parse(argv: list[str] | None) -> argparse.Namespace:
    arguments, unknown = _parser().parse_known_args(argv)
    for word in unknown:
        if word.startswith("-"):
            flag = word.partition("=")[0]
            raise UsageError(f"unknown option {flag}{suggestion(flag, arguments.flags)}")
        if "inputs" not in arguments:
            raise UsageError(f"one argument too many: {word}")
        arguments.inputs.append(word)  # argparse leaves inputs that follow an option unclaimed.
    return arguments


def _parser() -> _Parser:
    parser = _Parser(prog="htmlmill", description="Raw HTML bytes in, html_content and text rows in Parquet out.")
    parser.add_argument("--version", action="version", version=f"htmlmill {__version__}")
    commands = parser.add_subparsers(required=True, metavar="run|show|report|curate|chunk|diff")

    run = commands.add_parser("run", help="convert pages to Parquet", usage="%(prog)s INPUT... -o OUT [options]")
    run.add_argument("inputs", nargs="+", metavar="INPUT", help="a file of pages, a folder or a glob")
    run.add_argument("-o", "--output", required=True, metavar="OUT", help="a folder, or NAME.parquet for one file")
    _add_options(run, FIELDS)

    show = commands.add_parser("show", help="print the text of one page", usage="%(prog)s FILE|- [options]")
    show.add_argument("file", metavar="FILE", help="an HTML file, or - for standard input")
    show.add_argument("--json", dest="as_json", action="store_true", help="print all the columns as one object")
    show.add_argument("--explain", action="store_true", help="say how the encoding was chosen")
    show.add_argument("--url", help="the page's address, for its domain and its links")
    show.add_argument("--content-type", metavar="TYPE", help="the page's HTTP Content-Type header")
    _add_options(show, [name for name, field in FIELDS.items() if field.metadata["scope"] == "page"])

    report = commands.add_parser("report", help="sum up the rows of a run, a corpus or its chunks")
    report.add_argument("output", metavar="OUT", help="a folder or file that `run`, `curate` or `chunk` wrote")
    report.add_argument("--json", dest="as_json", action="store_true", help="print the report as JSON")
    report.add_argument("--html", dest="html_path", metavar="FILE", help="also write a page with charts and samples")

    usage = "%(prog)s TABLE... -o CORPUS [options]"
    curate = commands.add_parser("curate", help="keep one current, usable row for each page", usage=usage)
    curate.add_argument("inputs", nargs="+", metavar="TABLE", help="rows from `run`, or Parquet with text and url")
    kinds = "a folder, NAME.parquet, or NAME.jsonl with or without .gz, .zst, .bz2 or .xz"
    curate.add_argument("-o", "--output", required=True, metavar="CORPUS", help=kinds)
    _add_options(curate, CURATE_NAMES)

    usage = "%(prog)s CORPUS... -o CHUNKS [options]"
    chunk = commands.add_parser("chunk", help="cut pages into pieces to embed", usage=usage)
    chunk.add_argument("inputs", nargs="+", metavar="CORPUS", help="a corpus, or any table that `curate` takes")
    chunk.add_argument("-o", "--output", required=True, metavar="CHUNKS", help=kinds)
    _add_options(chunk, CHUNK_NAMES)

    usage = "%(prog)s OLD NEW -o FILE.parquet [options]"
    diff = commands.add_parser("diff", help="list the pages or chunks that were added, changed or deleted", usage=usage)
    diff.add_argument("old", metavar="OLD", help="a corpus, chunks, or Parquet with text and url")
    diff.add_argument("new", metavar="NEW", help="a later one")
    diff.add_argument("-o", "--output", required=True, metavar="FILE.parquet", help="where the changes go")
    _add_options(diff, DIFF_NAMES)

    handlers = {run: _run, show: _show, report: _report, curate: _curate, chunk: _chunk, diff: _diff}
    for command, handler in handlers.items():
        command.set_defaults(handler=handler, flags=list(command._option_string_actions))
    return parser


def _add_options(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    """A flag for each of the named options. Flags that are not given stay None and leave the config be."""
    parser.add_argument("--config", metavar="FILE.toml", help="read options from a file; flags beat it")
    groups = {scope: parser.add_argument_group(title) for scope, title in _GROUPS.items()}
    for name in names:
        field = ALL_FIELDS[name]
        group, metavar = groups[field.metadata["scope"]], field.metadata["metavar"]
        flag, help = f"--{name.replace('_', '-')}", field.metadata["help"].replace("%", "%%")
        if field.type is bool:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=help)
        elif metavar:
            action = "append" if field.metadata["parse"] in (globs, conditions, columns, paths) else "store"
            group.add_argument(flag, action=action, metavar=metavar, help=help)
