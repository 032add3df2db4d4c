"""How many points a smallest witness can have, whatever the number of points.

Take a witness H. For each statement in the query, the rules here give a number, its *need*: if the statement is true
of H, then there are that many points such that it is true of the trace on *every* set that holds them. So the needs
of an `and` add up, and the trace on all the needed points is a witness again. What no rule covers needs `inf`.

A trace numbers its points afresh, in the same order. The points up to the largest that the query names are always
kept, so they keep their numbers, and no rule covers an operator that reads the number of any other point.

The rules compare two evaluations that both have a value. That is enough, since a search shows first that the query
has one on each class that it looks at.

| module | job |
| --- | --- |
| `links` | the ways in which a value on the trace can be linked to that on H |
| `sets` | the link of each operator |
| `loops` | the turns of a loop on H, and on the trace |
| `statements` | the need of a statement |
| `numbers` | the need of a number that must not fall, or not rise |
| `calls` | the same for a definition: by its text, by induction, or by a declared fact |
| `duals` | the same for a statement about `dual(H)` |
| `rules` | what these share in one argument |
| `bound` | from the conjuncts of a query to the bound, and the argument in words |
"""
