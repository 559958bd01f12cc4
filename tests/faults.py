"""Code for the `inject` fixture, which makes the processes of a job fail in chosen ways."""

from pathlib import Path

from jobs import wait_until, write

# Such pages are not UTF-8, so they must pass through the decoder, which can be wrapped.
POISON = b"<p>poison \xe9</p>"


def on_poison(action):
    """Runs a statement in the worker when it meets the poison page, after noting the worker's process id."""
    return f"""
import os, re, signal, time
from htmlmill.encoding import Decoder
original = Decoder.decode
def decode(self, raw, **hints):
    if b"poison" in raw:
        first = not os.path.exists({str(Path("met").absolute())!r})
        with open({str(Path("met").absolute())!r}, "a") as file:
            print(os.getpid(), file=file)
        {action}
    return original(self, raw, **hints)
Decoder.decode = decode
"""


CRASH = "os.kill(os.getpid(), signal.SIGKILL)"
HANG = "re.match('(a+)+b', 'a' * 99)"  # Compiled code that holds the interpreter lock.


def poisoned_worker():
    return int(wait_until(lambda: Path("met").exists() and Path("met").read_text().split())[-1])


def write_poison(path="in/020.html"):
    write(path, POISON)


def forbid(part):
    """Denies access to paths that hold a word. File modes would not do, because root ignores them."""
    return f"""
import sys
def hook(event, arguments):
    if event in ("open", "os.scandir") and {part!r} in str(arguments[0]):
        raise PermissionError(13, "Permission denied")
sys.addaudithook(hook)
"""


def die_at_change(number):
    """Kills the whole job just before its nth rename or delete of a shard."""
    return f"""
import os, signal, sys
driver = int(os.environ.setdefault("DRIVER", str(os.getpid())))
def hook(event, arguments):
    if event in ("os.rename", "os.remove") and any(str(argument).endswith(".parquet") for argument in arguments):
        with open("changes", "a") as file:
            file.write("x")
        if os.path.getsize("changes") == {number}:
            os.kill(driver, signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
"""
