"""Improving a prompt from the key points that an agent misses, with the gepa library."""
