"""The lower-bound proofs, run against a given proper learner.

All six put half the mass on a set S at which a property fails, and half on an exterior point x that the target
lacks. The examples then say nothing of x, so x can be chosen after watching the learner. They differ in the
samples that they watch, and in where x may lie. The error is measured on fresh samples.

Each takes a `Violation`, or a class in which to find one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from cexsearch.api.options import whole
from cexsearch.learn.regions import FamilySpace
from cexsearch.learn.spaces import FiniteSpace, Hypothesis, Point, Points, space_of
from cexsearch.learn.trials import MAX_EXAMPLES, Distribution, errors, samples
from cexsearch.learn.verdicts import Violation, violation
from cexsearch.learn.windows import rivals
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.reasons import text_of

AnyLearner = Callable[[list[Point]], Any]


class Defeat(NamedTuple):
    distribution: Distribution
    target: Hypothesis
    #: The mean error over the trials.
    error: Fraction
    #: The share of the trials whose error was at least `epsilon`.
    failure: Fraction
    epsilon: Fraction
    n: int
    trials: int


class _Attack:
    def __init__(self, subject: Any, name: str, learner: AnyLearner, n: int, trials: int, seed: int) -> None:
        found = subject if isinstance(subject, Violation) else violation(subject, name)
        if found is None:
            raise InputError(f"`{name}` holds on this class, so this adversary has nothing to work with")
        if not found.refutes(name):
            raise InputError(f"this adversary needs a violation of `{name}`, not of `{found.name}`")
        if not callable(learner):
            raise InputError(
                f"a learner is a function from a list of points to a concept, not {learner!r:.60}"
            )
        self.violation, self.space, self._learner = found, space_of(found.H), learner
        self.n, self.trials, self.seed = whole("n", n, 1, MAX_EXAMPLES), trials, seed
        self.S = self.space.irredundant(self.space.support(found.S))
        self.positives: Distribution = dict.fromkeys(sorted(self.S), Fraction(1, len(self.S)))

    def run(self, sample: list[Point]) -> Hypothesis:
        return self.space.concept(self._learner(sample))

    def watch(self) -> Counter[Hypothesis]:
        return Counter(map(self.run, samples(self.positives, self.n, self.trials, self.seed + 1)))

    def unavoidable(self) -> Points:
        """The set F of a violation of `fes`."""
        finding = self.violation.certificate
        if "F" not in finding and isinstance(self.space, FiniteSpace):
            return self.space.H.domain - self.space.closure(self.S)
        if "F" not in finding:
            raise Undecided("`fes` fails, but no short set F was found that shows it")
        return self.space.support(finding["F"])

    def missing(self, x: Point) -> Hypothesis:
        if (target := self.space.fit(self.S, frozenset({x}))) is None:
            raise InputError(f"this is no violation: {x} is not exterior to S = {text_of(self.S)}")
        return target

    def strike(self, outputs: Iterable[Hypothesis], targets: Sequence[Hypothesis] = ()) -> Defeat:
        """At the exterior point that the most outputs hold."""
        x = self.space.most_covered(self.S, Counter(outputs), targets)
        return self.at(x, next((d for d in targets if x not in d), None))

    def at(self, x: Point, target: Hypothesis | None = None) -> Defeat:
        halved = {s: p / 2 for s, p in self.positives.items()} | {x: Fraction(1, 2)}
        return self.measure(
            halved, self.missing(x) if target is None else target, max(halved[s] for s in self.S)
        )

    def measure(self, distribution: Distribution, target: Hypothesis, epsilon: Fraction) -> Defeat:
        found = errors(self.run, target, distribution, self.n, trials=self.trials, seed=self.seed)
        failure = Fraction(sum(error >= epsilon for error in found), len(found))
        return Defeat(
            distribution, target, sum(found) / Fraction(len(found)), failure, epsilon, self.n, len(found)
        )


def defeat_fes(subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0) -> Defeat:
    """Against any proper learner, where `fes` fails. The point x lies in F whatever n is, so one of these few
    distributions keeps the expected error at 1 / (2 max(|S|, |F|)) or more for infinitely many n."""
    attack = _Attack(subject, "fes", learner, n, trials, seed)
    outputs = attack.watch()
    return attack.at(
        max(sorted(attack.unavoidable()), key=lambda x: sum(outputs[h] for h in outputs if x in h))
    )


def defeat_des(subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0) -> Defeat:
    """Against any proper learner, where `des` fails. Its outputs form a distribution on concepts, which must
    miss a point of S or cover some exterior point often."""
    attack = _Attack(subject, "des", learner, n, trials, seed)
    return attack.strike(attack.watch().elements())


def defeat_deterministic(
    subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0
) -> Defeat:
    """Against a deterministic proper learner, where `singleton_closed` fails. Only one sample can be drawn,
    and the error on it is at least 1/2."""
    attack = _Attack(subject, "singleton_closed", learner, n, trials, seed)
    [x] = attack.S
    if x in (h := attack.run([x] * n)):
        return attack.strike([h])
    return attack.measure(attack.positives, attack.space.concept(attack.space.fit(attack.S)), Fraction(1, 2))


def defeat_erm(subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0) -> Defeat:
    """Against a deterministic proper learner that always holds its examples, where `ees` fails. The sample with
    one point repeated and the others once keeps a chance of at least e^(1 - |S|), and has error 1/2."""
    attack = _Attack(subject, "ees", learner, n, trials, seed)
    *rare, common = sorted(attack.S)
    sample = rare + [common] * (whole("n", n, len(attack.S), MAX_EXAMPLES) - len(rare))
    h = attack.run(list(sample))
    if not all(x in h for x in attack.S):
        raise InputError(f"the learner is no ERM: its output {text_of(h)} lacks one of {text_of(attack.S)}")
    attack.positives = {x: Fraction(copies, n) for x, copies in Counter(sample).items()}
    return attack.strike([h])


def defeat_stable(
    subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0
) -> Defeat:
    """Against a stable proper learner, where `ees` fails. On nearly all large samples it returns what it does on
    the one with equal shares of S, so it fails with a chance that tends to 1."""
    attack = _Attack(subject, "ees", learner, n, trials, seed)
    points = sorted(attack.S)
    return attack.strike([attack.run(sorted(points[i % len(points)] for i in range(n)))])


def defeat_nonuniform(
    subject: Any, learner: AnyLearner, n: int = 50, *, trials: int = 100, seed: int = 0
) -> Defeat:
    """Against any proper learner, where `nonuniform` fails, as on H_bin. The target is one of a few concepts that
    do not depend on n, so one of them has no sample size that is enough."""
    attack = _Attack(subject, "nonuniform", learner, n, trials, seed)
    if isinstance(attack.space, FamilySpace):
        return attack.strike(attack.watch().elements(), rivals(attack.space, attack.S))
    return defeat_fes(attack.violation, learner, n, trials=trials, seed=seed)
