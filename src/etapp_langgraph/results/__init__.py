"""Statistics, summaries, gates, comparisons and pages. All of them are computed from run folders alone."""
