"""Turns the inputs, as the user spelled them, into a list of sources."""
