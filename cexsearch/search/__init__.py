"""Find, optimise and enumerate finite classes."""
