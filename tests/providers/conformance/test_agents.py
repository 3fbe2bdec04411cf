"""What every provider with tools must do, shown on the real programs.

An agent is slow to start, so each test takes one through a whole story.
"""

import json
import re
import socket
from contextlib import suppress

import psutil
import pytest

from switchboard.providers.base import CAPABILITY
from switchboard.providers.transcripts import transcripts_of
from tests.rigs.script import SENTENCE
from tests.rigs.waiting import until

pytestmark = pytest.mark.timeout(400)


def test_status_follows_every_turn_and_a_killed_agent_resumes_its_last_conversation(seat):
    a_turn_completes(seat)
    a_question_is_approved_and_another_refused(seat)
    a_turn_fails_and_another_is_interrupted(seat)
    earlier = seat.instance.frame("shop")["session"]
    a_new_conversation_is_followed_and_resumed(seat)
    kept = transcripts_of(seat.kind).begun_in(str(seat.folder), seat.instance.env)
    assert sorted(each.uuid for each in kept) == sorted(
        [earlier, seat.instance.frame("shop")["session"]]
    )
    a_fork_has_the_history_under_a_session_of_its_own(seat)


def test_tasks_go_down_and_come_back_leaving_no_trace(seat):
    a_push_waits_for_a_background_command(seat)
    the_child_returns_its_result(seat)
    its_tools_port_is_kept_while_no_backend_runs(seat)
    a_draft_survives_a_new_backend_and_a_queued_prompt(seat)
    a_background_child_reports_but_cannot_write(seat)
    a_sub_agent_is_refused(seat)
    requests = map(json.dumps, seat.agents.models[seat.kind].requests)
    assert any("in a Switchboard frame" in each and seat.HOUSE_RULE in each for each in requests)
    assert seat.config() == seat.config_before
    assert seat.instance.git(seat.folder, "status", "--porcelain", "--ignored") == ""


def a_turn_completes(seat):
    seat.submit("hold then run 'expr 40 + 2'")
    seat.wait_prompt("hold then")
    seat.instance.wait_frame("shop", status="working")
    seat.instance.release()
    assert seat.ended() == {"status": "ready", "outcome": "completed", "answer": "Got: 42"}
    seat.wait_log(("prompt", "hold then"), ("tool", "40 + 2"), ("answer", "Got: 42"))


def a_question_is_approved_and_another_refused(seat):
    instance = seat.instance
    seat.submit("ask 'expr 40 + 9' then hold again then say approved")
    seat.wait_line("needs-input", "40 + 9")
    seat.terminal.answer(seat.manner.question)
    instance.wait_frame("shop", status="working")
    instance.release("again")
    assert seat.ended()["answer"] == "approved"

    seat.submit("ask")
    instance.wait_frame("shop", status="needs-input")
    seat.terminal.answer(seat.manner.question, "Escape")
    instance.wait_frame("shop", status="ready")
    assert seat.ended()["outcome"] == "interrupted"


def a_turn_fails_and_another_is_interrupted(seat):
    seat.submit("fail 400")
    seat.wait_prompt("fail 400")
    assert seat.ended()["outcome"] == "failed"

    seat.submit("run 'echo held' then hold never")
    until(lambda: seat.agents.asks[-1].result.strip() == "held", "the hold")
    seat.interrupt()
    assert seat.ended() == {"status": "ready", "outcome": "interrupted", "answer": None}


