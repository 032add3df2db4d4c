"""What is worked out from the text of a query before it is encoded. None of it knows a library name.

In the order in which a search uses them:

| module | job |
| --- | --- |
| `hazards` | statements true of the classes on which the query is undefined |
| `simplify` | an equivalent query in a normal form, by the rules of `comparisons`, `algebra` and `lowering` |
| `cases` | a few queries, one of which has a witness if the query does; `narrow` gives each its fewest points |
| `symmetry` | the moves that leave a case unchanged, from `renaming` and `flips` |
| `traces` | apart from those: the most points that a smallest witness can have |

They draw on `language.scope` (bounds), `trends` and `heredity` (monotonicity), `spans` (few points) and `shapes`
(equal up to order). `facts.Facts` holds what they have found, and what they took on trust.
"""
