"""KDE Plasma 5 and 6 on Wayland, through short-lived KWin scripts that answer over D-Bus."""

import asyncio
import json
from tempfile import NamedTemporaryFile
from uuid import uuid4

from dbus_fast import Message

from switchboard_desktop import bus
from switchboard_desktop.desktops import Toplevel

_SCRIPTING = bus.Peer("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting")
_SCRIPT = """
const six = workspace.windowList !== undefined;
const all = Array.from(six ? workspace.windowList() : workspace.clientList());
const wanted = all.find(w => String(w.internalId) === %(raise)s);
if (wanted) {
    wanted.minimized = false;
    if (!wanted.onAllDesktops) workspace.currentDesktop = six ? wanted.desktops[0] : wanted.desktop;
    workspace[six ? "activeWindow" : "activeClient"] = wanted;
}
const rows = all.filter(w => w.normalWindow).map(w => [
    String(w.internalId), [w.resourceClass, w.resourceName, w.windowRole].join(" "), w.pid, w.active
]);
callDBus(%(caller)s, "/", "org.switchboard.Windows", %(name)s, JSON.stringify(rows));
"""


async def windows() -> list[Toplevel]:
    return [Toplevel(*row) for row in json.loads(await _run(None))]


async def activate(window: Toplevel) -> None:
    await _run(window.id)


async def _run(raised: str | None) -> str:
    connection, name = await bus.session(), f"switchboard{uuid4().hex}"
    answers = asyncio.Queue[str]()

    def hear(message: Message) -> Message | None:
        if message.member != name:
            return None
        answers.put_nowait(message.body[0])
        return Message.new_method_return(message)

    values = {"raise": raised, "caller": connection.unique_name, "name": name}
    with NamedTemporaryFile("w", suffix=".js") as script:
        script.write(_SCRIPT % {key: json.dumps(value) for key, value in values.items()})
        script.flush()
        connection.add_message_handler(hear)
        try:
            await _SCRIPTING.call("loadScript", "ss", script.name, name)
            await _SCRIPTING.call("start")
            return await answers.get()
        finally:
            connection.remove_message_handler(hear)
            await _SCRIPTING.call("unloadScript", "s", name)
