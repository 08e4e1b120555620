"""A community in the terminal, for the demo."""
