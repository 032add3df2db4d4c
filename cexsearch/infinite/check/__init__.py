"""Decides the properties of a family by automata, with the standard library alone."""
