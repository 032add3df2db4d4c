"""The operating systems that cexsearch runs on."""

import sys

from cexsearch.model.errors import InputError


def require_unix() -> None:
    """Workers, their limits and the locks on folders all need Unix. Call this before importing them."""
    if sys.platform == "win32":
        raise InputError(
            "cexsearch runs on Linux and macOS. On Windows, use WSL: run `wsl --install`, and install cexsearch there"
        )
