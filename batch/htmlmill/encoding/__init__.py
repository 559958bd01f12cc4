"""Bytes to UTF-8. decoder.py holds the decision; docs/contributing/encodings.md explains it."""

from htmlmill.encoding.decoded import Decoded
from htmlmill.encoding.decoder import Decoder

__all__ = ["Decoded", "Decoder"]
