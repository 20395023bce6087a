"""Comparing saved runs case by case."""
