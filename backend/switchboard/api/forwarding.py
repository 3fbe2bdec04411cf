"""Answers a request that is meant for another host."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, TypeVar

import msgspec

from switchboard.api import envelope
from switchboard.api.envelope import Envelope
from switchboard.api.remote import asking, entering, recalling
from switchboard.api.remote.link import Link
from switchboard.api.remote.links import links
from switchboard.api.requests.backend import RecoveryRun
from switchboard.api.requests.views import ViewAttach, ViewEnter
from switchboard.errors import Blocked
from switchboard.model.recoveries import RecoveryKind
from switchboard.workflow.host import Host

T = TypeVar("T")


async def forward(host: Host, sent: Envelope) -> AsyncGenerator[bytes]:
    link = links(host).named(sent.host or "", sent.caller)
    arguments = _read(sent, dict[str, Any])
    if sent.operation == "Watch":
        lines = _watch(host, link)
    else:
        lines = _replies(host, link, sent, arguments)
    try:
        async with aclosing(lines):
            async for line in lines:
                yield line
    except Blocked as refusal:
        offline = refusal.code == "host_offline"
        if not offline or (known := recalling.recall(link, sent.operation, arguments)) is None:
            raise
        yield envelope.answer(known)


async def _replies(
    host: Host, link: Link, sent: Envelope, arguments: dict[str, Any]
) -> AsyncGenerator[bytes]:
    caller, request_id = sent.caller, str(sent.id) if sent.id else None
    match sent.operation:
        case "GetStatus":
            yield await asking.first_reply(link, caller, "HostReport", {})
        case "FrameWait":
            yield await asking.wait_for_frame(host, link, caller, arguments)
        case "ViewEnter" | "ViewAttach":
            yield envelope.answer(await _enter(host, link, sent, request_id))
        case "RecoveryRun" if caller.view:
            recovery = await asking.ask(link, caller, _read(sent, RecoveryRun), request_id)
            if recovery.kind is RecoveryKind.OPEN_VIEW and recovery.frame:
                await entering.attach(host, link, caller, ViewEnter(frame=recovery.frame))
            yield envelope.answer(recovery)
        case "BackendStop":  # it has gone when it hangs up
            for line in [
                each async for each in asking.replies(link, caller, "BackendStop", arguments)
            ]:
                yield line
        case _:
            lines = asking.replies(link, caller, sent.operation, arguments, request_id)
            async with aclosing(lines):
                async for line in lines:
                    yield line


async def _enter(host: Host, link: Link, sent: Envelope, request_id: str | None) -> object:
    caller = sent.caller
    if sent.operation == "ViewAttach":
        asked = _read(sent, ViewAttach)
        return await entering.attach(host, link, caller, asked.target, asked.read_only, request_id)
    target = _read(sent, ViewEnter)
    if caller.view:
        return (await entering.attach(host, link, caller, target, False, request_id)).view
    return await asking.ask(link, caller, await entering.named(link, target), request_id)


async def _watch(host: Host, link: Link) -> AsyncGenerator[bytes]:
    """From the one subscription, so it carries on while the host is away."""
    await link.attempt(start=True)
    last = None
    while True:
        seen, status = host.revision, recalling.status(links(host).named(link.other.name))
        if status != last:
            yield envelope.answer(last := status)
        await host.changed(seen)


def _read(sent: Envelope, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(sent.arguments, type=kind)
    except envelope.UNREADABLE as fault:
        raise envelope.malformed(fault) from None
