import json
from types import SimpleNamespace

import pytest

from cexsearch.cli import main

pytest.register_assert_rewrite("derived", "formulas")


@pytest.fixture
def command(capsys):
    """Runs a command in this process, and gives its status and output."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(
            status=status, out=out, err=err, json=json.loads(out) if "--json" in words and out else None
        )

    return run


@pytest.fixture
def spy(monkeypatch):
    """Takes a module or class and a name in it, and gives the list that gains each value that it returns."""

    def watch(where, name):
        function, returned = getattr(where, name), []

        def watched(*args, **options):
            returned.append(value := function(*args, **options))
            return value

        monkeypatch.setattr(where, name, watched)
        return returned

    return watch
