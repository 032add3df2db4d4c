import json
from types import SimpleNamespace

import pytest

from cexsearch.cli import main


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
