"""Question files, their folders of results, and reports."""
