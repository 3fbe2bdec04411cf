"""Starting, stopping and examining the backend from the command line."""

import os
import sys

import psutil

from tests.rigs.waiting import until


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_status_and_stop_never_start_it(instance):
    down = instance.json("backend", "status")
    assert (down["running"], down["pid"]) == (False, None)
    assert instance.json("backend", "stop") == instance.json("backend", "stop", "--all") == down
    assert not os.path.exists(instance.paths.store)

    instance.run("status")
    up = instance.json("backend", "status")
    assert up == down | {"running": True, "pid": up["pid"]}


def test_stop_leaves_the_agents_and_a_later_stop_all_ends_them(instance):
    agent = instance.start("shop")["pid"]
    instance.run("backend", "stop")
    assert not instance.json("backend", "status")["running"]
    assert not gone(agent)

    socket = instance.json("backend", "stop", "--all")["tmux_socket"]
    until(lambda: gone(agent), "the agent to end")
    instance.execute("tmux", "-S", socket, "list-sessions", status=1)


def test_stopping_a_dead_backend_keeps_hooks_from_starting_it(instance):
    instance.run("status")
    instance.kill_backend()
    instance.run("backend", "stop")
    assert os.path.exists(instance.paths.stopped)


# It lingers in its start-up until it has been told to stay stopped.
LINGERING = """
import asyncio, pathlib
from switchboard.workflow import profiles

async def linger(host):
    (pathlib.Path.home() / "lingering").touch()
    while not pathlib.Path(host.paths.stopped).exists():
        await asyncio.sleep(0.01)

profiles.heal = linger
"""


def test_stop_waits_for_a_backend_that_is_starting_and_ends_it(instance):
    instance.inject(LINGERING)
    starting = instance.terminal("-m", "switchboard_app.backend", program=sys.executable)
    until((instance.home / "lingering").exists, "the start-up")
    instance.inject("")
    instance.run("backend", "stop")
    assert starting.wait_exit() == 0


def test_a_sidebar_that_starts_after_a_stop_leaves_it_stopped_and_catches_up_later(instance):
    instance.start("shop")
    terminal = instance.terminal("shop")
    terminal.wait_for("Alt+s sidebar")
    sidebar = instance.tmux("list-panes", "-a", "-F", "#D", "-f", "#{==:#{@swb_role},sidebar}")
    instance.run("backend", "stop")
    terminal.wait_for("Reconnecting")

    instance.tmux("respawn-pane", "-k", "-t", sidebar)
    terminal.wait(lambda: terminal.find("Reconnecting") and not terminal.find("Alt+s sidebar"))
    assert not instance.json("backend", "status")["running"]
    instance.run("status")
    terminal.wait_for("Alt+s sidebar")


def test_doctor_reports_a_backend_that_cannot_start_as_a_fault(instance):
    (instance.home / "file").touch()
    found = instance.json("doctor", env={"SWITCHBOARD_HOME": "file/state"}, status=1)["findings"]
    assert [(each["subject"], each["verdict"]) for each in found] == [("backend", "fault")]
    assert "cannot keep its files" in found[0]["message"]


def test_the_service_unit_is_sound_and_takes_over_a_running_backend(instance):
    instance.run("status")
    earlier = instance.json("backend", "status")["pid"]
    unit = instance.home / "switchboard.service"
    unit.write_text(instance.run("backend", "unit").stdout)
    runtime = {"XDG_RUNTIME_DIR": instance.env["TMPDIR"]}
    assert instance.execute("systemd-analyze", "--user", "verify", unit, env=runtime).stderr == ""

    keys = dict(line.split("=", 1) for line in unit.read_text().splitlines() if "=" in line)
    instance.execute("sh", "-c", keys["ExecStartPre"].removeprefix("-"))
    service = instance.terminal("-c", f"exec {keys['ExecStart']}", program="sh")
    pid = until(lambda: instance.json("backend", "status")["pid"], "the service")
    assert pid == service.process.pid != earlier
    service.process.terminate()
    assert service.wait_exit() == 0
