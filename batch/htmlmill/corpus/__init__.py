"""The only place where rows are compared with each other: `curate`, `compact`, `chunk` and `diff`."""
