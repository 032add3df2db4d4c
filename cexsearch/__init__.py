"""A counterexample finder for learning theory."""
