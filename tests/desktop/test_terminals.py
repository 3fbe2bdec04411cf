"""Which terminal is launched."""

import pytest

from switchboard.errors import SwitchboardError
from switchboard_desktop import terminals


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable in ("TERMINAL", "XDG_CURRENT_DESKTOP", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    return lambda *names: [(tmp_path / name).touch(0o755) for name in names]


def line(configured=None):
    return terminals.choose(configured).command("ID", ["run", "it's"])


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "konsole"),
        ({"WAYLAND_DISPLAY": "wayland-1"}, "foot"),
        ({"XDG_CURRENT_DESKTOP": "ubuntu:GNOME"}, "gnome-terminal"),
        ({"XDG_CURRENT_DESKTOP": "GNOME", "TERMINAL": "xterm"}, "xterm"),
        ({"TERMINAL": "uninstalled"}, "konsole"),
    ],
)
def test_the_terminal_suits_the_user_and_the_desktop(install, monkeypatch, variables, expected):
    install("foot", "konsole", "gnome-terminal", "xterm")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert line()[0] == expected


def test_konsole_gets_its_x11_option_only_on_x11(install, monkeypatch):
    install("konsole")
    assert "-name" in line()
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-1")
    assert "-name" not in line()


def test_a_configured_command_gets_the_identity_and_then_what_to_run(install):
    install("st")
    assert line(("st", "-c", "{identity}", "-e")) == ["st", "-c", "ID", "-e", "run", "it's"]
    assert line("st") == ["st", "-e", "run", "it's"]


@pytest.mark.parametrize("configured", [None, "kitty"])
def test_with_no_terminal_the_error_says_what_to_install(install, configured):
    with pytest.raises(SwitchboardError, match=r"Install one of .*\[desktop\]"):
        line(configured)
