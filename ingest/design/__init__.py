"""Clean series to a task: labels, features, and the windows that they are split into."""
