"""Arrow batches of raw pages to Arrow batches of rows."""
