"""From all the fetches of a page to its current row: outages, expiry and opt-outs."""
