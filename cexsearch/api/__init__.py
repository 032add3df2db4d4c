"""The calls that `cexsearch` exports."""
