"""Chooses the main content among the outline's lines. docs/main-content.md gives the method."""
