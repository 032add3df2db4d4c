"""Decides the properties of a family with z3."""
