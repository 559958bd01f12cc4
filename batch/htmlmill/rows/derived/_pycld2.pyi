"""pycld2's extension, which setup.py copies here."""

def detect(
    text: bytes, isPlainText: bool, bestEffort: bool = False
) -> tuple[bool, int, tuple[tuple[str, str, int, float], ...]]: ...
