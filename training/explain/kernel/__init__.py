"""The compiled kernel, which explains trees in their flat form."""
