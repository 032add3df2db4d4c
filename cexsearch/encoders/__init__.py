"""Query trees to clauses."""
