"""What a task's references, matchers and facts mean for one persona."""
