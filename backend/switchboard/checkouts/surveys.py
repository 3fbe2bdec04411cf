"""Walks a checkout for what git does not record: modes, and empty folders."""

import os
import stat
from collections.abc import Container
from dataclasses import dataclass, field


@dataclass
class Survey:
    files: set[str] = field(default_factory=set)  # the wanted ones that are there, and links
    modes: dict[str, int] = field(default_factory=dict)
    folders: dict[str, int] = field(default_factory=dict)


def survey(
    top: str, skipped: Container[str], wanted: Container[str], whole: Container[str]
) -> Survey:
    """It follows no link. All below a folder in `whole` is wanted."""
    found = Survey()
    usual_folder = found.folders[""] = stat.S_IMODE(os.stat(top).st_mode)
    usual = {stat.S_IFREG | usual_folder & bits for bits in (0o666, 0o777)}
    pending = [("", False)]
    while pending:
        prefix, everything = pending.pop()
        handle = os.open(f"{top}/{prefix}", os.O_RDONLY | os.O_DIRECTORY)
        try:  # through a handle, the system need not look up the whole path for each file
            names = [name for name in os.listdir(handle) if prefix + name not in skipped]
            if not names:
                found.folders[prefix.rstrip("/")] = stat.S_IMODE(os.fstat(handle).st_mode)
            for name in names:
                path, mode = prefix + name, os.lstat(name, dir_fd=handle).st_mode
                if stat.S_ISDIR(mode):
                    pending.append((f"{path}/", everything or path in whole))
                    if stat.S_IMODE(mode) != usual_folder:
                        found.folders[path] = stat.S_IMODE(mode)
                elif everything or path in wanted:
                    if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                        found.files.add(path)
                elif mode not in usual and stat.S_ISREG(mode):
                    found.modes[path] = stat.S_IMODE(mode)
        finally:
            os.close(handle)
    return found
