"""Puts requests to another host."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import msgspec

from switchboard.api import connection
from switchboard.api.remote import problems, reports
from switchboard.api.remote.channel import Dropped
from switchboard.api.remote.link import Link
from switchboard.api.remote.links import links
from switchboard.api.requests import Request, T
from switchboard.api.requests.backend import BackendStatus
from switchboard.errors import SwitchboardError, TimedOut
from switchboard.model.callers import Caller
from switchboard.workflow.host import Host


async def replies(
    link: Link, caller: Caller, operation: str, arguments: object, request_id: str | None = None
) -> AsyncGenerator[bytes]:
    """Of the caller, only the size of its terminal leaves this host."""
    size = {"size": msgspec.to_builtins(caller.size)}
    request = connection.request_line(operation, arguments, size, request_id)
    channel = await link.channel()
    try:
        async with aclosing(channel.replies(request)) as lines:
            async for line in lines:
                link.wake()  # the request may have started a backend that was stopped
                yield reports.labelled_reply(line, link.other.name)
    except Dropped:
        raise problems.unanswered(link.other) from None


async def first_reply(
    link: Link, caller: Caller, operation: str, arguments: object, request_id: str | None = None
) -> bytes:
    async with aclosing(replies(link, caller, operation, arguments, request_id)) as lines:
        async for line in lines:
            return line
    raise connection.lost()


async def ask(link: Link, caller: Caller, request: Request[T], request_id: str | None = None) -> T:
    operation, arguments = type(request).__name__, msgspec.to_builtins(request)
    reply = await first_reply(link, caller, operation, arguments, request_id)
    try:
        return request.answer(connection.value_of(reply))
    except msgspec.DecodeError:
        raise problems.refusal(link.other, problems.other_version("another version")) from None


async def until_online(host: Host, name: str) -> Link:
    """Returns once the host has answered: ssh can know of a drop before the link does."""
    while True:
        link, seen = links(host).named(name), host.revision
        if not link.problem or isinstance(link.problem, problems.Stopped):
            try:
                await ask(link, Caller(), BackendStatus())
                return link
            except SwitchboardError:
                pass
        link.awaited += 1
        try:
            await host.changed(seen)
        finally:
            link.awaited -= 1


async def wait_for_frame(
    host: Host, link: Link, caller: Caller, arguments: dict[str, Any]
) -> bytes:
    """`frame wait` outlasts a dropped link, as it does a restart of the backend."""
    timeout = arguments.get("timeout")
    due = time.monotonic() + timeout if isinstance(timeout, int | float) else None
    while True:
        try:
            return await first_reply(link, caller, "FrameWait", arguments)
        except SwitchboardError as error:
            if error.code != "link_lost":
                raise
        try:
            async with asyncio.timeout(due and due - time.monotonic()):
                link = await until_online(host, link.other.name)
        except TimeoutError:
            message = f"{link.other.name} went offline, and was not back in time."
            raise TimedOut("timed_out", message, "Its agents carry on. Wait again.") from None
        if due:
            arguments = arguments | {"timeout": max(0.0, due - time.monotonic())}
