"""Opens and closes a backend's links, and stores and passes on what they hear."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress

import msgspec

from switchboard.api.remote import news, problems, reports
from switchboard.api.remote.link import Link
from switchboard.api.remote.ssh import Ssh
from switchboard.api.wire import FrameInfo, Status
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Caller, Environment
from switchboard.model.hosts import OtherHost
from switchboard.store import hosts
from switchboard.workflow import environment
from switchboard.workflow.host import Host

_SAVE_WITHIN = 2.0


class Upkeep:
    def __init__(
        self, host: Host, links: dict[str, Link], on_badge: Callable[[FrameInfo], None]
    ) -> None:
        self._host = host
        self._links = links
        self._on_badge = on_badge
        self._shell = environment.without_session(dict(os.environ))
        self._unsaved: set[Link] = set()
        host.spawn(self._follow_config())

    def open(self, other: OtherHost, stored: bytes | None = None, after: float = 0.0) -> None:
        """It takes the place, and the last known status, of any link of that name."""
        if old := self._links.get(other.name):
            old.close()
        known = old.known if old else reports.read(stored, other.name)
        ssh = Ssh(self._host.config.last_good.ssh.command, self._host.paths, other)
        link = self._links[other.name] = Link(other, ssh, known, self._variables, self._heard)
        link.open(after)

    def drop(self, link: Link) -> None:
        del self._links[link.other.name]
        link.close()
        news.count_waiting(self._host, self._links.values())
        self._host.spawn(self._stop_sharing(link.ssh))

    async def close(self) -> None:
        for link in self._links.values():
            link.close()
        with suppress(SwitchboardError):
            await self._save()
        if self._host.closing:
            await asyncio.gather(*(self._stop_sharing(link.ssh) for link in self._links.values()))

    def follow(self, caller: Caller | None = None) -> None:
        """Take up the caller's environment, and any edit of `[ssh] command`."""
        if caller and caller.environment:
            self._shell = environment.without_session(caller.variables())
        command = self._host.config.last_good.ssh.command
        for link in [each for each in self._links.values() if each.ssh.program != command]:
            self.open(link.other)

    async def _follow_config(self) -> None:
        while True:
            await self._host.changed(self._host.revision)
            self.follow()

    def _variables(self) -> Environment:
        return environment.with_live_ssh_agent(self._host, self._shell)

    async def _stop_sharing(self, ssh: Ssh) -> None:
        def stop() -> None:
            subprocess.run(ssh.stop_sharing(), env=self._shell, capture_output=True, timeout=2)

        if ssh.shared:
            with suppress(OSError, subprocess.TimeoutExpired):
                await asyncio.to_thread(stop)

    def _heard(self, link: Link, before: Status | None) -> None:
        if before:
            self._refuse_twin(link)
            self._save_soon(link)
            news.tell(self._host, before, link.status, self._on_badge)
        news.count_waiting(self._host, self._links.values())
        self._host.publish()

    def _refuse_twin(self, link: Link) -> None:
        """One store under two names would list every frame twice."""
        own = any(frame.id in self._host.state.frames for frame in link.known.frames[:1])
        twin = "this one" if own else None
        for each in self._links.values():
            if each is not link and reports.are_twins(each.known, link.known):
                if each.problem:
                    self._forget(each)
                else:
                    twin = each.other.name
        if twin:
            self._forget(link)
            raise problems.same_as(link.other, twin)

    def _forget(self, link: Link) -> None:
        link.known = link.status = reports.empty(link.other.name)
        self._save_soon(link)

    def _save_soon(self, link: Link) -> None:
        if not self._unsaved:
            self._host.spawn(self._save(after=_SAVE_WITHIN))
        self._unsaved.add(link)

    async def _save(self, after: float = 0.0) -> None:
        await asyncio.sleep(after)
        due, self._unsaved = self._unsaved, set()
        if due:
            async with self._host.store.transaction(durable=False) as change:
                for link in due:
                    await hosts.set_status(change, link.other, msgspec.json.encode(link.known))
