"""Sentences of Presburger arithmetic as SMT-LIB text, and z3 to decide them.

Every variable ranges over the naturals, unless it is declared `signed`. z3's `unknown` is Undecided.
"""

from collections.abc import Iterable, Mapping, Sequence

from cexsearch.model.errors import Undecided
from cexsearch.model.formulas import Atom, Formula, Quantified

#: The tactics to try in turn, each with its time in seconds. A second start often succeeds at once.
QUANTIFIED = (("qsat", 1), ("qe2 smt", 1), ("qsat", 4), ("qe2 smt", 4), ("qsat", 20))
QUANTIFIER_FREE = (("smt", 30),)
#: The seconds for one sentence, over all its tactics.
PATIENCE = 60


def number(n: int) -> str:
    return str(n) if n >= 0 else f"(- {-n})"


def linear(terms: Iterable[tuple[int, str]], constant: int = 0) -> str:
    parts = [v if c == 1 else f"(* {number(c)} {v})" for c, v in terms if c]
    if constant or not parts:
        parts.append(number(constant))
    return parts[0] if len(parts) == 1 else f"(+ {' '.join(parts)})"


def both(*claims: str) -> str:
    return f"(and true {' '.join(claims)})"


def either(*claims: str) -> str:
    return f"(or false {' '.join(claims)})"


def negate(claim: str) -> str:
    return f"(not {claim})"


def at_most(a: str, b: str) -> str:
    return f"(<= {a} {b})"


def equal(a: str, b: str) -> str:
    return f"(= {a} {b})"


def exists(names: Sequence[str], *claims: str) -> str:
    body = both(*(at_most("0", name) for name in names), *claims)
    return f"(exists ({' '.join(f'({name} Int)' for name in names)}) {body})" if names else body


def never(names: Sequence[str], *claims: str) -> str:
    """That no values satisfy all the claims."""
    return negate(exists(names, *claims))


def instance(formula: Formula, terms: Mapping[str, str]) -> str:
    """The formula, with a term for each of its free variables."""
    if isinstance(formula, Quantified):
        body = instance(formula.body, {**terms, **{name: name for name in formula.variables}})
        if formula.op == "exists":
            return exists(formula.variables, body)
        return never(formula.variables, negate(body))
    if not isinstance(formula, Atom):
        return (both if formula.op == "and" else either)(*(instance(part, terms) for part in formula.parts))
    total = linear(((c, terms[name]) for name, c in formula.coefficients), formula.constant)
    if formula.relation == ">=":
        return at_most("0", total)
    zero = _congruence(formula, terms) if formula.modulus else equal(total, "0")
    return zero if formula.relation == "==" else negate(zero)


def _congruence(atom: Atom, terms: Mapping[str, str]) -> str:
    """In terms of each variable's own remainder. These are bounded, so z3's search over them ends."""
    m = atom.modulus
    small = [(c - m if 2 * c > m else c, f"(mod {terms[name]} {m})") for name, c in atom.coefficients]
    low, high = (sum(side(c, 0) * (m - 1) for c, _ in small) for side in (min, max))
    totals = range(low + (-atom.constant - low) % m, high + 1, m)
    if len(totals) > 12:
        return equal(f"(mod {linear(small, atom.constant)} {m})", "0")
    return either(*(equal(linear(small), number(total)) for total in totals))


def solve(
    names: Sequence[str], *claims: str, signed: Sequence[str] = (), patience: int = PATIENCE
) -> dict[str, int] | None:
    """Values that satisfy all the claims, or None if there are none. `patience` caps the total seconds."""
    import z3

    body = both(*(at_most("0", name) for name in names), *claims)
    script = "".join(f"(declare-const {name} Int)" for name in (*names, *signed)) + f"(assert {body})"
    for seed, (tactics, seconds) in enumerate(QUANTIFIED if "(exists" in body else QUANTIFIER_FREE):
        if patience <= 0:
            break
        seconds, patience = min(seconds, patience), patience - seconds
        # Before z3 5.3.3 the `qsat` tactic refuses a seed of its own. The solvers inside it read this one.
        z3.set_param("smt.random_seed", seed)
        context = z3.Context()
        solver = z3.Then("simplify", *tactics.split(), ctx=context).solver()
        solver.set(timeout=1000 * seconds)
        solver.from_string(script)
        verdict = solver.check()
        if verdict == z3.unsat:
            return None
        if verdict == z3.sat:
            model = solver.model()
            return {name: model.eval(z3.Int(name, context), True).as_long() for name in (*names, *signed)}
        if "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
    raise Undecided(f"z3 could not decide a sentence with {len(names)} outer variables in the time allowed")


def least(
    goal: Sequence[str], names: Sequence[str], *claims: str, patience: int = PATIENCE
) -> dict[str, int] | None:
    """Like `solve`, with the sum of the variables in `goal` as small as a short bisection makes it.

    `patience` is for finding the first values.
    """
    best, low = solve(names, *claims, patience=patience), 0
    for _ in range(6):
        if best is None or low >= (high := sum(best[name] for name in goal)):
            break
        middle = min((low + high) // 2, 2 * low + 4 * len(goal))
        try:
            better = solve(
                names, *claims, at_most(linear((1, name) for name in goal), str(middle)), patience=1
            )
        except Undecided:
            break
        best, low = (better, low) if better is not None else (best, middle + 1)
    return best
