"""The session bus. Every failure to reach something on it is an OSError."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from dbus_fast import AuthError, InvalidAddressError, Message, MessageType
from dbus_fast.aio import MessageBus

_LONGEST_WAIT = 5.0


@cache
def _connecting() -> asyncio.Task[MessageBus]:
    return asyncio.ensure_future(MessageBus().connect())


async def session() -> MessageBus:
    try:
        return await asyncio.shield(_connecting())
    except (AuthError, InvalidAddressError, EOFError) as error:
        raise OSError(f"no session bus: {error}") from error


@dataclass(frozen=True)
class Peer:
    name: str
    path: str
    interface: str

    async def call(self, member: str, signature: str = "", *body: object) -> Message:
        message = Message(
            self.name, self.path, self.interface, member, signature=signature, body=list(body)
        )
        try:
            async with asyncio.timeout(_LONGEST_WAIT):
                reply = await (await session()).call(message)
        except EOFError as error:
            raise OSError("the session bus has gone") from error
        if reply is None or reply.message_type is MessageType.ERROR:
            raise OSError(f"{self.name}: {reply and reply.error_name}")
        return reply

    async def listen(self, heard: Callable[[Message], object], about: str | None = None) -> None:
        """Hear its signals, or only those whose first argument is `about`."""

        def hear(message: Message) -> None:
            ours = message.message_type is MessageType.SIGNAL and message.path == self.path
            if ours and (about is None or message.body[:1] == [about]):
                heard(message)

        (await session()).add_message_handler(hear)
        rule = f"type='signal',sender='{self.name}',interface='{self.interface}'"
        await DAEMON.call("AddMatch", "s", f"{rule},arg0='{about}'" if about else rule)


DAEMON = Peer("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
