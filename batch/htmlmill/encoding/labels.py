"""What charset labels mean."""

import webencodings


def canonical_name(label: str) -> str | None:
    found = webencodings.lookup(label)
    return str(found.name) if found else None
