"""What an agent is given of its caller, and what is kept of it."""

import os
import socket
from pathlib import Path

import psutil

from switchboard.api.requests.frames import FrameStop
from tests.rigs.desk import Desk
from tests.rigs.instance import FAKE_AGENT
from tests.rigs.waiting import until


def variables(desk, frame="shop") -> dict:
    return psutil.Process(desk.wait(frame, status="ready")["pid"]).environ()


def test_an_agent_gets_its_callers_environment_whole_and_none_of_it_is_stored(instance, desk):
    instance.run("project", "add", instance.project(), env={"OF_THE_FIRST_CALLER": "1"})
    given = {"BIG": "k3y-" * 25_000, "ODD": "a\nb 'c' $d #{e} \udcff", "EMPTY": ""}
    markers = dict.fromkeys(("CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID"), "1")
    instance.run("frame", "start", "--frame", "shop", env=given | markers)

    got = variables(desk)
    assert given.items() <= got.items()
    assert not got.keys() & {*markers, "OF_THE_FIRST_CALLER", "TMUX"}

    instance.kill_backend()
    desk.say("shop", "push Fix")
    child = variables(desk, "shop/fix")
    assert given.items() <= child.items()
    assert child["SWB_TOKEN"] != got["SWB_TOKEN"]
    assert not instance.files_holding("k3y-k3y")


def test_the_copy_on_the_callers_path_runs(instance, desk):
    own = instance.home / "bin/claude"
    own.parent.mkdir()
    own.write_text(f'#!/bin/sh\nCOPY=mine exec {" ".join(FAKE_AGENT)} "$@"\n')
    own.chmod(0o755)
    instance.project(add=True)

    path = f"{own.parent}:{instance.env['PATH']}"
    instance.run("frame", "start", "--frame", "shop", "--provider", "claude", env={"PATH": path})
    assert variables(desk)["COPY"] == "mine"


def test_a_resume_finds_its_conversation_and_flags_from_a_shell_without_them(instance, desk):
    elsewhere = str(instance.home / "other config")
    instance.configure(profiles={"fake": {"command": [*FAKE_AGENT, "--model", "big"]}})
    instance.project(add=True)
    instance.run("frame", "start", "--frame", "shop", env={"CLAUDE_CONFIG_DIR": elsewhere})
    desk.turn("shop", "remember this")
    desk.do(FrameStop("shop"))
    instance.configure(profiles={"fake": {"command": FAKE_AGENT}})

    reopened = instance.json("frame", "reopen", "--frame", "shop")
    instance.wait_screen("shop", "Heard: remember this")
    assert variables(desk)["CLAUDE_CONFIG_DIR"] == elsewhere
    assert "big" in psutil.Process(reopened["pid"]).cmdline()


def test_running_agents_reach_the_ssh_agent_of_a_later_login(instance, desk):
    old, new = (str(instance.root / name) for name in ("old", "new"))
    with socket.socket(socket.AF_UNIX) as first, socket.socket(socket.AF_UNIX) as second:
        first.bind(old)
        second.bind(new)
        instance.run("start", instance.project(), env={"SSH_AUTH_SOCK": old})
        held = variables(desk)["SSH_AUTH_SOCK"]
        assert os.path.realpath(held) == old

        os.unlink(old)
        instance.terminal("shop", env={"SSH_AUTH_SOCK": new})
        until(lambda: os.path.realpath(held) == new, "the new agent")


def test_an_agent_run_from_an_agents_shell_leaves_the_frame_as_it_was(instance, agents, desk):
    agents.use("claude")
    before = desk.open()
    desk.turn("shop", "run 'cd /tmp && claude -p \"say nested\"' then say outer")

    assert agents.wait_result("Bash", "nested")
    after = desk.wait("shop", status="ready", line="outer")
    assert [after[key] for key in ("session", "checkout")] == [
        before["session"],
        before["checkout"],
    ]
    assert desk.frame("shop")["earlier_sessions"] == []


def test_a_long_home_and_an_odd_folder_work_like_any_other(make_instance):
    instance = make_instance(state="h" * 100 + '/it\'s "#{long}" $x ' + "o" * 100)
    desk, name = Desk(instance), "my app.v2: it's #1"
    assert len(str(instance.state)) > 200
    desk.open(name)

    desk.say(name, "push Fix '[[complete Mended]]' worktree=true")
    desk.wait(f"{name}/fix", state="closed", outcome="completed")
    instance.kill_backend()
    until(lambda: instance.json("backend", "status")["running"], "it to come back")
    assert desk.shown(name) == name


def test_without_a_home_the_xdg_folders_are_used_and_no_config_is_needed(instance):
    del instance.env["SWITCHBOARD_HOME"]
    instance.env["PATH"] = f"{instance.env['PATH'].split(':')[0]}:/usr/bin:/bin"
    folder = instance.project()
    try:
        view = instance.json("start", folder)
        assert instance.json("frame", "show", "--frame", view["frame"])["provider"] == "shell"
        store = Path(instance.json("backend", "status")["store"])
        assert store.is_relative_to(instance.home / ".local/state")
        assert instance.git(folder, "status", "--porcelain", "--ignored") == ""
    finally:
        instance.run("backend", "stop", "--all")
