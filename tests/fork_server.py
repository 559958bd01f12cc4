"""Runs the command in a fork of a process that has already imported it, which saves most of a small job's time.

The fork is a process like any other: it has its own folder, environment, workers and exit status, and runs the
`inject` fixture's code first. Only what happens during the imports and at the interpreter's exit is beyond it.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

INJECTED = Path(".site/sitecustomize.py")
_ENVIRONMENT = dict(os.environ)  # Before any test has changed it.
_PRELOADED = ["htmlmill.job.driver", "htmlmill.job.convert", "htmlmill.report", "tqdm", "duckdb"]
_PRELOADED += ["htmlmill.running", "htmlmill.corpus.guards", "htmlmill.storage.s3", "htmlmill.storage.azure"]
_PRELOADED += [f"htmlmill.corpus.{command}" for command in ("curate", "compact", "chunk", "diff")]


def injected_code():
    return INJECTED.read_text() if INJECTED.exists() else ""


def can_run(words):
    """Not if the test has a say in what is imported, nor with what may need NumPy, which the server hides."""
    usual_paths = {INJECTED.parent.absolute(), *_python_path(_ENVIRONMENT)}
    has_own_paths = os.path.exists("htmlmill") or not usual_paths.issuperset(_python_path(os.environ))
    may_need_numpy = any(word in ("ray", "inline") or word.startswith(("--step", "--config")) for word in words)
    return sys.platform == "linux" and not (has_own_paths or "sys.modules" in injected_code() or may_need_numpy)


def run(words, timeout, cwd="."):
    with tempfile.NamedTemporaryFile("r") as stdout, tempfile.NamedTemporaryFile("r") as stderr:
        request = [words, os.path.abspath(cwd), dict(os.environ), injected_code(), [stdout.name, stderr.name], timeout]
        print(json.dumps(request), file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        assert status != -signal.SIGALRM, f"{words} took over {timeout} s"
        return subprocess.CompletedProcess(words, status, stdout.read(), stderr.read())


def _python_path(environment):
    return {Path(path).absolute() for path in environment.get("PYTHONPATH", "").split(os.pathsep) if path}


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__], env=_ENVIRONMENT, text=True, **pipes)
    atexit.register(server.communicate)
    return server


def _serve():
    """Returns in each fork, with its request."""
    from htmlmill.workers.worker import do_without_numpy, load

    do_without_numpy()
    for module in _PRELOADED:
        load(module)
    gc.freeze()  # A collection in a fork would write to every page that it shares with the server.
    for line in sys.stdin:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _become_the_command(words, folder, environment, injected, outputs, timeout):
    from htmlmill import cli

    signal.alarm(timeout)
    for number, path in enumerate([os.devnull, *outputs]):
        os.dup2(descriptor := os.open(path, os.O_RDWR | os.O_APPEND), number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = words
    exec(injected, {})

    def parse(argv, original=cli._parse):
        """The command would take this process for a caller's, because it has imported Arrow."""
        arguments = original(argv)
        handler = arguments.handler
        arguments.handler = lambda given: handler(type(given)(**vars(given) | {"own_process": True}))
        return arguments

    cli._parse = parse
    try:
        runpy.run_module("htmlmill", run_name="__main__")
    except SystemExit as end:  # Taking the interpreter apart would last longer than many a command.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code)


if __name__ == "__main__":
    _become_the_command(*_serve())
