"""Typed trees as formulas of Presburger arithmetic: the text of a family, and what is asked of one.

`amounts`, `values`, `sets` and `levels` are what an expression can stand for, and `lowering` gives each operator its
meaning in those. `shapes` and `heredity` find the loops over subsets that need only small subsets. `families`
reads a family, and `questions` splits a query into what the deciders take.
"""
