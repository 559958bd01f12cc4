"""Steps that drop a page for being like another."""
