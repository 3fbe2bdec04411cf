"""Remembers where each visitor from another host is, so that a dropped link loses no place."""

import os
import signal
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from switchboard import processes
from switchboard.model.hosts import Visit
from switchboard.workflow.host import Host

_MOST_REMEMBERED = 200


@dataclass
class Stay:
    """The visitor keeps its process id, as a tmux client and when it goes on to a third host."""

    pid: int
    birth: str | None
    view: str
    onward: Visit | None = None
    gone_on: bool = False  # tmux lists a client for a moment after telling it to go


class Arrivals:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._stays: dict[str, Stay] = {}

    def arrive(self, visit: Visit, pid: int) -> Stay:
        """sshd can take hours to notice a dropped link, so the visit's old process is ended."""
        if not self._stays:
            self._host.spawn(self._follow())
        stay = Stay(pid, processes.birth(pid), visit.view)
        if earlier := self._stays.pop(visit.id, None):
            stay.view, stay.onward = earlier.view, earlier.onward
            if earlier.birth and processes.birth(earlier.pid) == earlier.birth:
                with suppress(OSError):
                    os.killpg(os.getpgid(earlier.pid), signal.SIGHUP)
        self._stays[visit.id] = stay
        if len(self._stays) > _MOST_REMEMBERED:
            del self._stays[next(iter(self._stays))]
        return stay

    def goes_on(self, pid: int, onward: Visit) -> None:
        for stay in self._stays.values():
            if stay.pid == pid:
                stay.onward, stay.gone_on = onward, False

    async def _follow(self) -> None:
        while True:
            await self._host.changed(self._host.revision)
            views = {client.pid: client.view for client in self._host.clients}
            for stay in self._stays.values():
                if stay.pid not in views:
                    stay.gone_on = True
                elif stay.gone_on or not stay.onward:
                    stay.view, stay.onward = views[stay.pid], None


@cache
def arrivals(host: Host) -> Arrivals:
    return Arrivals(host)
