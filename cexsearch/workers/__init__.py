"""Processes that run tasks under limits."""
