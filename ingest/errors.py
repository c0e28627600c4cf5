class InputError(ValueError):
    """The user's data or settings cannot be used. The message says why, and what would do."""
