"""ToolSpectrum: one call among overlapping apps, chosen for this user in this situation, or a refusal."""
