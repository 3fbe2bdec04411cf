"""A private D-Bus session, and what is said on it."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from jeepney import DBusAddress, HeaderFields, MessageType, new_method_call
from jeepney.bus_messages import Monitoring, message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.rigs.waiting import PATIENCE, until

# Nothing is started on demand, and sway, which will not run as root, may join.
CONFIG = """<busconfig><type>session</type><listen>unix:path={}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow user="*"/><allow own="*"/>
<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/></policy></busconfig>"""
NOTIFICATIONS = "org.freedesktop.Notifications"


@dataclass
class Notification:
    title: str
    text: str
    buttons: list[str]
    replaces: int


class Bus:
    def __init__(self, address: str) -> None:
        self.address = address
        self.notifications: list[Notification] = []  # every one that was ever sent
        self._connection = open_dbus_connection(address)
        self._monitor = open_dbus_connection(address)
        self._monitor.send_and_get_reply(Monitoring().BecomeMonitor(["member='Notify'"]))
        threading.Thread(target=self._overhear, daemon=True).start()

    def call(self, name, path, method, signature=None, *body):
        interface, _, member = method.rpartition(".")
        message = new_method_call(DBusAddress(path, name, interface), member, signature, body)
        return unwrap_msg(self._connection.send_and_get_reply(message, timeout=PATIENCE))

    def get(self, name, path, property):
        getter = "org.freedesktop.DBus.Properties.Get"
        return self.call(name, path, getter, "ss", *property.rsplit(".", 1))[0][1]

    def wait_for(self, name: str) -> None:
        ask = message_bus.NameHasOwner(name)
        until(lambda: self._connection.send_and_get_reply(ask).body[0], f"{name} on the bus")

    def close(self) -> None:
        self._connection.close()

    def _overhear(self) -> None:
        with suppress(OSError), self._monitor:
            while message := self._monitor.receive():
                called = message.header.message_type is MessageType.method_call
                if called and message.header.fields[HeaderFields.member] == "Notify":
                    _, replaces, _, title, text, actions, *_ = message.body
                    pairs = zip(actions[::2], actions[1::2], strict=True)
                    buttons = [label for key, label in pairs if key != "default"]
                    self.notifications.append(Notification(title, text, buttons, replaces))
