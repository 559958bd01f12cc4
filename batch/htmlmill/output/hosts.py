"""A footer's record of its pages' hosts, which tells that a rule under `[domains]` has none of them.

It is a Bloom filter of the hosts and their endings. A false positive costs a conversion, and there are no false
negatives. Shards keep it, so its hashing cannot change without a new name for its key.
"""

import base64
import hashlib
import struct
from collections.abc import Iterable
from functools import lru_cache

from htmlmill.urls.rules import endings

# The false positive rate is 1 in 40,000. With the size capped, it is 1 in 40 for a shard of 1,000 unrelated hosts.
_BYTES_PER_NAME = 4
_LEAST_BYTES, _MOST_BYTES = 12, 2046
_HASHES = struct.Struct("<6I")


def packed_hosts(domains: Iterable[str]) -> str:
    names = {name for domain in domains for name in endings(domain)}
    bits = bytearray(max(_LEAST_BYTES, min(_BYTES_PER_NAME * len(names), _MOST_BYTES)))
    for number in (bit for name in names for bit in _hashes(name)):
        bits[(number >> 3) % len(bits)] |= 1 << (number & 7)
    return base64.b64encode(bits).decode()


def may_have_any(packed: str, names: Iterable[str]) -> bool:
    """Whether a host may end with one of these. All end with an empty name, and an older footer may have any."""
    bits = base64.b64decode(packed)
    return any(
        not (name and bits) or all(bits[(bit >> 3) % len(bits)] >> (bit & 7) & 1 for bit in _hashes(name))
        for name in names
    )


@lru_cache(maxsize=1 << 14)
def _hashes(name: str) -> tuple[int, ...]:
    return _HASHES.unpack(hashlib.blake2b(name.encode(errors="replace"), digest_size=_HASHES.size).digest())
