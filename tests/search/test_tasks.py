"""The stand-ins for modules that only workers import."""

import ast
import inspect
import subprocess
import sys

from cexsearch.search import tasks


def test_each_stand_in_names_the_module_that_mypy_checks():
    (choice,) = (node for node in ast.parse(inspect.getsource(tasks)).body if isinstance(node, ast.If))
    checked = {alias.name: f"{line.module}.{alias.name}" for line in choice.body for alias in line.names}
    assert checked == {name: getattr(tasks, name).function.module for name in tasks.__all__}


def test_the_process_that_directs_a_search_imports_no_encoder_or_solver():
    code = "import sys, cexsearch; assert cexsearch.find('vc == 1', 2).witness; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"cexsearch.encoders", "cexsearch.show", "numpy", "pysat", "z3"} & set(loaded.split())
