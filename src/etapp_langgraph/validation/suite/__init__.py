"""Evidence that a suite's checks measure what they claim: scripted agents, mutations and their scores."""
