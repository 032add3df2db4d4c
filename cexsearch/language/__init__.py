"""Query text to a typed tree."""
