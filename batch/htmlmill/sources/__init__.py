"""Finds input files and reads them as Arrow batches of raw pages, with one module for each kind of file."""
