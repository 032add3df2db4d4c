"""`report`: one page for a folder of results."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from cexsearch.files import replacing, results
from cexsearch.model.errors import InputError
from cexsearch.show.page import is_page_of, page


def report(folder: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Path:
    """Write a page for every .json below the folder, by default to report.html in it. Returns its path."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; name the one that `run` wrote, such as runs/NAME")
    if not (files := sorted(file for file in folder.rglob("*.json") if file.is_file())):
        raise InputError(f"there is no .json result in {folder}")
    path = folder / "report.html" if out is None else Path(out)
    if path.suffix.lower() in (".json", ".toml"):
        raise InputError(
            f"the page is HTML, and would replace or pass for a {path.suffix} file; name it FILE.html"
        )
    replacing.refuse_inputs([path], files)
    read, unread = {}, {}
    for file in files:
        name = str(file.relative_to(folder))
        try:
            read[name] = results.read(file)
        except InputError as error:
            unread[name] = str(error).removeprefix(f"cannot read the result {file}: ")
    title = folder.resolve().name
    replacing.say(replacing.write(path, page(title, read, unread), partial(_is_earlier_report, title)))
    return path


def _is_earlier_report(title: str, file: Path) -> bool:
    with suppress(OSError):
        return is_page_of(title, file.read_bytes())
    return False
