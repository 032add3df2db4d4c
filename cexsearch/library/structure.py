"""Yes-or-no properties of a class as a set system."""


@easier_given("vc")
@relies("a class is ample exactly when each set that it shatters spans a subcube (Bollobás and Radcliffe)")
@hereditary(X)
def maximum(H) -> bool:
    """`size` equals the Sauer bound, the sum of C(n, i) for i <= `vc`."""
    return size == sum(comb(points, i) for i in range(vc + 1))


@easier_given("vc")
def maximal(H) -> bool:
    """Adding any concept raises `vc`; true of the full cube."""
    return all(vc(H | {c}) > vc for c in subsets(X) if c not in H)


@easier_given("vc")
@relies("a class is ample exactly when each set that it shatters spans a subcube (Bollobás and Radcliffe)")
@hereditary(X)
def ample(H) -> bool:
    """`size` equals the number of shattered sets (also called extremal or lopsided)."""
    return size == sum(shatters(A) for A in subsets(X))


def intersection_closed(H) -> bool:
    """The intersection of any two concepts is a concept."""
    return all(a & b in H for a in H for b in H)


def union_closed(H) -> bool:
    """The union of any two concepts is a concept."""
    return all(a | b in H for a in H for b in H)


@reason(no="{a} lies inside {b}")
def antichain(H) -> bool:
    """No concept contains another."""
    return not any(a < b for a in H for b in H)


@reason(no="{concept} has another size")
def uniform(H, k: Count) -> bool:
    """Every concept has k points."""
    return all(len(concept) == k for concept in H)


@reason(no="{concept} is missing")
def contains(H, C: Collection) -> bool:
    """Every concept of the class C is in H."""
    return all(concept in H for concept in C)


@reason(no="{concept} is not in the given class")
def within(H, C: Collection) -> bool:
    """Every concept of H is in the class C."""
    return all(concept in C for concept in H)
