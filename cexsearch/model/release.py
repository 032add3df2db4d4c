"""Which code this is. A version number does not say, as it stays the same between releases."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_digest() -> str:
    """A hash of every source file of the package."""
    home = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for file in sorted(home.rglob("*.py")):
        digest.update(file.relative_to(home).as_posix().encode() + b"\0" + file.read_bytes() + b"\0")
    return digest.hexdigest()[:16]
