"""Steps that drop a page for what it is by itself."""
