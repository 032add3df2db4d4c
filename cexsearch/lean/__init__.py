"""A result as a theorem of Lean 4. `document.py` puts the file together, and docs/lean.md describes it."""
