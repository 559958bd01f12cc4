"""Raw HTML bytes in, `html_content` and `text` rows out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from htmlmill.corpus.chunk import ChunkSummary, chunk
    from htmlmill.corpus.compact import CompactSummary, compact
    from htmlmill.corpus.curate import curate
    from htmlmill.corpus.diff import DiffSummary, diff
    from htmlmill.corpus.summary import CorpusSummary
    from htmlmill.encoding import Decoded
    from htmlmill.errors import UsageError
    from htmlmill.job.summary import Summary
    from htmlmill.rows.batch import convert_batch
    from htmlmill.rows.columns import Page
    from htmlmill.rows.page import convert, decode
    from htmlmill.running import run

__version__ = "0.4.0"
__all__ = [
    "ChunkSummary",
    "CompactSummary",
    "CorpusSummary",
    "Decoded",
    "DiffSummary",
    "Page",
    "Summary",
    "UsageError",
    "chunk",
    "compact",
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
    "run": "running",
    "Summary": "job.summary",
    "curate": "corpus.curate",
    "CorpusSummary": "corpus.summary",
    "chunk": "corpus.chunk",
    "ChunkSummary": "corpus.chunk",
    "compact": "corpus.compact",
    "CompactSummary": "corpus.compact",
    "diff": "corpus.diff",
    "DiffSummary": "corpus.diff",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'htmlmill' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"htmlmill.{_HOMES[name]}"), name)
    return value
