"""What this host's views need to know of the other hosts: who is waiting there."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache

from switchboard.model.callers import Caller
from switchboard.workflow.host import Host


@dataclass
class Elsewhere:
    waiting: int = 0
    # Takes the caller's terminal to whoever has waited longest. It is called outside the lock.
    go: Callable[[Caller], Awaitable[None]] | None = None


@cache
def elsewhere(host: Host) -> Elsewhere:
    return Elsewhere()
