"""Looks at processes, and learns of their end without polling."""

import asyncio
import ctypes
import os
import select
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil

_SYS_PIDFD_OPEN = 434
_LIBC = ctypes.CDLL(None, use_errno=True)


def birth(pid: int) -> str | None:
    """What tells a live process from a later one with the same id; None once it has ended."""
    if sys.platform == "linux":
        # psutil's create_time moves when the clock is set; the kernel's tick count does not.
        fields = _stat(pid)
        return fields[19] if fields and fields[0] != "Z" else None
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else str(process.create_time())
    except psutil.Error:
        return None


def has_work(pid: int) -> bool:
    """Whether one of its threads runs, or would if it had a core or its disk answered."""
    with suppress(OSError, psutil.Error):
        if sys.platform != "linux":
            return psutil.Process(pid).status() == psutil.STATUS_RUNNING
        threads = map(int, os.listdir(f"/proc/{pid}/task"))
        return any(fields[0] in "RD" for fields in map(_stat, threads) if fields)
    return False


def foreground_group(pid: int) -> int | None:
    """The process group that holds the terminal of `pid`."""
    if sys.platform == "linux":
        fields = _stat(pid)
        return int(fields[5]) if fields else None
    asked = subprocess.run(["ps", "-o", "tpgid=", "-p", str(pid)], capture_output=True)
    return int(asked.stdout) if asked.returncode == 0 else None


def group_members(group: int, shell: int) -> list[int]:
    """The live processes of a job that `shell` runs."""
    if birth(group):
        return [group]
    members = []
    for process in descendants(shell):  # a pipeline outlives its first command
        with suppress(OSError):
            if os.getpgid(process) == group and birth(process):
                members.append(process)
    return members


def descendants(pid: int) -> list[int]:
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def parent(pid: int) -> int | None:
    try:
        return psutil.Process(pid).ppid()
    except psutil.Error:
        return None


def program(pid: int) -> str | None:
    try:
        return psutil.Process(pid).exe()
    except psutil.Error:
        return None


def command_line(pid: int) -> str:
    try:
        return " ".join(psutil.Process(pid).cmdline()).encode(errors="replace").decode()
    except psutil.Error:
        return ""


def environment(pid: int) -> dict[str, str]:
    try:
        return psutil.Process(pid).environ()
    except psutil.Error:
        return {}


def on_exit(pid: int, ended: Callable[[], object]) -> None:
    """Call `ended` on the running loop when the process ends, or soon if it has."""
    loop = asyncio.get_running_loop()
    try:
        if sys.platform == "linux":
            handle = _pidfd(pid)
        else:
            queue = select.kqueue()
            watch = select.kevent(pid, select.KQ_FILTER_PROC, select.KQ_EV_ADD, select.KQ_NOTE_EXIT)
            queue.control([watch], 0)
            handle = os.dup(queue.fileno())
    except ProcessLookupError:
        loop.call_soon(ended)
        return

    def readable() -> None:
        loop.remove_reader(handle)
        os.close(handle)
        ended()

    loop.add_reader(handle, readable)


def _pidfd(pid: int) -> int:
    """A Python that is built for old systems, as conda's is, has no `os.pidfd_open`."""
    handle = int(_LIBC.syscall(*map(ctypes.c_long, (_SYS_PIDFD_OPEN, pid, 0))))
    if handle < 0:
        raise OSError(code := ctypes.get_errno(), os.strerror(code))
    return handle


def _stat(pid: int) -> list[str]:
    """The fields of /proc/PID/stat from the third on."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return file.read().rpartition(b")")[2].decode().split()
    except OSError:
        return []
