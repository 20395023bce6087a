"""Run folders: writing, resuming and reading them."""
