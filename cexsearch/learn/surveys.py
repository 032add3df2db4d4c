"""Which learners a class has, and their error against sample size in one seeded experiment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

from cexsearch.api import options
from cexsearch.api.analysis import binary_class_of
from cexsearch.learn import learners
from cexsearch.learn.spaces import Hypothesis, Point, Space, space_of
from cexsearch.learn.trials import Distribution, errors
from cexsearch.learn.verdicts import KINDS, Verdict, Violation, judge
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Interrupted, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import to_json
from cexsearch.model.results import FORMAT
from cexsearch.workers.crew import Crew

SIZES = (1, 2, 4, 8, 16, 32, 64, 128)
TRIALS = 20
POSITIVES = 6


@dataclass(repr=False)
class Survey:
    subject: ConceptClass | Family
    seed: int
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    target: Hypothesis | None = None
    distribution: Distribution = field(default_factory=dict)
    #: The mean error of each learner over `trials` samples of each of the `sizes`. All see the same samples.
    curves: dict[str, list[float]] = field(default_factory=dict)
    sizes: tuple[int, ...] = SIZES
    trials: int = TRIALS
    #: Why a curve is missing.
    notes: list[str] = field(default_factory=list)
    #: Why the work stopped early.
    cause: str | None = None

    @property
    def learners(self) -> dict[str, bool | None]:
        return {kind: self.verdicts[kind].exists if kind in self.verdicts else None for kind in KINDS}

    def to_json(self) -> dict[str, Any]:
        H, verdicts = self.subject, self.verdicts.items()
        data = {
            "format": FORMAT,
            "class": H if isinstance(H, Family) else {"points": H.points, "size": len(H), "merged": H.merged},
            "learners": self.learners,
            "reasons": {kind: verdict.why for kind, verdict in verdicts},
            "violations": {kind: {"name": v.name, **v.certificate} for kind, (_, _, v) in verdicts if v},
            "distribution": list(self.distribution.items()),
        }
        rest = ("seed", "target", "sizes", "trials", "curves", "notes", "cause")
        return dict(to_json(data | {name: getattr(self, name) for name in rest}))

    def __repr__(self) -> str:
        from cexsearch.show.learning import describe

        return describe(self)

    def plot(self, path: Any) -> None:
        """Draw the curves: as .svg, or with matplotlib as .png or .pdf."""
        from cexsearch.show.plots import save

        save(path, self)


def survey(
    subject: Any,
    *,
    format: str | None = None,
    seed: int = 0,
    timeout: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> Survey:
    """What `cexsearch learn` prints. The work runs in a worker, and a timeout keeps what was settled."""
    doing = ["deciding which learners exist"]
    with Crew(1, options.seconds(timeout), tick=progress and (lambda: progress(doing[0]))) as crew:
        found = Survey(
            binary_class_of(subject, format, crew=crew), options.whole("seed", seed, -(2**63), 2**63)
        )
        try:
            for news in crew.stream(stages, found):
                vars(found).update(news)
                doing[0] = "measuring the learners" if found.distribution else doing[0]
        except Undecided as why:
            found.cause = str(why)
        except KeyboardInterrupt:
            found.cause = "interrupted"
            raise Interrupted(found) from None
    return found


def stages(found: Survey) -> Iterator[dict[str, Any]]:
    """Fills in the survey, and yields the fields that have changed."""
    H, space = found.subject, space_of(found.subject)
    for kind, needed in KINDS.items():
        found.verdicts[kind] = judge(space, *needed)
        if isinstance(H, Family) or len(found.verdicts) == len(
            KINDS
        ):  # a violation holds all of a finite class
            yield {"verdicts": found.verdicts}
    gaps = [verdict.violation for verdict in found.verdicts.values() if verdict.violation]
    try:
        trial = experiment(space, gaps[-1] if gaps else None, Random(found.seed))
    except Undecided as why:
        yield {"notes": [f"no curves: {why}"]}
        return
    yield {"target": trial[0], "distribution": trial[1]}
    makers: dict[str, Callable[[Any], learners.Learner]] = {
        "stable": learners.closure_learner,
        "deterministic": learners.deterministic_learner,
        "randomized": partial(learners.randomized_learner, seed=found.seed),
        "nonuniform": partial(learners.nonuniform_learner, seed=found.seed),
        "consistent": learners.consistent_learner,
    }
    makers = {kind: make for kind, make in makers.items() if found.learners[kind]}
    if gaps:
        closure = cache(space.closure)
        makers["first fit"] = learners.first_fit
        makers["improper closure"] = lambda H: lambda sample: closure(frozenset(sample))
    for name, make in makers.items():
        try:
            learner = make(H)
            runs = (errors(learner, *trial, n, trials=found.trials, seed=found.seed + n) for n in found.sizes)
            found.curves[name] = [float(sum(run) / len(run)) for run in runs]
        except Undecided as why:
            found.notes.append(f"no curve for {name}: {why}")
        yield {"curves": found.curves, "notes": found.notes}


def experiment(space: Space, gap: Violation | None, random: Random) -> tuple[Hypothesis, Distribution]:
    """A target and a distribution, with half the mass on positive points.

    Given a violation, the positive points lie in the closure of its S, so that no sample reveals the target.
    The negative ones start with an exterior point that the first fit covers.
    """
    points = list(dict.fromkeys(space.landmarks(random)))
    positives: list[Point] = []
    negatives: list[Point] = []
    if gap:
        positives = sorted(S := space.irredundant(space.support(gap.S)))
        closure, fit = space.closure(S), space.concept(space.fit(S))
        inside = [x for x in points if x in closure and x not in S]
        positives += inside[: max(0, POSITIVES - len(S))]
        exterior = (x for x in sorted(points) if x not in closure)
        for x in dict.fromkeys([space.most_covered(S, {fit: 1}), *exterior]):
            if x not in fit or (other := space.fit(S, frozenset([*negatives, x]))) is not None:
                negatives.append(x)
                fit = other if x in fit else fit  # type: ignore[assignment]
        target: Hypothesis | None = fit
    else:
        for x in points[:POSITIVES]:
            if space.fit(frozenset([*positives, x])) is not None:
                positives.append(x)
        target = space.fit(frozenset(positives))
        negatives = [x for x in sorted(points) if target is not None and x not in target]
    if target is None or not positives:
        raise Undecided("every concept is empty, so there are no positive examples")
    sides = [
        side
        for side in ({x: 2 ** min(i, 5) for i, x in enumerate(positives)}, dict.fromkeys(negatives, 1))
        if side
    ]
    return target, {
        x: Fraction(w, len(sides) * sum(side.values())) for side in sides for x, w in side.items()
    }
