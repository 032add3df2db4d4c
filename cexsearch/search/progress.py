"""How far a search through cubes has come."""

from collections import Counter

#: Where no cube of some depth has ended yet, it is guessed to split this much less than those above it.
DECAY = 4


class Progress:
    """Counts cubes by their depth, which is the number of splits that led to them."""

    def __init__(self, cases: int) -> None:
        self.made, self.ended = Counter({0: cases}), Counter[int]()

    def end(self, depth: int, children: int) -> None:
        self.ended[depth] += 1
        self.made[depth + 1] += children

    def __str__(self) -> str:
        """Open cubes are expected to split as often as the ended ones of their depth did."""
        depth, branching, coming, left = 0, 0.0, 0.0, 0.0
        while self.made[depth] or coming >= 1:
            branching = self.made[depth + 1] / self.ended[depth] if self.ended[depth] else branching / DECAY
            waiting = self.made[depth] - self.ended[depth] + coming
            depth, coming, left = depth + 1, waiting * branching, left + waiting
        done = self.ended.total()
        return f"{done} cubes done and {self.made.total() - done} open, roughly {done / (done + left):.0%} of the way"
