"""How large a class file may be. Each limit is checked before the memory is spent."""

from typing import NamedTuple

from cexsearch.model.errors import InputError


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise InputError(
                f"past the limit of {self.most:,} {self.unit}; use a smaller class, "
                "or .dat or .edgelist for a sparse one"
            )


BYTES = Limit(128 * 2**20, "bytes (uncompressed)")
LINES = Limit(3_000_000, "lines or rows")
CELLS = Limit(20_000_000, "cells")
ONES = Limit(10_000_000, "memberships of a point in a concept")
