"""Puts files and links into a tar archive, and takes them out as they were."""

import hashlib
import os
import shutil
import stat
import tarfile
from collections.abc import Container, Iterable
from contextlib import suppress
from typing import IO

from switchboard.checkouts import copies

_DRAFT = ".switchboard-restoring"


class _Digesting:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.hash = hashlib.sha256()

    def read(self, size: int = -1, /) -> bytes:
        self.hash.update(chunk := self._file.read(size))
        return chunk


def write(archive: str, top: str, paths: Iterable[str]) -> dict[str, str]:
    """Gives the digest of each, as it was read."""
    digests = {}
    with tarfile.open(archive, "x", format=tarfile.GNU_FORMAT) as tar:
        for path in sorted(paths):
            full, member = os.path.join(top, path), tarfile.TarInfo(path)
            found = os.lstat(full)
            member.mode, member.mtime = stat.S_IMODE(found.st_mode), int(found.st_mtime)
            if stat.S_ISLNK(found.st_mode):
                member.type, member.linkname = tarfile.SYMTYPE, os.readlink(full)
                tar.addfile(member)
                digests[path] = copies.link_digest(member.linkname)
            else:
                with open(os.open(full, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
                    member.size = os.fstat(file.fileno()).st_size
                    tar.addfile(member, reading := _Digesting(file))
                digests[path] = reading.hash.hexdigest()
    return digests


def digests(archive: str) -> dict[str, str]:
    found = {}
    with tarfile.open(archive, "r:") as tar:
        for member in tar:
            if member.issym():
                found[member.name] = copies.link_digest(member.linkname)
            elif file := tar.extractfile(member):
                reading = _Digesting(file)
                while reading.read(1 << 20):
                    pass
                found[member.name] = reading.hash.hexdigest()
    return found


def extract(archive: str, top: str, skipped: Container[str] = ()) -> None:
    """Each file appears whole or not at all, so that this can be repeated after a crash."""
    draft = os.path.join(top, _DRAFT)
    with tarfile.open(archive, "r:") as tar:
        for member in tar:
            if member.name in skipped:
                continue
            target = os.path.join(top, member.name)
            if not copies.reached_directly(top, member.name):
                raise NotADirectoryError(0, "a link is in the way", target)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with suppress(FileNotFoundError):
                os.unlink(draft)
            if member.issym():
                os.symlink(member.linkname, draft)
            elif content := tar.extractfile(member):
                with open(
                    os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb"
                ) as file:
                    shutil.copyfileobj(content, file)
                os.chmod(draft, member.mode)
            if os.path.isdir(target) and not os.path.islink(target):
                for folder, _, _ in os.walk(target, topdown=False):
                    os.rmdir(folder)  # fails if any file is there
            os.replace(draft, target)
