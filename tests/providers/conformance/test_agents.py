"""What every provider with tools must do, shown on the real programs.

An agent is slow to start, so each test takes one through a whole story.
"""

import psutil

from switchboard.providers.base import CAPABILITY
from tests.rigs.script import SENTENCE
from tests.rigs.waiting import until


def test_status_follows_each_way_that_a_turn_can_go(seat):
    instance, terminal = seat.instance, seat.terminal

    seat.submit("hold then run 'echo $((6 * 7))'")
    instance.wait_frame("shop", status="working")
    instance.release()
    assert seat.ended() == {"status": "ready", "outcome": "completed", "answer": "Got: 42"}
    seat.wait_log(("prompt", "hold then"), ("tool", "6 * 7"), ("answer", "Got: 42"))

    seat.submit("ask 'echo $((7 * 7))' then hold again then say approved")
    assert "7 * 7" in instance.wait_frame("shop", status="needs-input")["line"]
    terminal.answer(seat.manner.question)
    instance.wait_frame("shop", status="working")
    instance.release("again")
    assert seat.ended()["answer"] == "approved"

    seat.submit("ask")
    instance.wait_frame("shop", status="needs-input")
    terminal.answer(seat.manner.question, "Escape")
    instance.wait_frame("shop", status="ready")
    assert seat.ended()["outcome"] == "interrupted"

    seat.submit("fail 400")
    seat.wait_prompt("fail 400")
    assert seat.ended()["outcome"] == "failed"

    seat.submit("run true then hold never")
    until(
        lambda: (
            seat.agents.asks[-1].prompts[-1].endswith("never") and seat.agents.asks[-1].answered
        ),
        "the hold",
    )
    seat.interrupt()
    assert seat.ended() == {"status": "ready", "outcome": "interrupted", "answer": ""}


def test_a_killed_agent_comes_back_in_the_conversation_it_last_had(seat):
    instance = seat.instance
    seat.turn("first topic", "Heard: first topic")
    first = instance.frame("shop")["session"]
    seat.submit(seat.manner.new_conversation)
    seat.terminal.wait_gone("Heard: first topic")
    seat.turn("second topic", "Heard: second topic")
    frame = instance.frame("shop")
    assert frame["session"] == seat.wait_prompt("second topic").conversation != first

    agent = psutil.Process(frame["pid"])
    for process in (agent, *agent.children(recursive=True)):
        process.kill()
    instance.wait_frame("shop", status="stopped")
    instance.run("prompt", "send", "--frame", "shop", "[[say welcome back]]")
    instance.run("frame", "reopen", "--frame", "shop")

    assert seat.ended()["answer"] == "welcome back"
    resumed = seat.agents.asks[-1]
    assert resumed.conversation == instance.frame("shop")["session"] == frame["session"]
    assert [prompt for prompt in resumed.prompts if prompt != SENTENCE] == ["second topic"]
    seat.wait_log(("answer", "first topic"), ("answer", "second topic"), ("answer", "welcome back"))


def test_a_task_goes_down_and_comes_back_leaving_no_trace(seat):
    instance, agents = seat.instance, seat.agents
    seat.submit("push Fix '[[hold then complete Mended then say last words]]'")

    agents.wait_result("transition_claim", "complete Mended")
    child = instance.wait_frame("shop/fix", status="working")
    assert instance.json("view", "list")[0]["frame"] == child["id"]
    assert child["session"] != instance.frame("shop")["session"]
    capability = psutil.Process(child["pid"]).environ()[CAPABILITY]
    assert not [p for p in instance.processes() if capability in " ".join(p.cmdline())]
    assert seat.files_holding(capability) == []

    instance.release()
    agents.wait_result("transition_claim", "Mended", instance.frame("shop")["session"])
    assert instance.wait_frame("shop/fix", state="closed")["outcome"] == "completed"
    assert instance.json("frame", "result", "--frame", "shop/fix")["answer"] == "last words"
    assert seat.ended()["outcome"] == "completed"
    assert len(agents.results("transition_claim")) == 2
    assert instance.json("view", "list")[0]["frame"] == child["parent"]

    # The backend is replaced under the agent, and a prompt is queued behind a draft.
    instance.kill_backend()
    seat.terminal.type("half typed")
    seat.terminal.wait_for("half typed")
    instance.run("prompt", "send", "--frame", "shop", "[[say from the queue]]")
    seat.submit(" and done")
    seat.wait_prompt("half typed and done")
    agents.wait_result("transition_claim", "from the queue")
    seat.ended()

    if seat.manner.delegates:
        seat.turn("call delegate 'prompt=push Stolen' then say joined", "joined")
        agents.wait_result("task_push", "Only the main conversation")
        assert instance.frame("shop")["transition"] is None

    assert seat.config() == seat.config_before
    assert instance.git(seat.folder, "status", "--porcelain", "--ignored") == ""


def test_a_background_child_reads_and_reports_but_cannot_write(seat):
    brief = "[[run 'echo spoilt > README.md' then report Looked]]"
    seat.submit(f'push Look "{brief}" background=true then call task_wait timeout_seconds=60')

    seat.agents.wait_result("task_wait", "Looked")
    assert (seat.folder / "README.md").read_text() == "# shop\n"
    assert seat.instance.frame("shop/look")["read_only"]


def test_a_fork_has_the_history_under_a_session_of_its_own(seat):
    instance = seat.instance
    seat.turn("the premise", "Heard: the premise")
    instance.run("frame", "fork", "--frame", "shop", "--title", "Other")
    instance.wait_frame("shop/other", status="ready")
    instance.run("prompt", "send", "--frame", "shop/other", "[[say diverged]]")

    assert seat.ended("shop/other")["answer"] == "diverged"
    forked = seat.agents.asks[-1]
    assert forked.prompts[0] == "the premise"
    assert forked.conversation == instance.frame("shop/other")["session"]
    assert forked.conversation != instance.frame("shop")["session"]
