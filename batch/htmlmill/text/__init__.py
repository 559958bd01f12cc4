"""UTF-8 HTML to text. Knows nothing of encodings, Arrow, files or processes."""
