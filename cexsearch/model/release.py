"""Which code this is. A version number does not say, as it stays the same between releases."""

import hashlib
import os
from functools import cache


@cache
def code_digest() -> str:
    """A hash of every source file of the package."""
    home = os.path.dirname(os.path.dirname(__file__))
    digest = hashlib.sha256()
    for folder, inner, files in os.walk(home):
        inner[:] = sorted(name for name in inner if name != "__pycache__")
        for path in sorted(f"{folder}/{name}" for name in files if name.endswith(".py")):
            with open(path, "rb", buffering=0) as file:
                digest.update(path.removeprefix(home).encode() + b"\0" + file.read() + b"\0")
    return digest.hexdigest()[:16]
