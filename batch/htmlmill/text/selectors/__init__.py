"""Turns CSS selectors into tests for record/selectors.pxi, or into XPath for lxml."""
