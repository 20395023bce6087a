"""Readers: models that decide the checks of meaning, by answering one narrow question about an answer."""
