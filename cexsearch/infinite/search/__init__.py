"""Searches for a family that satisfies a query."""
