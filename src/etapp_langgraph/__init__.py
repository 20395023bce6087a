"""Test how well a LangGraph assistant fits its actions to a person, and what it notices unasked."""
