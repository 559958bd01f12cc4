"""Cuts pages into chunks."""
