"""Rows to a corpus, and two corpora to their changes. This is the only place where rows are compared with each other.

`import htmlmill` runs this file, so it must import nothing.
"""
