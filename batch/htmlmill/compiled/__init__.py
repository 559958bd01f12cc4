"""What every compiled module includes: spans of bytes, vector searches and growing buffers."""
