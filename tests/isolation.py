"""A network namespace that has only loopback. Ray, Spark and cloud clients look for other hosts when they start.

`python tests/isolation.py COMMAND...` runs a command in one.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1  # SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP
_REQUEST = struct.Struct("16sH22x")
_UNSHARE = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


def can_isolate():
    return bool(shutil.which("unshare")) and not subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode


def isolated_command(*words):
    return [*_UNSHARE, sys.executable, os.path.abspath(__file__), "--inside", *map(str, words)]


def is_isolated():
    if sys.platform != "linux":
        return False
    with socket.socket() as probe:
        answers = {
            name: fcntl.ioctl(probe, _GET_FLAGS, _REQUEST.pack(name.encode(), 0)) for _, name in socket.if_nameindex()
        }
    return [name for name, answer in answers.items() if _REQUEST.unpack(answer)[1] & _UP] == ["lo"]


def main(words):
    if words[0] == "--inside":
        with socket.socket() as control:
            fcntl.ioctl(control, _SET_FLAGS, _REQUEST.pack(b"lo", _UP))
        words = words[1:]
    elif can_isolate():
        words = isolated_command(*words)
    else:
        sys.exit("cannot make a network namespace; that needs Linux, `unshare`, and root or user namespaces")
    os.execvp(words[0], words)


if __name__ == "__main__":
    main(sys.argv[1:])
