"""The formatter: decides from an engine's events what is shown, and records it as an outline."""
