"""What can play a ToolSpectrum case: the built-in graphs, the baseline, the bounds and anybody's own agent."""
