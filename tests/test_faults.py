"""Awkward surroundings: streams, signals, short memory, and huge numbers."""

import os
import sys
from subprocess import PIPE, Popen

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and /dev/full")


def launch(*words, stderr=PIPE, **settings):
    return Popen(
        [sys.executable, "-m", "cexsearch", *map(str, words)],
        stdout=PIPE,
        stderr=stderr,
        text=True,
        env=os.environ | settings,
    )


def test_output_survives_an_ascii_terminal():
    process = launch("properties", PYTHONIOENCODING="ascii")
    assert "\\u222a" in process.communicate()[0] and process.returncode == 0
