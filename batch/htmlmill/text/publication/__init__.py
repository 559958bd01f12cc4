"""When a page was published and by whom, from what record/ has noted."""
