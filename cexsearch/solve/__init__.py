"""Strict wrappers of the solvers."""
