"""Gives a request that is sent again under the same id its first answer."""

import asyncio
from collections.abc import Awaitable, Callable
from hashlib import sha256
from weakref import WeakValueDictionary

import msgspec

from switchboard.errors import SwitchboardError
from switchboard.store import requests
from switchboard.store.database import Store

_under_way: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def once(
    store: Store,
    request_id: str,
    request: msgspec.Struct,
    run: Callable[[], Awaitable[bytes]],
    *,
    repeatable: bool,
) -> bytes:
    # The id salts the digest, since a request may hold a secret.
    digest = sha256(msgspec.json.encode([request_id, type(request).__name__, request])).hexdigest()
    async with _under_way.setdefault(request_id, asyncio.Lock()):
        begun, reply = await requests.begin(store, request_id, digest)
        if reply:
            return reply
        if begun and not repeatable:
            raise SwitchboardError(
                "request_interrupted",
                f"The backend went away while it carried out request {request_id}.",
                "See in `swbctl status` whether it took effect. If not, use a new id.",
            )
        try:
            reply = await run()
        except SwitchboardError:
            await requests.forget(store, request_id)
            raise
        await requests.finish(store, request_id, reply)
        return reply
