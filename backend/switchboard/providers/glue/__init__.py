"""Scripts that run inside or beside an agent. Each launch gets its own copy."""

from pathlib import Path

from switchboard import processes
from switchboard.model.launches import Launch


def copies(*names: str) -> dict[str, str]:
    """These scripts, as files of an invocation."""
    return {name: Path(__file__).with_name(name).read_text("utf-8") for name in names}


def is_job(launch: Launch, pid: int | None) -> bool:
    """Whether a process that a script has named is alive. In a container, ids name others."""
    born = processes.birth(pid) if pid else None
    return bool(born and float(born) >= float(launch.birth or 0))
