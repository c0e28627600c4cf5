"""Files and frames to one table."""
