"""Asks cexsearch and Python the same questions, and says where they part."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from forms import UNDEFINED
from generator import Case, cases, shrink
from plain_python import Program, TooSlow, Undefined, classes, orbits

import cexsearch as cex

#: The turns of loops that Python may take for one expression, on all the classes together.
STEPS = 150_000
#: Seconds for one call. No call comes near it, unless something is wrong.
TIMEOUT = 60
ANALYZED_CLASSES = 4


@dataclass
class Fault(Exception):
    #: "disagreement", "refusal", "undecided" or "crash".
    kind: str
    #: Faults with the same heading are likely to have one cause.
    heading: str
    detail: str


def telling_case(seed, **options):
    """Prefer a case whose query holds of some classes and fails of others."""
    for case in islice(cases(seed, **options), 8):
        program = Program(case.query.expression(), case.definitions(), STEPS // 20)
        X = frozenset(range(min(2, case.points[-1])))
        try:
            if len({bool(program(H)) for H in classes(X)}) == 2:
                break
        except Undefined:
            break
        except TooSlow:
            continue
    return case


def _expect(heading, call, got, wanted):
    if got != wanted:
        raise Fault("disagreement", heading, f"{call} gives {got}, and Python {wanted}")


class Comparison:
    """One case on one number of points."""

    def __init__(self, case: Case, n, steps=STEPS, timeout=TIMEOUT):
        self.query, self.objective = case.query.expression(), case.objective.expression()
        self.n, self.X, self.steps = n, frozenset(range(n)), steps
        self.guarded = not any(form.topic in UNDEFINED for form in case.forms())
        self.options = {"define": case.definitions(), "timeout": timeout}

    def run(self):
        """Raises the first Fault, or TooSlow if Python cannot tell."""
        try:
            truths = self._table(self.query)
        except Undefined:
            self._must_refuse()
            self._values(self.query)
            return
        try:
            self._searches({H for H in truths if truths[H]})
        except Fault as fault:
            if fault.kind != "refusal" or self.guarded or not self._hides_a_failure():
                raise
        self._values(self.query)
        self._values(self.objective)

    def _program(self, expression, thorough=False):
        return Program(expression, self.options["define"], self.steps, thorough)

    def _table(self, expression, thorough=False):
        program = self._program(expression, thorough)
        return {H: program(H) for H in classes(self.X)}

    def _hides_a_failure(self):
        try:
            self._table(self.query, thorough=True)
        except Undefined:
            return True
        return False

    def _ask(self, function, *arguments, **options):
        """The answer, and the call in words."""
        call = f"{function.__name__}{arguments!r} with {options}"
        try:
            return function(*arguments, **options, **self.options), call
        except Exception as error:
            kinds = {cex.InputError: "refusal", cex.Undecided: "undecided"}
            kind = next((kinds[known] for known in kinds if isinstance(error, known)), "crash")
            first_line = re.sub(r"`.*?`|\d+", "_", str(error).partition("\n")[0])
            raise Fault(kind, f"{type(error).__name__}: {first_line}", f"{call}: {error}") from error

    def _must_refuse(self):
        for function, options in ((cex.find, {"jobs": 1}), (cex.count, {"up_to": "nothing"})):
            try:
                _, call = self._ask(function, self.query, self.n, **options)
            except Fault as fault:
                if fault.kind != "refusal":
                    raise
            else:
                raise Fault("disagreement", "an undefined query is answered", call)

    def _searches(self, witnesses):
        self._find(self.query, witnesses)
        self._find(f"not ({self.query})", set(classes(self.X)) - witnesses)
        self._counts(witnesses)
        if not witnesses:
            return
        # Most queries have many witnesses. At an optimum there are few, so a lost one shows.
        tables = {"size": {H: len(H) for H in witnesses}}
        with suppress(TooSlow):
            program = self._program(self.objective)
            tables[self.objective] = {H: program(H) for H in witnesses}
        for expression, values in tables.items():
            for sense, best in (("minimize", min), ("maximize", max)):
                optimum = best(values.values())
                optimal = {H for H in witnesses if values[H] == optimum}
                self._find(self.query, optimal, optimum, **{sense: expression})

    def _find(self, query, witnesses, optimum=None, **objective):
        result, call = self._ask(cex.find, query, self.n, jobs=1, **objective)
        if result.status == "unknown" or (result.objective and not result.objective.optimal):
            raise Fault("undecided", "a search is not settled", f"{call}: {result.cause}")
        _expect("status", call, result.status, "found" if witnesses else "none")
        if objective:
            _expect("optimum", call, result.objective.value, optimum)
        if witnesses and (
            result.witness.points != self.n or frozenset(result.witness.concepts) not in witnesses
        ):
            raise Fault("disagreement", "witness", f"{call} gives {result.witness}, which Python rejects")

    def _counts(self, witnesses):
        total, call = self._ask(cex.count, self.query, self.n, up_to="nothing")
        _expect("count", call, total, len(witnesses))
        for up_to in ("renaming", "flips"):
            try:
                total, call = self._ask(cex.count, self.query, self.n, up_to=up_to)
            except Fault as fault:
                if fault.kind != "refusal":  # a symmetry need not be seen
                    raise
            else:
                wanted = orbits(witnesses, self.X, flips=up_to == "flips")
                _expect(f"count up to {up_to}", call, total, "no symmetry" if wanted is None else wanted)

    def _values(self, expression):
        every = classes(self.X)
        for H in Random(expression).sample(every, min(len(every), ANALYZED_CLASSES)):
            try:
                wanted = self._program(expression, thorough=True)(H)
            except TooSlow:
                continue
            except Undefined:
                # Whether `any` or `all` gets as far as the failure depends on the order of a set.
                if re.search(r"\b(any|all)\(", " ".join([expression, *self.options["define"].values()])):
                    continue
                wanted = "an error"
            try:
                analysis, call = self._ask(cex.analyze, cex.ConceptClass(H, self.n), expression)
            except Fault as fault:
                if fault.kind != "refusal" or wanted != "an error":
                    raise
            else:
                _expect("value", call, analysis.values[expression], wanted)


def first_fault(case, **limits):
    """The fault on the fewest points or None, and the most points that were compared, or 0."""
    reached = 0
    for n in case.points:
        try:
            Comparison(case, n, **limits).run()
        except TooSlow:
            break
        except Fault as fault:
            return fault, n
        reached = n
    return None, reached


def report(case, fault, n, **limits):
    """The fault in words, on the smallest case that still shows it."""

    def fails(smaller):
        found, _ = first_fault(smaller, **limits)
        return found is not None and found.heading == fault.heading

    case = replace(case, points=range(n, n + 1))
    # Each step of shrinking a case that times out would take as long.
    if fault.kind != "undecided":
        case = shrink(case, fails)
        fault = first_fault(case, **limits)[0] or fault
    return f"{case}\npoints = {n}\n{fault.detail}"
