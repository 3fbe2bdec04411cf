"""What every operation works with, and the turn-taking between operations."""

import asyncio
import logging
import socket
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Protocol
from weakref import WeakSet

from msgspec import Struct

from switchboard.config.reading import ConfigFile
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Environment
from switchboard.model.frames import Badge, Changes, Recipe
from switchboard.model.launches import Launch
from switchboard.model.views import Client
from switchboard.paths import Paths
from switchboard.providers.table import PROVIDERS
from switchboard.relay.bridge import Bridge
from switchboard.relay.link import Link
from switchboard.store.database import Store
from switchboard.terminal.display import Display
from switchboard.terminal.panes import Pane
from switchboard.terminal.server import Server
from switchboard.watching import Folders

log = logging.getLogger(__name__)

_READERS_PATIENCE = 0.5


class ToolServer(Protocol):
    def port(self) -> int:
        """A loopback port at which the agents' tools are served."""

    def listen(self, port: int) -> bool:
        """Serve them at this one too. False if another program has it."""

    def answer(self, launch: str, message: bytes) -> Awaitable[bytes | None]:
        """The reply, on one line, to a JSON-RPC message that came through that launch's pipes."""


class Order(Struct, frozen=True):
    """How a frame's agent is to be run. It lives in memory only."""

    profile: str
    recipe: Recipe
    environment: Environment  # the caller's
    additions: Environment  # the profile's, with its secrets


class Wait(Struct, frozen=True):
    """Why a move or a delivery has not happened yet."""

    reason: str
    on_person: bool = False


@dataclass
class Process:
    """What the backend keeps beside a live launch."""

    link: Link
    title: str = ""
    title_since: float = 0.0
    look_at: float | None = None  # when to look again, though nothing has stirred
    stirred_at: float = 0.0
    exited: bool = False
    pane_closed: bool = False  # the agent may outlive it
    stop_began: float | None = None
    jobs: set[int] = field(default_factory=set)  # processes whose end is being watched for
    context: str | None = None  # what its prompt hook prints
    served: bool | None = None  # its tools' port is ours
    inside: int | None = None  # in a container, the agent's own process
    bridge: Bridge | None = None  # in a container, the way to its tools


class Host:
    tools: ToolServer

    def __init__(
        self, paths: Paths, store: Store, settle: Callable[["Host"], Awaitable[None]]
    ) -> None:
        self.name = socket.gethostname()
        self.paths = paths
        self.store = store
        self.state = store.state
        self.config = ConfigFile(paths.config, PROVIDERS)
        self.tmux = Server(paths)
        self.display = Display(self.tmux)
        self.folders = Folders()
        self.lock = asyncio.Lock()
        # For slow work on a frame's files, or a project's branches. Taken in that order, and first.
        self.git_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

        # By frame.
        self.processes: dict[str, Process] = {}
        self.orders: dict[str, Order] = {}
        self.waits: dict[str, Wait] = {}
        self.badges: dict[str, tuple[Badge, float]] = {}  # and since when
        self.calling: set[str] = set()  # those that want attention
        self.unobserved: set[str] = set()
        self.closed: list[str] = []  # those whose checkouts have yet to be released
        self.placing: set[str] = set()  # those for which this backend has made a worktree
        self.restoring: set[str] = set()  # those whose worktrees are half restored
        self.container_jobs: set[tuple[str, str]] = set()  # that have been begun, by launch
        # By checkout.
        self.changes: dict[str, Changes | None] = {}
        self.uncounted: dict[str, bool] = {}
        self.shells: dict[str, Pane] = {}
        # By view.
        self.visitors: dict[str, Environment] = {}  # of whoever entered last
        self.notices: dict[str, tuple[str, float]] = {}  # and until when
        self.unshown: set[str] = set()

        self.clients: list[Client] = []
        self.places: dict[str, str] = {}  # by client: where its next popup is to open
        self.clients_doubted = self.tmux_doubted = True
        self.generation: str | None = None  # of the tmux server, when it was last reconciled
        self.leftovers: dict[str, str] = {}  # panes to remove, with their launches
        # The agents that `doctor` is trying, by hashed capability. Set when one lists its tools.
        self.trials: dict[str, asyncio.Event] = {}
        self.found_provider = "shell"  # on the PATH of the last caller
        self.missing: set[str] = set()  # projects whose folders are known to be gone
        self.closing = False  # every agent is being ended, so none is started
        self.unheard: WeakSet[asyncio.Task[Any]] = WeakSet()  # tool calls whose caller has left
        self.leaving = asyncio.Event()

        self._settle = settle
        self._tasks: set[asyncio.Task[None]] = set()
        self._stirred = False
        self._timer: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()
        self.revision = 0  # goes up whenever a client might see something new

    async def settled(self) -> None:
        """Wait for the changes that are under way, though not for long: reading needs no lock."""
        if self.lock.locked() or self._stirred:
            with suppress(TimeoutError):
                async with asyncio.timeout(_READERS_PATIENCE):
                    await asyncio.sleep(0)  # a settling that is due goes first
                    async with self.lock:
                        pass

    async def settle(self) -> None:
        """Bring tmux and the agents into line with the store. The caller holds the lock."""
        try:
            await self._settle(self)
        finally:
            self.publish()

    def stir(self, frame: str | None = None) -> None:
        """Settle soon, after a new look at `frame`'s agent."""
        if frame:
            self.unobserved.add(frame)
        if not self._stirred:
            self._stirred = True
            self.spawn(self._settle_stirred())

    def stir_in(self, seconds: float) -> None:
        """Only the soonest time is kept, so each settling asks again for what it still needs."""
        loop = asyncio.get_running_loop()
        due = loop.time() + seconds
        if self._timer and self._timer.when() <= due:
            return
        if self._timer:
            self._timer.cancel()
        self._timer = loop.call_at(due, self._ring)

    def spawn(self, job: Coroutine[Any, Any, object]) -> None:
        """Run `job` in the background, outside the lock."""
        task = asyncio.create_task(_logged(job))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def publish(self) -> None:
        """Tell the watchers that something may have changed."""
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed(self, since: int) -> None:
        if self.revision == since:
            await self._changed.wait()

    async def until(self, holds: Callable[[], object], seconds: float | None) -> bool:
        """Wait, outside the lock, for a settled state in which `holds`. False if time runs out."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while True:
            async with self.lock:
                if holds():
                    return True
                seen = self.revision
            try:
                async with asyncio.timeout(deadline and deadline - time.monotonic()):
                    await self.changed(seen)
            except TimeoutError:
                return False

    def pane_of(self, launch: Launch) -> str | None:
        """None once it has gone. The next tmux server gives the same ids to other panes."""
        process = self.processes.get(launch.frame)
        gone = launch.generation != self.tmux.generation or (process and process.pane_closed)
        return None if gone else launch.pane

    def clients_of(self, view: str) -> list[Client]:
        return [client for client in self.clients if client.view == view]

    def _ring(self) -> None:
        self._timer = None
        self.stir()

    async def _settle_stirred(self) -> None:
        async with self.lock:
            self._stirred = False
            await self.settle()


@asynccontextmanager
async def operation(host: Host) -> AsyncIterator[None]:
    """One change at a time. When it is over, whatever follows from it has been done too."""
    async with host.lock:
        try:
            yield
        finally:
            await host.settle()


async def _logged(job: Coroutine[Any, Any, object]) -> None:
    name = getattr(job, "__qualname__", "A job")
    try:
        await job
    except SwitchboardError as error:
        log.warning("%s: %s", name, error.code)
    except Exception:
        log.exception("%s failed", name)
