"""The run folder: its files, and reading and writing them."""
