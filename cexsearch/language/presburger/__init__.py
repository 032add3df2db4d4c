"""Typed trees as formulas of Presburger arithmetic: the text of a family, and what is asked of one.

`amounts`, `levels`, `values`, `sets`, `sizes` and `maps` are what an expression can stand for, and `lowering` gives
each operator its meaning in those. `shapes` and `heredity` find the loops over subsets that need only small subsets.
`families` reads a family, by `reader` and `parts`. `questions` splits a query into what the deciders take.
"""
