"""The simulated user. Code decides what is disclosed and when a conversation ends."""
