"""Agents in another process, and the server that gives each of their episodes a sandbox URL."""
