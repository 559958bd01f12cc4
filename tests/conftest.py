import gc
import os
from pathlib import Path

import pytest

pytest_plugins = ["storage.fixtures"]
SHARED = Path(__file__).parents[2] / "shared"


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


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core waits for it at the end."""
    items.sort(key=lambda item: item.path.name != "test_sixty_nights.py")
    gc.freeze()  # Or each full collection would search all the tests and all that they have imported.


def pytest_make_parametrize_id(val, argname):
    """Parallel workers must agree on the tests' names, and the bytes of an archive hold the time."""
    return argname if isinstance(val, bytes) else None
