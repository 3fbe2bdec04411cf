"""What a checkpoint's folder holds: a manifest, archives that `tar` can open, and git packs."""

import hashlib
import json
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from switchboard.checkouts import copies

MANIFEST = "manifest.json"


class Tree(Struct, frozen=True):
    """A checkout, or one of its submodules."""

    number: int
    path: str  # below the top level
    origin: str | None
    head: str | None
    branch: str | None
    branches: dict[str, str]
    needs: list[str]  # commits on which its pack builds
    staged: dict[str, list[str]]
    intended: list[str]
    unwatched: dict[str, str]
    files: dict[str, str]  # the digest of each in its archive
    unchanged: list[str]  # those of them that git takes to be as committed
    absent: list[str]
    modes: dict[str, int]  # of unchanged files, where git's own would differ
    folders: dict[str, int]  # those that are empty or of an unusual mode
    uncommitted: int

    @property
    def archive(self) -> str:
        return f"{self.number}-files.tar"

    @property
    def unfinished(self) -> str:
        """The archive of a merge or rebase that was under way."""
        return f"{self.number}-git.tar"

    @property
    def pack(self) -> str:
        return f"{self.number}.pack"


class Manifest(Struct, frozen=True):
    top: str | None
    repository: str | None
    trees: list[Tree]  # each before its submodules


def write(folder: str, manifest: Manifest) -> None:
    # Not msgspec's JSON, which cannot hold a file name that is not UTF-8.
    Path(folder, MANIFEST).write_text(json.dumps(msgspec.to_builtins(manifest)), "ascii")


def read(folder: str) -> Manifest:
    return msgspec.convert(json.loads(Path(folder, MANIFEST).read_bytes()), Manifest)


def digest(folder: str) -> str:
    each = [(name, copies.digest(f"{folder}/{name}")) for name in sorted(os.listdir(folder))]
    return hashlib.sha256(json.dumps(each).encode()).hexdigest()


def seal(folder: str) -> tuple[str, int]:
    """Put it on the disk for good. Gives its digest and its size."""
    files = [entry.path for entry in os.scandir(folder)]
    for path in (*files, folder, os.path.dirname(folder)):
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
    return digest(folder), sum(map(os.path.getsize, files))
