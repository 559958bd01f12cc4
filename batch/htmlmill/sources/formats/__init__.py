"""One reader for each format, with its helpers. ../reader.py has their interface and the table of them."""
