"""Everything in a folder, as a value that two moments can be compared by."""

import os
from pathlib import Path


def contents(top, *, without=(".git",)) -> dict:
    found = {}
    for folder, inner, files in os.walk(top):
        inner[:] = [name for name in inner if name not in without]
        for name in {*inner, *files}.difference(without):
            path = Path(folder, name)
            if path.is_symlink():
                held = os.readlink(path)
            else:
                held = path.read_bytes() if path.is_file() else None
            found[str(path.relative_to(top))] = oct(path.lstat().st_mode), held
    return found
