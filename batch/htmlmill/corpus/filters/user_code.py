"""Takes a user's step to the workers, which may be on machines that lack its files.

A step that is named by its file or module travels as source, with the modules beside it that it imports, so that what
they make at import need not be picklable. Any other callable travels by cloudpickle.
"""

import importlib
import importlib.util
import linecache
import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from htmlmill.errors import StepError, UsageError
from htmlmill.values import suggestion

_in_this_process: dict[str, Any] = {}
"""By its token, each step as it was given, or as it was made from its class."""


class _Source(NamedTuple):
    path: str
    text: str


class _ShippedModules:
    """An importer of modules whose source has come along."""

    def __init__(self, sources: dict[str, _Source]) -> None:
        self._sources = sources

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        if not (source := self._sources.get(name)):
            return None
        spec = ModuleSpec(name, self, origin=source.path, is_package=source.path.endswith("__init__.py"))  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, text = self._sources[module.__name__]
        linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path  # For tracebacks.
        exec(compile(text, path, "exec"), vars(module))


class UserCode:
    """A step, which each process makes once."""

    def __init__(self, step: str | Callable[..., Any]) -> None:
        self._token = os.urandom(8).hex()
        self._sources: dict[str, _Source] = {}
        self._pickled = b""
        self.files: list[str] = []
        if isinstance(step, str):
            self.name = step
            given = self._import(step)
        else:
            self.name = getattr(step, "__qualname__", type(step).__qualname__)
            given, self._pickled = step, _pickled(step, self.name)
        _in_this_process[self._token] = given

    def loaded(self) -> Any:
        if (step := _in_this_process.get(self._token)) is None:
            step = self._unpacked()
        if isinstance(step, type):
            step = step()
        _in_this_process[self._token] = step
        return step

    def __enter__(self) -> "UserCode":
        return self

    def __exit__(self, *_: object) -> None:
        _in_this_process.pop(self._token, None)

    def _unpacked(self) -> Any:
        if self._pickled:
            import cloudpickle

            return cloudpickle.loads(self._pickled)
        sys.meta_path.insert(0, _ShippedModules(self._sources))
        for name in self._sources:  # A worker on Ray may have run an earlier version.
            sys.modules.pop(name, None)
        return getattr(importlib.import_module(self._module), self._attribute)

    def _import(self, step: str) -> Any:
        place, _, self._attribute = step.rpartition(":")
        if not place or not self._attribute.isidentifier():
            raise UsageError(f"step: expected FILE.py:NAME or MODULE:NAME, got {step!r}")
        known, is_file = set(sys.modules), place.endswith(".py")
        with _on_the_path(os.path.dirname(os.path.abspath(place)) if is_file else os.getcwd()):
            try:
                module = self._import_file(place) if is_file else importlib.import_module(place)
            except UsageError:
                raise
            except Exception as error:
                if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
                    raise UsageError(f"step: there is no module {place!r}; a file's name ends in .py") from None
                message = f"the step {step} cannot be loaded: {error!r}"
                raise StepError(message, traceback.format_exc().rstrip()) from None
        self._module = module.__name__
        for name in (sys.modules.keys() - known) | {self._module}:
            if path := _own_file(sys.modules[name]):
                with open(path, "rb") as file:
                    self._sources[name] = _Source(path, importlib.util.decode_source(file.read()))
                self.files.append(path)
        if not callable(found := getattr(module, self._attribute, None)):
            names = [name for name, value in vars(module).items() if callable(value)]
            raise UsageError(
                f"step: {place} has no function or class {self._attribute!r}{suggestion(self._attribute, names)}"
            )
        return found

    def _import_file(self, path: str) -> ModuleType:
        if not os.path.isfile(path):
            raise UsageError(f"step: {path} does not exist")
        name = f"htmlmill_step_{self._token}"  # The file's own name may be that of another module.
        with open(path, "rb") as file:
            loader = _ShippedModules({name: _Source(os.path.abspath(path), importlib.util.decode_source(file.read()))})
        spec = loader.find_spec(name)
        assert spec
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        return module


@contextmanager
def _on_the_path(folder: str) -> Iterator[None]:
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _own_file(module: Any) -> str | None:
    """The path of a module's source, if the module is the user's own and not installed."""
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    if not isinstance(path, str) or not path.endswith(".py") or module.__name__.partition(".")[0] == "htmlmill":
        return None
    is_installed = path.startswith((sysconfig.get_path("stdlib"), *site.getsitepackages())) or "site-packages" in path
    return None if is_installed or not os.path.isfile(path) else path


def _pickled(step: Callable[..., Any], name: str) -> bytes:
    """Pickles a step. What the user's own modules define is pickled by value."""
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    modules = {
        module
        for key, module in list(sys.modules.items())
        if _own_file(module) and module.__name__ == key and key not in registered
    }
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(step))
    except Exception as error:
        advice = "make it a class that loads what it needs in __init__"
        raise UsageError(f"steps: {name} cannot be sent to the workers ({error}); {advice}") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
