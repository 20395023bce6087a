"""Scoring an agent on a suite: `evaluate`, the eval graph, the checks and the judges."""
