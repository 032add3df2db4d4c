"""The files that a command reads, and so must not write."""

import os

from cexsearch.api.names import Names


def files_read(names: Names) -> list[str]:
    """Of a command that has parsed its texts with these names."""
    return [os.path.join(names.folder, os.path.expanduser(path)) for path in (*names.files, *names.used)]
