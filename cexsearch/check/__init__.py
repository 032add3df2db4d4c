"""The checker. It needs the standard library alone."""
