"""Processes that run tasks under limits."""

from cexsearch.model.system import require_unix

require_unix()
