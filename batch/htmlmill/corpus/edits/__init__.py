"""Steps that change what a page says."""
