"""KDE on Wayland, against a stand-in that runs each script in KWin's own JavaScript engine."""

import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from jeepney import DBusAddress, HeaderFields, MessageType, new_method_call, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtQml import QJSEngine

from tests.rigs.desktop import Session
from tests.rigs.waiting import PATIENCE

TRAY = """
import asyncio
from switchboard_desktop import desktops

async def story():
    listed = await desktops.current().windows()
    print([(window.names.split()[0], window.pid, window.focused) for window in listed])
    await desktops.current().activate(listed[-1])

asyncio.run(story())
"""
WINDOWS = """
var calls = [], callDBus = (...call) => calls.push(call);
var made = (id, name, more) => Object.assign(
    {internalId: id, resourceClass: name, pid: id, normalWindow: true, active: id == 1}, more);
var ours = made(3, "ours", {minimized: true, desktop: 2, desktops: [2]});
var windows = [made(1, "other"), made(2, "panel", {normalWindow: false}), ours];
"""


@pytest.mark.parametrize(
    ("listing", "active"), [("clientList", "activeClient"), ("windowList", "activeWindow")]
)
def test_plasma_5_and_6_list_and_raise(qapp, instance, listing, active):
    engine, loaded = QJSEngine(), {}

    def evaluate(source):
        result = engine.evaluate(source)
        assert not result.isError(), result.toString()
        return result.toString()

    evaluate(f"{WINDOWS} var workspace = {{{listing}: () => windows}};")
    plasma = {"WAYLAND_DISPLAY": "wayland-0", "KDE_FULL_SESSION": "true"}
    with closing(Session(instance)) as session, open_dbus_connection(session.bus.address) as kwin:
        kwin.send_and_get_reply(message_bus.RequestName("org.kde.KWin"))
        tray = session.start(sys.executable, "-c", TRAY, env=plasma, stdout=subprocess.PIPE)
        heard = []
        while heard.count("unloadScript") < 2:
            call = kwin.receive(timeout=PATIENCE)
            if call.header.message_type is not MessageType.method_call:
                continue
            kwin.send(new_method_return(call))
            heard.append(member := call.header.fields[HeaderFields.member])
            if member == "loadScript":
                loaded[call.body[1]] = Path(call.body[0]).read_text()
            elif member == "unloadScript":
                del loaded[call.body[0]]
            else:
                (script,) = loaded.values()
                evaluate(f"(function () {{ {script} }})()")
                name, path, interface, method, rows = json.loads(
                    evaluate("JSON.stringify(calls.pop())")
                )
                kwin.send(new_method_call(DBusAddress(path, name, interface), method, "s", (rows,)))
        assert (
            tray.communicate(timeout=PATIENCE)[0] == b"[('other', 1, True), ('ours', 3, False)]\n"
        )
    state = f"[workspace.{active} === ours, workspace.currentDesktop, ours.minimized]"
    assert evaluate(state) == "true,2,false"
