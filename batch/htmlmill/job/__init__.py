"""Plans shards, supervises the workers that write them, and leaves the output with each page exactly once."""
