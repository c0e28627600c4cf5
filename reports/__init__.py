"""Marts to Altair charts and the report page."""
