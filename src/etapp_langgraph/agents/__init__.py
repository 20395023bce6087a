"""Running any LangGraph agent, and recording what it did."""
