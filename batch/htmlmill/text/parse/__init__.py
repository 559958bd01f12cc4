"""The two engines. Each turns a page into head, text and tail events for the formatter."""
