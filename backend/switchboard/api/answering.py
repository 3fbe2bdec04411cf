"""Turns one request into its replies."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from switchboard.api import envelope, handling, repeats
from switchboard.api.envelope import Envelope
from switchboard.errors import SwitchboardError
from switchboard.store.opening import newer_store
from switchboard.version import STORE_FORMAT
from switchboard.workflow.host import Host

log = logging.getLogger(__name__)

_WITH_A_BROKEN_CONFIG = {"BackendStatus", "BackendStop", "Watch", "Doctor"}


def is_forwarded(host: Host, sent: Envelope) -> bool:
    return sent.host not in (None, host.name)


async def replies(host: Host, sent: Envelope) -> AsyncGenerator[bytes, None]:
    try:
        async with aclosing(_replies(host, sent)) as lines:
            async for line in lines:
                yield line
    except Exception as fault:
        yield envelope.refusal(explained(host, fault, sent.operation))


def explained(host: Host, fault: Exception, doing: str) -> SwitchboardError:
    if isinstance(fault, SwitchboardError):
        return fault
    if isinstance(fault, OSError):
        log.warning("%s: %s", doing, fault)
        return SwitchboardError(
            "system_error", f"The system refused: {fault}.", "Put that right, and try again."
        )
    log.error("%s failed", doing, exc_info=fault)
    return SwitchboardError(
        "internal_error",
        f"Switchboard has a fault ({type(fault).__name__}).",
        f"Run `swbctl backend check`. The details are in {host.paths.log}.",
    )


async def _replies(host: Host, sent: Envelope) -> AsyncGenerator[bytes, None]:
    if sent.store_format < STORE_FORMAT:
        raise newer_store(STORE_FORMAT, sent.store_format)
    # A sidebar or a tray shows the fault, and carries on under the last good config.
    if sent.caller.view or sent.caller.login or sent.operation in _WITH_A_BROKEN_CONFIG:
        host.config.refresh()
    else:
        host.config.checked()
    if is_forwarded(host, sent):
        from switchboard.api.forwarding import forward  # most backends never need it

        async with aclosing(forward(host, sent)) as lines:
            async for line in lines:
                yield line
        return
    handler = handling.find(sent.operation)
    try:
        request = msgspec.json.decode(sent.arguments, type=handler.request)
    except envelope.UNREADABLE as fault:
        raise envelope.malformed(fault) from None

    async def run() -> bytes:
        caller = replace(sent.caller, request=str(sent.id))
        return envelope.answer(await handler.run(host, caller, request))

    if sent.id and not handler.cancellable:
        again = handler.repeatable
        yield await repeats.once(host.store, str(sent.id), request, run, repeatable=again)
    elif isinstance(result := handler.run(host, sent.caller, request), AsyncIterator):
        async with aclosing(result) as values:  # type: ignore[type-var]
            async for value in values:
                yield envelope.answer(value)
    else:
        yield envelope.answer(await result)
