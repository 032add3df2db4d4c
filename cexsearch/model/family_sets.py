"""Where `show.families` finds this name."""

from cexsearch.model.family import LISTED

__all__ = ["LISTED"]
