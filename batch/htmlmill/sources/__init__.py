"""Input files and their pages. listing/ finds the files, and reader.py says which of formats/ reads each."""
