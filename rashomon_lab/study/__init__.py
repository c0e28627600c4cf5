"""A study's identity, its checkpoints and the order of its stages."""
