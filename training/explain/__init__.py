"""Attributions of a model's output to its features."""