def a_new_conversation_is_followed_and_resumed(seat):
    instance = seat.instance
    seat.submit(seat.manner.new_conversation)
    seat.terminal.wait_gone("hold never")
    seat.turn("the premise", "Heard: the premise")
    frame = instance.frame("shop")
    assert frame["session"] == seat.wait_prompt("the premise").conversation

    seat.wait_log(("answer", "the premise"))  # a provider saves it a moment after its hook
    agent = psutil.Process(frame["pid"])
    for process in (agent, *agent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    instance.wait_frame("shop", status="stopped")
    instance.run("prompt", "send", "--frame", "shop", "[[say welcome back]]")
    instance.run("frame", "reopen", "--frame", "shop")

    assert seat.ended()["answer"] == "welcome back"
    resumed = seat.agents.asks[-1]
    assert resumed.conversation == instance.frame("shop")["session"] == frame["session"]
    assert resumed.prompts == ["the premise", SENTENCE]
    seat.wait_log(("answer", "Got: 42"), ("answer", "the premise"), ("answer", "welcome back"))


def a_fork_has_the_history_under_a_session_of_its_own(seat):
    instance = seat.instance
    instance.run("frame", "fork", "--frame", "shop", "--title", "Other", "--worktree")
    instance.run("prompt", "send", "--frame", "shop/other", "[[run pwd]]")
    if question := seat.manner.worktree_question:
        instance.wait_frame("shop/other", status="needs-input", line=question, queued=1)
        seat.terminal.answer(question)
    instance.wait_frame("shop/other", queued=0, timeout=90)

    forked = instance.frame("shop/other")
    assert seat.ended("shop/other")["answer"] == f"Got: {forked['checkout']}"
    ask = seat.agents.asks[-1]
    assert ask.prompts[0] == "the premise"
    assert ask.conversation == instance.frame("shop/other")["session"]
    assert ask.conversation != instance.frame("shop")["session"]


def a_push_waits_for_a_background_command(seat):
    job = "until [ -e ~/job.released ]; do sleep 0.2; done"
    brief = "[[hold then complete Mended then say last words]]"
    seat.submit(f"background '{job}' then push Fix '{brief}'")
    seat.agents.wait_result("task_push")
    held = seat.instance.wait_frame("shop", status="needs-input")
    assert "job.released" in held["notice"]
    assert seat.instance.json("view", "list")[0]["frame"] == held["id"]
    seat.instance.release("job")


def the_child_returns_its_result(seat):
    instance, agents = seat.instance, seat.agents
    agents.wait_result("transition_claim", "complete Mended")
    child = instance.wait_frame("shop/fix", status="working")
    assert instance.json("view", "list")[0]["frame"] == child["id"]
    assert child["session"] not in (None, instance.frame("shop")["session"])
    capability = psutil.Process(child["pid"]).environ()[CAPABILITY]
    command_lines = (each.info["cmdline"] or () for each in psutil.process_iter(["cmdline"]))
    assert not [words for words in command_lines if capability in " ".join(words)]
    assert instance.files_holding(capability) == []

    instance.release()
    agents.wait_result("transition_claim", "Mended", instance.frame("shop")["session"])
    assert instance.wait_frame("shop/fix", state="closed")["outcome"] == "completed"
    assert instance.json("frame", "result", "--frame", "shop/fix")["answer"] == "last words"
    assert seat.ended()["outcome"] == "completed"
    assert len(agents.results("transition_claim")) == 2
    assert instance.json("view", "list")[0]["frame"] == child["parent"]


def its_tools_port_is_kept_while_no_backend_runs(seat):
    backend = psutil.Process(seat.instance.json("backend", "status")["pid"])
    (address,) = {each.laddr for each in backend.net_connections("tcp") if each.status == "LISTEN"}
    seat.instance.run("backend", "stop")
    with pytest.raises(OSError, match="in use"):
        socket.create_server(address)
    seat.instance.run("status")


def a_draft_survives_a_new_backend_and_a_queued_prompt(seat):
    seat.instance.kill_backend()
    seat.terminal.type("half typed")
    seat.terminal.wait_for("half typed")
    seat.instance.run("prompt", "send", "--frame", "shop", "[[say from the queue]]")
    if seat.manner.wakes:
        seat.agents.wait_result("transition_claim", "from the queue")
        seat.ended()
    else:
        seat.instance.wait_frame("shop", notice="A prompt waits: its input box is not empty")
    seat.submit(" and done")
    seat.wait_prompt("half typed and done")
    seat.agents.wait_result("transition_claim", "from the queue")
    seat.ended()


def a_background_child_reports_but_cannot_write(seat):
    brief = "[[run 'echo spoilt > README.md' then report Looked]]"
    seat.submit(f'push Look "{brief}" background=true then call task_wait timeout_seconds=60')
    seat.agents.wait_result("task_wait", "Looked")
    # The new backend took the child's environment from the parent's process.
    parent, child = (psutil.Process(seat.instance.frame(f)["pid"]) for f in ("shop", "shop/look"))
    launch = re.search(
        r"launches/[\w-]+", " ".join([*parent.cmdline(), *parent.environ().values()])
    )
    assert launch[0] not in " ".join(child.environ().values())
    seat.ended()
    assert (seat.folder / "README.md").read_text() == "# shop\n"


def a_sub_agent_is_refused(seat):
    seat.submit("call delegate 'prompt=push Stolen' then say joined")
    seat.agents.wait_result("task_push", "main conversation may")
    seat.wait_log(("prompt", "call delegate"), ("answer", "joined"))
    assert "shop/stolen" not in [each["name"] for each in seat.instance.json("frame", "list")]
