"""pycld2's extension, which setup.py copies here."""

LANGUAGES: tuple[tuple[str, str], ...]
DETECTED_LANGUAGES: tuple[str, ...]
