"""How much of the library the Lean export covers: `python benchmarks/lean.py [CLASS ...]`, with `lean` on the path.

For each class it exports `name == value` for every name, and runs Lean on a batch of them at a time.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cexsearch
from cexsearch.language.context import Context
from cexsearch.language.entries import entries
from cexsearch.lean.document import Document
from cexsearch.lean.proving import Unproved
from cexsearch.lean.terms import Unstatable

#: An argument for each annotation of a parameter.
ARGUMENTS = {
    "Count": "1",
    "Length": "2",
    "Chance": "1/2",
    "Characteristic": "2",
    "Points": "{0}",
    "Tree": "[0, [1, None, None], None]",
    "Collection": "{{0}, {0, 1}}",
}
BATCH = 12


def claims(H):
    for entry in entries():
        arguments = ", ".join(ARGUMENTS.get(note, "1") for note in entry.written.annotations[:-1])
        text = f"{entry.name}({arguments})" if arguments else entry.name
        try:
            value = cexsearch.analyze(H, text).values[text]
        except cexsearch.InputError:  # it is for another kind of class
            continue
        yield f"{text} == {value}"


def accepts(H, texts):
    document = Document(H, Context(), {})
    for number, text in enumerate(texts):
        document.add(f"claim{number}", f"holds{number}", text)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "claims.lean")).write_text(document.finished("").text, encoding="utf-8")
        return subprocess.run(["lean", "-j1", "-M4000", file], timeout=900).returncode == 0


def main(subjects):
    for subject in subjects:
        H = cexsearch.class_of(subject)
        outcomes = {"kernel": [], "compiler": [], "too long": [], "not stated": []}
        for text in claims(H):
            try:
                (document := Document(H, Context(), {})).add("claim", "holds", text)
                outcome = "compiler" if document.finished("").remarks else "kernel"
            except Unstatable:
                outcome = "not stated"
            except Unproved:
                outcome = "too long"
            outcomes[outcome].append(text)
        for outcome, texts in outcomes.items():
            print(f"{subject}: {outcome}: {len(texts)}", *(texts if outcome != "kernel" else ()), sep="\n  ")
        exported = outcomes["kernel"] + outcomes["compiler"]
        batches = [exported[start : start + BATCH] for start in range(0, len(exported), BATCH)]
        accepted = sum(len(batch) for batch in batches if accepts(H, batch))
        print(f"{subject}: Lean accepts {accepted} of {len(exported)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["{{}, {0}, {0, 1}}"])
