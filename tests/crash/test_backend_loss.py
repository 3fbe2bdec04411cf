"""The backend dies, is stopped or is replaced while agents work."""

import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from subprocess import PIPE
from uuid import uuid4

import psutil
import pytest

from switchboard.api.connection import dial, request_line
from switchboard.api.requests.frames import FrameNew, FrameStart, FrameWait
from switchboard.api.requests.tasks import PromptList, PromptSend, TaskPush
from switchboard.errors import SwitchboardError
from tests.rigs.crashing import Crashes, eventually
from tests.rigs.holder import Holder
from tests.rigs.instance import FAKE_AGENT
from tests.rigs.waiting import until


def backend(instance):
    return instance.json("backend", "status")["pid"]


def test_it_comes_back_unasked_and_the_sidebar_reconnects(instance, desk):
    agent = desk.open()["pid"]
    terminal = instance.terminal("shop")
    terminal.wait_for("● shop")
    before = backend(instance)

    psutil.Process(before).kill()
    until(lambda: backend(instance) not in (None, before), "a new backend")
    terminal.submit("push 'Fix login'")
    terminal.wait_for("└ ● Fix login")
    assert desk.frame("shop")["pid"] == agent


def test_after_a_stop_nothing_starts_it_and_no_event_is_lost(instance, desk):
    desk.open()
    desk.hold("shop", before="push Fix", after="say Said while it was away")
    pane = instance.pane("shop")
    instance.run("backend", "stop")

    instance.release()
    until(lambda: "while it was away\n" in instance.tmux("capture-pane", "-p", "-t", pane) + "\n")
    status = instance.home / ".claude/sessions"
    until(lambda: '"idle"' in next(status.iterdir()).read_text(), "the turn's end")
    assert backend(instance) is None

    assert desk.do(FrameWait("shop")).answer == "Said while it was away"
    desk.wait("shop/fix", status="ready", queued=0)
    assert desk.shown() == "shop/fix"


def test_a_hook_starts_it_when_the_keeper_is_gone_too(instance, desk):
    desk.open()
    pane = instance.pane("shop")
    desk.turn("shop", "hello")  # after which no gate holds a prompt until a backend has come
    instance.run("backend", "stop")
    instance.terminal("-m", "switchboard_app.backend", program=sys.executable)  # it is not reaped
    until(lambda: backend(instance), "that backend")
    keeper = instance.tmux("display-message", "-p", "-t", "=holding:^", "#{pane_pid}")
    psutil.Process(int(keeper)).kill()
    instance.kill_backend()

    instance.tmux("send-keys", "-t", pane, "call switchboard_current", "Enter")
    until(lambda: '"lineage"' in instance.tmux("capture-pane", "-pJ", "-t", pane), "the tool")
    assert "SWB_TOKEN" not in psutil.Process(backend(instance)).environ()


def test_the_client_of_one_that_died_in_mid_answer_does_not_keep_tmux_from_ending(instance, desk):
    desk.open()
    server = psutil.Process(int(instance.tmux("display-message", "-p", "#{pid}")))
    attach = "tmux", "-S", instance.paths.socket("tmux"), "-C", "attach", "-t", "=holding"
    stale = subprocess.Popen(attach, env=instance.env, stdin=PIPE, stdout=PIPE, bufsize=0)
    stale.stdin.write(b"list-keys\n" * 30)  # more than a pipe holds
    until(lambda: b"bind-key" in stale.stdout.readline(), "the answer to begin")
    stale.stdin.close()
    stale.stdout.close()
    instance.kill_backend()

    instance.run("backend", "stop", "--all")
    until(lambda: server not in instance.processes(), "tmux to end")
    stale.wait()
    assert desk.do(FrameStart("shop")).pid


# The first dies between undoing the launch and making another. The second stays in its start-up
# until the agent has fired a hook.
_TWO_BAD_STARTS = """
import asyncio, glob, os
from switchboard.workflow import profiles, repair

async def die_once(host, begin=repair.begin):
    if not os.path.exists(died := os.path.expanduser("~/died")):
        os.mkdir(died)
        os._exit(1)
    await begin(host)

async def linger(host):
    while sum(map(bool, map(os.path.getsize, glob.glob(f"{host.paths.launches}/*/journal")))) < 2:
        await asyncio.sleep(0.01)
    assert not os.path.exists(host.paths.stopped), "hooks are told that no backend will come"

repair.begin, profiles.heal = die_once, linger
"""


def test_a_child_whose_launcher_had_not_read_its_orders_is_started_by_the_next(instance, desk):
    instance.inject("")  # so that a backend that tmux starts gets the later ones too
    desk.open()
    instance.inject("from switchboard.relay.link import Link; Link.release = lambda *_: None")
    instance.run("backend", "stop")
    desk.do(TaskPush("Fix", "[[say Begun]]", frame="shop"))
    assert desk.frame("shop/fix")["pid"]

    instance.inject(_TWO_BAD_STARTS)
    instance.run("backend", "stop")
    instance.run("status", status=None)
    assert (instance.home / "died").exists()
    assert desk.do(FrameWait("shop/fix")).answer == "Begun"
    assert (desk.control_turns("shop/fix"), desk.agents(), desk.recoveries()) == (1, 2, [])


def test_one_that_fails_as_it_starts_says_so_and_makes_way_for_the_next(instance):
    instance.inject("from switchboard.workflow import repair; repair.begin = None")
    assert instance.error("status", status=1)["code"] == "backend_failed"
    assert "TypeError" in instance.log
    instance.expected_errors.append("TypeError")

    instance.inject("")
    instance.run("status")


