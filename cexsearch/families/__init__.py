"""Infinite classes: deciding their properties with z3, and searching for one that satisfies a query."""
