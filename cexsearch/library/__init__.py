"""Every built-in name, a file a topic, in the query language itself. These files are parsed, never imported.

docs/architecture.md says how to add an entry.
"""
