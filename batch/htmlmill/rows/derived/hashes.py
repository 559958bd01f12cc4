"""`text_hash`: what "changed" and "duplicate" mean. Users store it, so the algorithm never changes."""

from collections.abc import Sequence
from hashlib import sha256


def text_hashes(texts: Sequence[bytes | None]) -> list[str | None]:
    """The first half of SHA-256, which any SQL engine can compute too, and current processors do in hardware."""
    return [None if text is None else sha256(text).hexdigest()[:32] for text in texts]
