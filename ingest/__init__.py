"""Files and frames to clean series, features and windows."""
