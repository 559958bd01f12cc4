"""Raw pages to rows. columns.py is the table of columns, and converter.pyx the one path from a page to its row."""
