"""Runs a list of steps over the parts of a table, on any executor and in bounded memory. It knows no step."""
