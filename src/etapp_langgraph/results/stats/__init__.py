"""Statistics on plain numbers. Nothing here knows about runs."""
