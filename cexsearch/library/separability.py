"""Exterior separability, which decides what can be learned from positive examples.

Each property speaks of every finite nonempty set S that some concept contains. H_S is the concepts that
contain S, and CLOS(S) their intersection. The points outside CLOS(S) are exterior.

The names without parameters differ only on infinite classes, which have their own rules. On a finite class,
take F to be the whole exterior: the concept that avoids it is CLOS(S). So there all of them are `ees`.
"""


def _samples(H):
    return {S for S in subsets(X) if S and given(H, S, S)}


def _exterior(H, S):
    return {x for x in X if any(x not in h for h in given(H, S, S))}


@repeats
def ees(H) -> bool:
    """Exact exterior separation: CLOS(S) is always a concept."""
    return all(X - _exterior(S) in H for S in _samples)


@repeats
def singleton_closed(H) -> bool:
    """CLOS(S) is a concept whenever S has one point."""
    return all(X - _exterior(S) in H for S in _samples if len(S) == 1)


@repeats
def fes(H, k: Count) -> bool:
    """Finite exterior separability: for every set F of at most k exterior points, some concept of H_S
    misses F."""
    return all(given(H, S | F, S) for S in _samples for F in subsets(_exterior(S)) if len(F) <= k)


def fes(H) -> bool:
    """Plain `fes` is this for every k."""
    return ees


def _chance(H, S, w, x):
    """That a concept drawn from H_S by the distribution w holds x."""
    return sum(w[h] for h in given(H, S, S) if x in h)


@repeats
def exterior_mass(H) -> Fraction:
    """The least eta with `des(eta)`, a fraction; 0 exactly when `ees` holds."""
    return max(
        (
            min(
                max((_chance(S, w, x) for x in _exterior(S)), default=0)
                for w in distributions(given(H, S, S))
            )
            for S in _samples
        ),
        default=0,
    )


def des(H, eta: Chance) -> bool:
    """Distributional exterior separability: some probability distribution on H_S gives each exterior point
    a chance of at most eta of being covered."""
    return exterior_mass <= eta


def des(H) -> bool:
    """Plain `des` is this for every eta > 0."""
    return ees


@repeats
def ues(H, eta: Chance, M: Length) -> bool:
    """Uniform exterior separability: some list of exactly M concepts of H_S, repeats allowed, covers each
    exterior point at most eta·M times."""
    return all(
        any(
            all(sum(x in listed[i] for i in range(M)) <= eta * M for x in _exterior(S))
            for listed in maps(range(M), given(H, S, S))
        )
        for S in _samples
    )


def ues(H) -> bool:
    """Plain `ues` says that every eta > 0 has one such M."""
    return ees


def nonuniform(H) -> bool:
    """Properly learnable from positive examples with a sample size that may depend on the target. It lies
    between `ues` and `fes`, and on a finite class all of them equal `ees`."""
    return ees
