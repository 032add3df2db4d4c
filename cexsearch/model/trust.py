"""What the noes of a finite search take on trust because of how they were reached."""

from cexsearch.model.results import Result

NO_PROOF = "the solver CaDiCaL, with no proof"
REFINEMENT = "refinement clauses, which the proofs take as given"
PREDICATE = "the Python predicate"


def trusted_means(result: Result) -> list[str]:
    """Sentences for `rests_on`. A witness needs none: the checker has accepted it."""
    if not (result.none_on or (result.objective and result.objective.optimal)):
        return []
    sentences = [] if result.refutations else [NO_PROOF]
    parts = (part for record in result.refutations for case in record["cases"] for part in case)
    if lemmas := max((part["refinement_clauses"] for part in parts), default=0):
        sentences.append(
            f"{REFINEMENT} (up to {lemmas} in one formula); each came from evaluating a candidate"
        )
    for name, invariances in result.assumptions.items():
        declared = f", declared and spot-checked to survive {', '.join(invariances)}" if invariances else ""
        sentences.append(f"{PREDICATE} `{name}`{declared}")
    return sentences


def about_the_question(sentences: list[str]) -> list[str]:
    """Those that `trusted_means` does not give, and that a resumed search must therefore carry over."""
    return [sentence for sentence in sentences if not sentence.startswith((NO_PROOF, REFINEMENT, PREDICATE))]
