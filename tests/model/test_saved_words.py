"""Results about classes of words, through JSON and back."""

import json

import pytest

from cexsearch import Analysis, ConceptClass, InputError, Result, WordClass
from cexsearch.model.comparing import checksum, covers, outranks
from cexsearch.model.words import Kind


def found(H, **scope):
    return Result("size >= 2", "found", H, scope={"points": [1, 2], **scope})


def reopened(result):
    return Result.from_json(json.loads(json.dumps(result.to_json())))


@pytest.mark.parametrize(
    "H",
    [WordClass([(0, 1), (2, None)]), WordClass([(0, 1), (1, 1)], 5), WordClass([(0, 1), (1, 1)], 2, True)],
)
def test_a_result_keeps_its_kind(H):
    result = found(H, **H.kind._asdict())
    result.params, result.files, result.choices = {"G": H}, {"g.csv": H}, {"G": H}
    again = reopened(result)
    for same in (again.witness, again.params["G"], again.files["g.csv"], again.choices["G"]):
        assert (same, same.kind) == (H, H.kind)
    assert (again.kind, again.digest, checksum(again)) == (H.kind, result.digest, checksum(result))
    assert set(result.to_json()["witness"]) == {"points", "labels", "words"}
    assert again.left_open == [1]


def test_results_of_two_kinds_answer_two_questions():
    scopes = [{}, {"labels": 3}, {"labels": 2, "partial": True}, {"labels": 3, "partial": True}]
    results = [Result("size < 1", "none", none_on=[1], scope={"points": [1], **scope}) for scope in scopes]
    assert len({result.digest for result in results}) == len(scopes)
    assert not covers(results[0], results[1]) and not outranks(results[1], Result("size < 1"))
    assert repr(results[3]) == "none: no witness on 1 point with 3 labels, partial"


def test_two_labels_by_name_are_binary_with_both_forms():
    H = ConceptClass([[], [1]])
    result = found(H, labels=2, partial=False)
    assert result.to_json()["witness"] == H.to_json() | {"labels": 2, "words": [[0, 0], [0, 1]]}
    assert (reopened(result).witness, result.kind, result.digest) == (H, Kind(), found(H).digest)
    assert found(H).to_json()["witness"] == H.to_json()


@pytest.mark.parametrize(
    ("scope", "witness"),
    [
        ({}, {"points": 1, "labels": 3, "words": [[0], [2]]}),
        ({"labels": 3}, {"points": 1, "labels": 3, "words": [[0], [None]]}),
        ({"labels": 3}, {"points": 2, "labels": 3, "words": [[0], [2]]}),
        ({"labels": 3}, {"points": 1, "concepts": [[0], []]}),
        ({"labels": 2}, {"points": 1, "labels": 2, "words": [[0]], "concepts": [[0], []]}),
        ({"labels": "3"}, {"points": 1, "labels": 3, "words": [[0], [2]]}),
    ],
)
def test_a_witness_that_does_not_fit_is_refused(scope, witness):
    with pytest.raises(InputError):
        Result.from_json({"format": 1, "query": "q", "status": "found", "scope": scope, "witness": witness})


def test_words_print_as_a_matrix():
    analysis = Analysis(WordClass([(0, 11), (2, None)]), {"size": 2})
    assert repr(analysis).splitlines()[:5] == [
        "2 words on 2 points with 12 labels, partial",
        "",
        "   0  1",
        "   0 11   (0, 11)",
        "   2  *   (2, None)",
    ]
    assert analysis.to_json()["class"]["words"] == [[0, 11], [2, None]]
