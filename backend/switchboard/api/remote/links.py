"""All of a backend's links: adds and removes them, and passes on what they hear."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache

import msgspec
from msgspec.structs import replace

from switchboard.api.remote import news, problems, reports
from switchboard.api.remote.link import Link
from switchboard.api.remote.ssh import Ssh
from switchboard.api.wire import FrameInfo, Status
from switchboard.errors import BadInput, SwitchboardError
from switchboard.model import hosts as model
from switchboard.model.callers import Caller, Environment
from switchboard.model.hosts import OtherHost
from switchboard.store import hosts
from switchboard.text import one_line
from switchboard.workflow import environment
from switchboard.workflow.host import Host

_AFTER_FIRST_ANSWER, _APART = 0.3, 0.02
_SAVE_WITHIN = 2.0


class Links:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.by_name: dict[str, Link] = {}
        self.on_badge: Callable[[FrameInfo], None] = lambda _: None
        self._callers = environment.without_session(dict(os.environ))
        self._unsaved: set[Link] = set()
        self._following: asyncio.Task[None] | None = None

    async def load(self) -> None:
        for place, (other, status) in enumerate(await hosts.listed(self._host.store)):
            known = reports.read(status, other.name)
            self._open(other, known, after=_AFTER_FIRST_ANSWER + place * _APART)

    async def close(self) -> None:
        for link in self.by_name.values():
            link.close()
        with suppress(SwitchboardError):
            await self._save()
        if self._host.closing:
            await asyncio.gather(*(self._stop_sharing(link.ssh) for link in self.by_name.values()))

    def merged(self, own: Status) -> Status:
        if not self.by_name:
            return own
        parts = [own, *(link.status for link in self.by_name.values())]
        return replace(
            own,
            views=[view for part in parts for view in part.views],
            projects=[project for part in parts for project in part.projects],
            frames=[frame for part in parts for frame in part.frames],
            recoveries=[recovery for part in parts for recovery in part.recoveries],
            hosts=[link.info for link in self.by_name.values()],
        )

    def named(self, name: str, caller: Caller | None = None) -> Link:
        """ssh gets the environment of the last shell that asked for a host."""
        if caller and caller.environment:
            self._callers = environment.without_session(caller.variables())
        self._follow_config()
        if link := self.by_name.get(name):
            return link
        shown = one_line(name, 80)
        close = "".join(f"Did you mean {n}? " for n in get_close_matches(shown, self.by_name, n=1))
        remedy = f"{close}See `swbctl host list`, or use `swbctl host add`."
        raise BadInput("unknown_host", f"There is no host `{shown}`.", remedy)

    async def add(self, other: OtherHost) -> None:
        """Adding a host again says anew where its swbctl is. The caller holds the lock."""
        model.check(other)
        if other.name == self._host.name:
            raise BadInput("name_taken", f"{other.name} is this host's name.", "Choose another.")
        old = self.by_name.get(other.name)
        if old and old.other.target != other.target:
            raise BadInput(
                "name_taken",
                f"The host {other.name} is already {old.other.target}.",
                f"Choose another name, or first run `swbctl host remove {other.name}`.",
            )
        if not old or old.other != other:
            async with self._host.store.transaction() as change:
                await hosts.put(change, other)
            self._open(other, old.known if old else None)

    async def remove(self, link: Link) -> None:
        """The caller holds the lock."""
        async with self._host.store.transaction() as change:
            await hosts.delete(change, link.other)
        del self.by_name[link.other.name]
        link.close()
        news.count_waiting(self._host, self.by_name.values())
        self._host.spawn(self._stop_sharing(link.ssh))

    def _open(self, other: OtherHost, known: Status | None, after: float = 0.0) -> None:
        if old := self.by_name.get(other.name):
            old.close()
        ssh = Ssh(self._host.config.last_good.ssh.command, self._host.paths, other)
        link = self.by_name[other.name] = Link(other, ssh, known, self._variables, self._heard)
        link.open(after)
        self._following = self._following or asyncio.create_task(self._follow_changes())

    async def _follow_changes(self) -> None:
        while True:
            await self._host.changed(self._host.revision)
            self._follow_config()

    def _follow_config(self) -> None:
        command = self._host.config.last_good.ssh.command
        for link in [each for each in self.by_name.values() if each.ssh.program != command]:
            self._open(link.other, link.known)

    def _variables(self) -> Environment:
        return environment.with_live_ssh_agent(self._host, self._callers)

    async def _stop_sharing(self, ssh: Ssh) -> None:
        if ssh.shared:
            with suppress(OSError, subprocess.TimeoutExpired):
                await asyncio.to_thread(
                    subprocess.run,
                    ssh.stop_sharing(),
                    env=self._callers,
                    capture_output=True,
                    timeout=2,
                )

    def _heard(self, link: Link, before: Status | None) -> None:
        if not link.problem:
            self._refuse_twin(link)
            self._save_soon(link)
        if before:
            news.tell(self._host, before, link.status, self.on_badge)
        news.count_waiting(self._host, self.by_name.values())
        self._host.publish()

    def _refuse_twin(self, link: Link) -> None:
        """One store under two names would list every frame twice."""
        own = any(frame.id in self._host.state.frames for frame in link.known.frames[:1])
        twin = "this one" if own else None
        for each in self.by_name.values():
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


@cache
def links(host: Host) -> Links:
    return Links(host)