def test_a_newer_client_replaces_it_and_an_older_one_is_refused(instance, desk):
    agent, before = desk.open()["pid"], backend(instance)

    def ask(**changed) -> bytes:
        envelope = json.loads(request_line("GetStatus", {}, {})) | changed
        with socket.socket(fileno=dial(instance.paths).detach()) as line:
            line.sendall(json.dumps(envelope).encode() + b"\n")
            return line.makefile("rb").read()

    assert b"store_newer" in ask(store_format=0)
    assert backend(instance) == before
    assert b"backend_outdated" in ask(version="999.0.0")
    assert backend(instance) is None

    assert desk.tool("shop", "call switchboard_current")["frame"]["name"] == "shop"
    assert (desk.frame("shop")["pid"], backend(instance) != before) == (agent, True)


def test_a_backend_with_no_tmux_on_its_path_still_finds_its_agents(instance, desk):
    agent = desk.open()["pid"]
    instance.run("backend", "stop")
    instance.run("status", env={"PATH": "/nowhere"})
    assert desk.child("Fix")["pid"]
    assert (desk.frame("shop")["pid"], desk.recoveries()) == (agent, [])


def test_a_second_backend_yields_to_the_first(instance, desk):
    desk.open()
    before = backend(instance)
    instance.execute(psutil.Process(before).cmdline()[0], "-m", "switchboard_app.backend")
    assert backend(instance) == before


def test_no_other_program_can_take_the_tools_port_while_an_agent_lives(instance, desk):
    address = Holder(agent := desk.open()["pid"]).address
    instance.run("backend", "stop")
    with pytest.raises(OSError, match="in use"):
        socket.create_server(address)

    assert desk.tool("shop", "call switchboard_current")["frame"]["name"] == "shop"
    assert (desk.frame("shop")["pid"], desk.recoveries()) == (agent, [])


@pytest.fixture
def port_let_go(instance):
    """The agent runs under a wrapper that closes every descriptor, as sudo does."""
    closing_all = "import os, sys; os.closerange(3, 1024); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", closing_all, *FAKE_AGENT]
    instance.configure(profiles={"fake": {"command": command}})


@pytest.mark.usefixtures("port_let_go")
def test_a_stranger_on_the_tools_port_gets_no_call_and_the_port_is_taken_back(instance, desk):
    address = Holder(agent := desk.open()["pid"]).address
    desk.turn("shop", "hello")  # by which it has connected
    instance.run("backend", "stop")
    with socket.create_server(address) as stranger:
        assert str(address[1]) in desk.wait_recovery("tools_moved")["message"]
        assert "not answering" in desk.turn("shop", "call switchboard_current")
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()

    assert desk.tool("shop", "call switchboard_current")["frame"]["name"] == "shop"
    assert (desk.frame("shop")["pid"], desk.recoveries()) == (agent, [])


@pytest.mark.usefixtures("port_let_go")
def test_the_recovery_moves_an_agent_off_a_port_that_stays_taken(instance, desk):
    desk.open()
    desk.turn("shop", "hello")
    session, address = desk.frame("shop")["session"], Holder(desk.frame("shop")["pid"]).address
    instance.run("backend", "stop")
    with socket.create_server(address):
        instance.run("recovery", "run", "--recovery", desk.wait_recovery("tools_moved")["id"])
        desk.wait("shop", status="ready", session=session)
        assert desk.tool("shop", "call switchboard_current")["frame"]["name"] == "shop"
        assert desk.recoveries() == []


def test_a_request_id_gives_its_first_answer_again_even_after_a_restart(instance, desk):
    crashes = Crashes(instance)
    desk.open()
    first = desk.do(FrameNew("shop", "Once", here=True), request_id=(request := str(uuid4())))
    instance.kill_backend()
    assert desk.do(FrameNew("shop", "Once", here=True), request_id=request) == first
    with pytest.raises(SwitchboardError, match="other arguments"):
        desk.do(FrameNew("shop", "Twice", here=True), request_id=request)
    assert desk.names() == ["shop", "shop/once"]

    desk.hold("shop/once")
    for number, armed in crashes.at_each_step():
        send, request = PromptSend(f"Prompt {number}", "shop/once"), str(uuid4())
        with armed:
            desk.do(send, request_id=request)
        again = desk.do(send, request_id=request)
        queue = desk.do(PromptList("shop/once"))
        assert (len(queue), queue[-1].id) == (number, again.id)


def test_a_report_that_was_taken_by_a_wait_that_got_no_answer_comes_by_itself(instance, desk):
    crashes = Crashes(instance)
    desk.open()
    desk.do(TaskPush("Look", "[[hold then report Looked]]", frame="shop", background=True))
    desk.wait("shop/look", queued=0)
    desk.say("shop", "call task_wait")
    desk.wait("shop", line="task_wait")

    crashes.arm("=claim.take: commit")
    instance.release()
    eventually(lambda: "Looked" in "".join(desk.texts("shop", "answer")), "the report")
    assert crashes.disarm()
    assert (desk.control_turns("shop"), desk.recoveries()) == (1, [])


def test_a_newer_store_is_refused_untouched(instance):
    instance.run("status")
    instance.run("backend", "stop")
    with closing(sqlite3.connect(instance.paths.store)) as store:
        store.execute("PRAGMA user_version = 99")
    with open(instance.paths.store, "rb") as file:
        before = file.read()

    assert instance.error("status", status=1)["code"] == "store_newer"
    with open(instance.paths.store, "rb") as file:
        assert file.read() == before
    instance.expected_problems.append("store_newer")
