"""Raw HTML bytes in, `html_content` and `text` rows out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from htmlmill.curate.chunk import ChunkSummary, chunk
    from htmlmill.curate.diff import DiffSummary, diff
    from htmlmill.curate.job import curate
    from htmlmill.curate.summary import CorpusSummary
    from htmlmill.encoding import Decoded
    from htmlmill.errors import UsageError
    from htmlmill.job.run import run
    from htmlmill.job.summary import Summary
    from htmlmill.rows.batch import convert_batch
    from htmlmill.rows.columns import Page
    from htmlmill.rows.page import convert, decode

__version__ = "0.3.0"
__all__ = [
    "ChunkSummary",
    "CorpusSummary",
    "Decoded",
    "DiffSummary",
    "Page",
    "Summary",
    "UsageError",
    "chunk",
    "convert",
    "convert_batch",
    "curate",
    "decode",
    "diff",
    "run",
]

# Loaded on first use, so that converting one page never pays for importing Arrow.
_HOMES = {
    "Decoded": "encoding",
    "UsageError": "errors",
    "Page": "rows.columns",
    "convert": "rows.page",
    "decode": "rows.page",
    "convert_batch": "rows.batch",
    "run": "job.run",
    "Summary": "job.summary",
    "curate": "curate.job",
    "CorpusSummary": "curate.summary",
    "chunk": "curate.chunk",
    "ChunkSummary": "curate.chunk",
    "diff": "curate.diff",
    "DiffSummary": "curate.diff",
}

# A subpackage's first import binds its name here, which would hide the function. So that import is made and undone now.
import_module("htmlmill.curate")
del globals()["curate"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'htmlmill' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"htmlmill.{_HOMES[name]}"), name)
    return value
