"""The operators of the language, each one class. `language.tree.Node` says what a class may state."""
