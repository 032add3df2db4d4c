"""Prints each library that pyproject.toml names, pinned to the oldest version that it allows."""

import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
for requirement in chain(project["dependencies"], *project["optional-dependencies"].values()):
    print(requirement.replace(">=", "=="))
