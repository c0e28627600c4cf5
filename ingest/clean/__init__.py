"""A table's cells to times, numbers and series."""
