"""A backend's other hosts. Every backend loads this, and only one that has a host loads more."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from switchboard import spelling
from switchboard.api.wire import FrameInfo, Status
from switchboard.errors import BadInput
from switchboard.model import hosts as model
from switchboard.model.callers import Caller
from switchboard.model.hosts import OtherHost
from switchboard.store import hosts
from switchboard.workflow.host import Host

if TYPE_CHECKING:
    from switchboard.api.remote.link import Link
    from switchboard.api.remote.upkeep import Upkeep

_AFTER_FIRST_ANSWER, _APART = 0.3, 0.02


class Links:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.by_name: dict[str, Link] = {}
        self.on_badge: Callable[[FrameInfo], None] = lambda _: None

    @cached_property
    def _upkeep(self) -> "Upkeep":
        from switchboard.api.remote.upkeep import Upkeep

        return Upkeep(self._host, self.by_name, lambda frame: self.on_badge(frame))

    async def load(self) -> None:
        for place, (other, status) in enumerate(await hosts.listed(self._host.store)):
            self._upkeep.open(other, status, after=_AFTER_FIRST_ANSWER + place * _APART)

    async def close(self) -> None:
        if self.by_name:
            await self._upkeep.close()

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

    def named(self, name: str, caller: Caller | None = None) -> "Link":
        """With a `caller`, ssh gets that caller's environment from now on."""
        if name in self.by_name:
            self._upkeep.follow(caller)
            return self.by_name[name]
        remedy = "See `swbctl host list`, or use `swbctl host add`."
        raise spelling.unknown("host", name, self.by_name, remedy)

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
            self._upkeep.open(other)

    async def remove(self, link: "Link") -> None:
        """The caller holds the lock."""
        async with self._host.store.transaction() as change:
            await hosts.delete(change, link.other)
        self._upkeep.drop(link)


@cache
def links(host: Host) -> Links:
    return Links(host)
