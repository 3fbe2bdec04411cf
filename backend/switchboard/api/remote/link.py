"""Stays subscribed to one other host, and dials again for as long as it is away."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing, suppress

from switchboard.api import connection
from switchboard.api.remote import problems, reports
from switchboard.api.remote.channel import Channel, Dropped, dial
from switchboard.api.remote.problems import NeedsPerson, Problem, Stopped
from switchboard.api.remote.ssh import Ssh
from switchboard.api.requests.hosts import HostReport
from switchboard.api.wire import HostInfo, Status
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Environment
from switchboard.model.hosts import OtherHost

log = logging.getLogger(__name__)

# How long a request waits for an attempt, from the attempt's start.
_FIRST_PATIENCE, _PATIENCE = 8.0, 3.0
_WHOLE_PATIENCE = 45.0
_AWAITED_PAUSE = 2.0


class Link:
    """`heard` is told of each change, and with a new status is given the one before.

    It may raise a `Problem`, to refuse a status.
    """

    def __init__(
        self,
        other: OtherHost,
        ssh: Ssh,
        known: Status | None,
        variables: Callable[[], Environment],
        heard: Callable[["Link", Status | None], None],
    ) -> None:
        self.other = other
        self.ssh = ssh
        self.known = known or reports.empty(other.name)  # as it was last reported
        self.status = reports.offline(self.known)  # as it is shown
        self.problem: Problem | None = problems.connecting()
        self.awaited = 0  # by this many terminals and commands
        self._variables = variables
        self._heard = heard
        self._channel: Channel | None = None
        self._start = False  # its backend, even if that was stopped
        self._woken, self._decided = asyncio.Event(), asyncio.Event()
        self._offline_since = time.monotonic()
        self._due = time.monotonic() + _FIRST_PATIENCE
        self._task: asyncio.Task[None] | None = None

    @property
    def info(self) -> HostInfo:
        problem = self.problem
        return HostInfo(
            name=self.other.name,
            target=self.other.target,
            online=problem is None,
            problem=problem.message if problem else None,
            remedy=problem.remedy if problem else None,
        )

    def open(self, after: float = 0.0) -> None:
        self._task = asyncio.create_task(self._keep(after))

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._decided.set()
        self._hang_up()

    def wake(self, *, start: bool = False) -> None:
        """If it is offline, make the next attempt now."""
        if self.problem:
            self._start |= start
            self._woken.set()
            self._begin_attempt()

    async def attempt(self, *, start: bool = False, patience: float | None = None) -> None:
        """Try now, and wait a little for the outcome."""
        self.wake(start=start)
        with suppress(TimeoutError):
            async with asyncio.timeout(patience or self._due - time.monotonic()):
                await self._decided.wait()

    async def insist(self) -> None:
        """Wait out an attempt that begins now: one under way may predate the user's repair."""
        for _ in range(1 if self._decided.is_set() else 2):
            await self.attempt(start=True, patience=_WHOLE_PATIENCE)

    async def channel(self) -> Channel:
        """Blocked if the host is offline."""
        if not (self._channel and self._channel.open and isinstance(self.problem, Stopped)):
            await self.attempt()
        if self._channel and isinstance(self.problem, Stopped | None):
            return self._channel
        raise problems.refusal(self.other, self.problem or problems.dropped())

    def go_offline(self, problem: Problem) -> None:
        if not self.problem:
            self._offline_since = time.monotonic()
        self.problem, self.status = problem, reports.offline(self.known)
        self._heard(self, None)

    async def _keep(self, pause: float) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()
            self._begin_attempt()
            problem = await self._follow()
            if isinstance(problem, NeedsPerson):
                self._hang_up()
            self.go_offline(problem)
            self._woken.clear()
            if self._start and isinstance(problem, Stopped):  # asked for during the attempt
                pause = 0
            else:
                self._decided.set()
                pause = self._pause(problem)

    async def _follow(self) -> Problem:
        """Returns when the subscription has ended, or could not begin."""
        try:
            if not (self._channel and self._channel.open):
                self._channel = await dial(self.other, self.ssh, self._variables())
            start, self._start = self._start, False
            request = HostReport().line({"unasked": not start})
            async with aclosing(self._channel.replies(request)) as replies:
                async for reply in replies:
                    self._take(connection.value_of(reply))
            raise connection.lost()
        except Dropped:
            return problems.dropped()
        except Problem as problem:
            return problem
        except SwitchboardError as error:
            return problems.of_backend(self.other, error)
        except Exception as fault:  # a link that stopped trying would show stale news for ever
            log.exception("The link to %s failed", self.other.name)
            self._hang_up()
            return problems.faulty(fault)

    def _take(self, value: bytes) -> None:
        if not (status := reports.read(value, self.other.name)):
            raise problems.other_version("another version")
        before = self.known
        self.known = self.status = status
        self.problem, self._start = None, False
        self._heard(self, before)
        self._decided.set()

    def _begin_attempt(self) -> None:
        if self._decided.is_set():
            self._decided.clear()
            self._due = time.monotonic() + _PATIENCE

    def _pause(self, problem: Problem) -> float:
        away = time.monotonic() - self._offline_since
        if isinstance(problem, NeedsPerson):  # servers ban those who fail to sign in too often
            return min(max(away, 2.0), 900.0)
        return min(max(away / 4, 0.2), _AWAITED_PAUSE if self.awaited else 30.0)

    def _hang_up(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None
