"""Fields of a dataclass that are made only if they are read, as most callers of `convert` read few."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any


class HasDeferredFields:
    """The subclass must have no class attribute of a deferred field's name, or that would be found instead."""

    _make: Callable[[str], Any] | None = None
    """It gives any field that has not been set, by its name."""

    if not TYPE_CHECKING:  # Else any misspelt field would pass a type checker.

        def __getattr__(self, name: str) -> Any:
            if self._make is None or name not in self.__dataclass_fields__:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            setattr(self, name, value := self._make(name))
            return value

        @property
        def __dict__(self) -> dict[str, Any]:
            """So that `vars` shows plain values, and all of them."""
            return {field.name: getattr(self, field.name) for field in fields(self)}

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(vars(self).values())
