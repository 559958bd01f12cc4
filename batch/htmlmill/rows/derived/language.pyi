from collections.abc import Sequence

ISO_CODES: dict[str, str | None]

def languages(texts: Sequence[bytes | None]) -> list[str | None]: ...
