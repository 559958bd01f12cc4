"""Fields of a dataclass that are made only if they are read, as most callers of `convert` read few."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any


class HasDeferredFields:
    """The subclass must have no class attribute of a deferred field's name, or that would be found instead."""

    _makers: Mapping[str, Callable[[], Any]] = {}

    def _defer(self, makers: Mapping[str, Callable[[], Any]]) -> None:
        self._makers = makers
        for name in makers:
            delattr(self, name)

    if not TYPE_CHECKING:  # Else any misspelt field would pass a type checker.

        def __getattr__(self, name: str) -> Any:
            if name not in self._makers:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            setattr(self, name, value := self._makers[name]())
            return value

        @property
        def __dict__(self) -> dict[str, Any]:
            """So that `vars` shows plain values, and all of them."""
            return {field.name: getattr(self, field.name) for field in fields(self)}

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(vars(self).values())
