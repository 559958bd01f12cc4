"""Writes an outline as plain text or Markdown."""
