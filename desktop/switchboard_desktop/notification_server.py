"""The desktop's notification server, over D-Bus."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import NamedTuple

from dbus_fast import Message, Variant

from switchboard_desktop import bus
from switchboard_desktop.entries import ICON

_SERVER = bus.Peer(
    "org.freedesktop.Notifications",
    "/org/freedesktop/Notifications",
    "org.freedesktop.Notifications",
)
_SERVERS_CHOICE, _UNTIL_WITHDRAWN = -1, 0


class Posted(NamedTuple):
    server: str  # its unique name: a restarted server gives the same numbers to others
    number: int


class NotificationServer:
    def __init__(self) -> None:
        self._listening = False
        self._buttons: dict[Posted, Mapping[str, Callable[[], object]]] = {}

    def showing(self, posted: Posted | None) -> bool:
        return posted in self._buttons

    async def post(
        self,
        title: str,
        text: str,
        buttons: list[tuple[str, Callable[[], object]]],
        *,
        lasting: bool = False,
        replacing: Posted | None = None,
    ) -> Posted:
        """A click on the notification itself is the first button."""
        if not self._listening:
            await _SERVER.listen(self._hear)
            self._listening = True
        abilities = await _SERVER.call("GetCapabilities")
        named = {str(place): button for place, button in enumerate(buttons)}
        if buttons:
            named["default"] = buttons[0]
        reply = await _SERVER.call(
            "Notify",
            "susssasa{sv}i",
            "Switchboard",
            replacing.number if replacing and replacing.server == abilities.sender else 0,
            ICON.as_uri(),
            title,
            escape(text, quote=False) if "body-markup" in abilities.body[0] else text,
            [word for key, (label, _) in named.items() for word in (key, label)],
            {"desktop-entry": Variant("s", "switchboard")},
            _UNTIL_WITHDRAWN if lasting else _SERVERS_CHOICE,
        )
        posted = Posted(str(reply.sender), reply.body[0])
        self._buttons[posted] = {key: pressed for key, (_, pressed) in named.items()}
        return posted

    async def withdraw(self, posted: Posted | None) -> None:
        if posted and self._buttons.pop(posted, None) is not None:
            with suppress(OSError):
                server = replace(_SERVER, name=posted.server)
                await server.call("CloseNotification", "u", posted.number)

    def _hear(self, signal: Message) -> None:
        if signal.member == "NotificationClosed":
            self._buttons.pop(Posted(str(signal.sender), signal.body[0]), None)
        elif signal.member == "ActionInvoked":
            buttons = self._buttons.get(Posted(str(signal.sender), signal.body[0]), {})
            if pressed := buttons.get(signal.body[1]):
                pressed()
