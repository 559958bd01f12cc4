"""One run: plan which shards to make, convert them, reconcile the output, and sum up."""
