import gc
import os
from pathlib import Path

import pytest

pytest_plugins = ["storage.fixtures"]
SHARED = Path(__file__).parents[2] / "shared"
LONGEST = {"test_sixty_nights.py", "test_executors.py", "test_ray.py"}
MEMORY, LEAST_ROOM = "/dev/shm", 1 << 30


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Runs the test in an empty folder."""
    if paths := os.environ.get("PYTHONPATH"):
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep))))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def shared():
    """The folder of reference sets, for those who have it beside the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the reference sets are not beside the repository")
    return SHARED


@pytest.fixture
def inject(here, monkeypatch):
    """Makes every Python process that the test starts run some code first. With no code, stops doing so."""
    folder = here / ".site"
    folder.mkdir()
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")])))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.syspath_prepend(folder)
    return lambda code="": (folder / "sitecustomize.py").write_text(code)


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would only spin in each short process.
    # The jobs sync each of their many small files, so those go to memory where that has room.
    if os.access(MEMORY, os.W_OK) and "TMPDIR" not in os.environ:
        facts = os.statvfs(MEMORY)
        if facts.f_bavail * facts.f_frsize >= LEAST_ROOM and not facts.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY)


def pytest_collection_modifyitems(items):
    """The longest tests start first, so that no core waits for one at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST)
    gc.set_threshold(50_000)
    gc.freeze()  # Or each full collection would search all the tests and all that they have imported.


def pytest_make_parametrize_id(val, argname):
    """Parallel workers must agree on the tests' names, and the bytes of an archive hold the time."""
    return argname if isinstance(val, bytes) else None
