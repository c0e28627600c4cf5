"""Fit, score and explain the models of one window."""
