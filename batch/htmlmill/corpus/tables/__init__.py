"""Reads the tables that the commands take, and writes their results."""
