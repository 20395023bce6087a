"""Self-contained HTML pages: the shell, and the case browser that reports and comparisons share."""
