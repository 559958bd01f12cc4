"""Shards on disk: their footers, how they are written and rewritten, and which copy of a source's rows counts."""
