"""Runs tasks and survives them: in this process, in child processes or on Ray. Knows nothing of HTML."""
