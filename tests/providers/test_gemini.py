"""What is peculiar to Gemini CLI, on the real program."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from uuid import uuid4

import psutil

from tests.rigs.instance import ONCE_READ
from tests.rigs.waiting import until


def test_a_conversation_from_another_folder_goes_on_with_no_title_and_in_vim_mode(instance, agents):
    agents.use("gemini")
    folder = instance.project("shop", {"web/page.html": ""}, add=True)
    instance.execute("gemini", "-p", "old talk", cwd=folder / "web", timeout=90)
    path = instance.home / ".gemini/settings.json"
    settings = json.loads(path.read_text()) | {"ui": {"hideWindowTitle": True}}
    settings["general"]["vimMode"] = True
    path.write_text(json.dumps(settings))

    (found,) = instance.json("frame", "adopt", cwd=folder)
    assert (found["provider"], found["title"]) == ("gemini", "old talk")
    frame = instance.json("frame", "adopt", "--session", found["session"], "--here", cwd=folder)
    for prompt, answer in ("run pwd", f"Got: {folder}"), ("say again", "again"):
        instance.run("prompt", "send", "--frame", frame["id"], f"[[{prompt}]]")
        assert (
            instance.json("frame", "wait", "--frame", frame["id"], timeout=90)["answer"] == answer
        )
    assert agents.asks[-1].prompts[0] == "old talk"
    assert agents.asks[-1].conversation == instance.frame(frame["id"])["session"]


def test_a_child_that_exits_before_it_can_be_prompted_gives_the_view_back(instance):
    broken = {"kind": "gemini", "command": ["sh", "-c", f"echo no such flag; {ONCE_READ}; exit 3"]}
    instance.configure(profiles={"broken": broken})
    parent = instance.start("shop")
    push = "task", "push", "--frame", "shop", "--title", "Fix", "--brief", "B"
    instance.run(*push, "--provider", "broken", status=None)

    (recovery,) = instance.wait_status(lambda status: status["recoveries"], "a recovery")
    assert "no such flag" in recovery["message"]
    assert instance.json("view", "list")[0]["frame"] == parent["id"]


def test_the_time_that_a_person_takes_at_the_trust_dialog_is_not_time_to_load_the_tools(instance):
    asking = "echo 'Trust it?'; echo '● 1. Yes'; read -r _; clear; sleep 600"
    instance.configure(profiles={"fake": {"kind": "gemini", "command": ["sh", "-c", asking]}})
    instance.inject("from switchboard.workflow import observe; observe._GATE_LIMIT = 0")
    instance.run("frame", "start", "--frame", instance.project(add=True).name)
    instance.wait_frame("shop", status="needs-input")
    (gate,) = instance.state.glob("launches/*/gate")

    event = json.dumps({"hook_event_name": "SessionStart", "session_id": (session := str(uuid4()))})
    instance.execute("sh", gate.with_name("gemini-hook.sh"), "start", input=event)
    instance.wait_frame("shop", session=session)
    instance.run("backend", "check")
    assert gate.exists()
    instance.tmux("send-keys", "-t", instance.pane("shop"), "Enter")
    until(lambda: not gate.exists(), "the limit to count again")


def test_no_connection_to_the_tools_is_kept_for_another_call(instance):
    """Gemini CLI does not try again when the one that it has kept is just being closed."""
    arguments = " ".join(psutil.Process(instance.start("shop")["pid"]).cmdline())
    with closing(HTTPConnection(re.search(r"//(127[\d.:]+)/mcp", arguments)[1])) as connection:
        connection.request("POST", "/mcp")
        assert connection.getresponse().getheader("Connection") == "close"
