"""The small compiled types that the rest of `text` is built on."""
