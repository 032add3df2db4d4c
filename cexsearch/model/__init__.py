"""The objects that everything else speaks of: classes, families, trees, queries and results."""
