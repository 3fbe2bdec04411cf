"""Hyprland and niri, against sockets that answer as their manuals say."""

import asyncio
import tempfile
from pathlib import Path

import pytest

from switchboard_desktop import desktops, sight
from switchboard_desktop.desktops import Toplevel


@pytest.fixture
def runtime(monkeypatch):
    for variable in ("SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET", "KDE_FULL_SESSION"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


def raise_last(address, replies):
    """The windows that are listed, and what the socket hears when the last is raised."""
    heard = []

    async def answer(reader, writer):
        heard.append((await reader.read(4096)).decode().strip())
        writer.write(replies.get(heard[-1], "error").encode() + b"\n")
        writer.close()

    async def story():
        address.parent.mkdir(parents=True, exist_ok=True)
        async with await asyncio.start_unix_server(answer, address):
            listed = await sight.windows(desktops.current())
            heard.clear()
            await sight.activate(desktops.current(), listed[-1])
            return listed

    return asyncio.run(story()), heard


@pytest.mark.parametrize("lua", [False, True])
def test_hyprland_lists_and_raises_with_either_kind_of_config(runtime, monkeypatch, lua):
    monkeypatch.setenv("HYPRLAND_INSTANCE_SIGNATURE", "abc")
    raising = ["dispatch focuswindow address:0x2"]
    raising += ['dispatch hl.dsp.focus({ window = "address:0x2" })'] * lua
    replies = {
        "j/clients": '[{"address":"0x1","class":"a","pid":7},'
        '{"address":"0x2","class":"b","pid":8}]',
        "j/activewindow": '{"address":"0x1","class":"a","pid":7}',
        raising[-1]: "ok",
    }
    listed, heard = raise_last(runtime / "hypr/abc/.socket.sock", replies)
    assert listed == [Toplevel("0x1", "a", 7, True), Toplevel("0x2", "b", 8, False)]
    assert heard == raising


def test_niri_lists_and_raises(runtime, monkeypatch):
    monkeypatch.setenv("NIRI_SOCKET", str(runtime / "niri"))
    window = '{"id":4,"title":"t","app_id":null,"pid":7,"is_focused":true}'
    listed, heard = raise_last(
        runtime / "niri", {'"Windows"': f'{{"Ok":{{"Windows":[{window}]}}}}'}
    )
    assert listed == [Toplevel("4", "", 7, True)]
    assert heard == ['{"Action":{"FocusWindow":{"id":4}}}']


def test_a_compositor_that_has_gone_lists_nothing(runtime, monkeypatch):
    monkeypatch.setenv("SWAYSOCK", str(runtime / "gone"))
    assert asyncio.run(sight.windows(desktops.current())) == []
