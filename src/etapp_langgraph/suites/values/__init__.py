"""Evaluates the references, matchers and facts of a task for one persona."""
