"""Lex-leader clauses, which keep at least one class of each orbit.

Read a class as a word: the values of some literals about it, in a fixed order. Among the classes of an orbit, one
has the greatest word, and so is at least its image under every move of the group. Requiring that of any moves, and
of any beginning of the word, therefore keeps that class. Two different orders could each reject the other's greatest.
"""

from collections.abc import Iterable, Sequence
from itertools import islice

from cexsearch.encoders.circuit import TRUE, Circuit, Literal

#: Comparing more places than this was not found to prune more.
LEX_LENGTH = 60


def lex_leader(
    c: Circuit, word: Sequence[Literal], image: Iterable[Literal], length: int | None = LEX_LENGTH
) -> None:
    """The word is at least its image, with true above false."""
    places = ((a, b) for a, b in zip(word, image, strict=True) if a != b)
    tied_so_far = TRUE
    for a, b in islice(places, length):
        still_tied = c.fresh()
        c.add([-tied_so_far, a, -b])  # the word does not fall behind here
        c.add([-tied_so_far, a, still_tied])  # both are false
        c.add([-tied_so_far, -b, still_tied])  # both are true
        tied_so_far = still_tied
