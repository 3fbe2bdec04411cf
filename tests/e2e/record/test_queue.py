"""Queued prompts, and waiting for them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from switchboard.api.requests.frames import FrameWait
from switchboard.api.requests.record import FrameLog
from switchboard.api.requests.tasks import PromptClear, PromptDrop, PromptList, PromptSend
from switchboard.errors import BadInput
from tests.rigs.waiting import until


def send(instance, text, frame="shop"):
    return instance.api.call(PromptSend(text, frame))


def wait(instance, frame="shop"):
    return instance.api.call(FrameWait(frame))


def logged(instance, kind, frame="shop"):
    return [item.text for item in instance.api.call(FrameLog(frame)) if item.kind == kind]


def queue(instance):
    return instance.api.call(PromptList("shop"))


def test_prompts_arrive_in_order_and_once_though_the_backend_is_killed(instance):
    instance.start()
    send(instance, "[[hold then say first]]")
    until(lambda: not queue(instance), "the first to be claimed")
    sent = [send(instance, f"[[say {word}]]") for word in ("second", "dropped", "third")]
    assert "busy" in queue(instance)[0].reason
    instance.api.call(PromptDrop(sent[1].id[:8], "shop"))
    assert instance.error("frame", "wait", "--frame", "shop", "--timeout", "0.1", status=4)

    instance.kill_backend()
    instance.release()
    waited = instance.json("frame", "wait", "--frame", "shop")
    assert waited.items() >= {"status": "ready", "outcome": "completed", "answer": "third"}.items()
    assert logged(instance, "answer") == ["first", "second", "third"]
    assert logged(instance, "prompt")[1:] == ["[[say second]]", "[[say third]]"]
    assert queue(instance) == []


def test_a_queue_holds_a_thousand_prompts_and_refuses_one_more(instance):
    instance.project(add=True)
    sent = [send(instance, f"Prompt {number}").id for number in range(1000)]
    refused = instance.error("prompt", "send", "--frame", "shop", "One more", status=3)
    assert (refused["code"], "1000" in refused["message"]) == ("queue_full", True)
    assert [each.id for each in queue(instance)] == sent


def test_a_wait_just_after_a_send_never_gives_the_answer_before(instance):
    instance.start()
    for number in range(4):
        send(instance, f"[[say answer {number}]]")
        assert wait(instance).answer == f"answer {number}"
        assert logged(instance, "outcome") == ["completed"] * (number + 1)

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda number: send(instance, f"[[say race {number}]]"), range(3)))
    wait(instance)
    assert sorted(logged(instance, "answer")[4:]) == [f"race {number}" for number in range(3)]


def test_a_question_ends_a_wait_and_holds_the_queue(instance):
    instance.start()
    send(instance, "[[ask then say allowed]]")
    send(instance, "[[say later]]")
    waited = wait(instance)
    assert (waited.status, waited.answer) == ("needs-input", None)
    assert "needs input" in waited.reason
    assert ["question" in each.reason for each in queue(instance)] == [True]
    instance.tmux("send-keys", "-t", instance.pane("shop"), "Enter")
    instance.wait_frame("shop", queued=0)
    assert wait(instance).answer == "later"


def test_a_prompt_waits_while_somebody_types_and_leaves_their_text_alone(instance):
    instance.start()
    terminal = instance.terminal("view", "enter", "--project", "shop", "--mode", "direct")
    terminal.wait_for("❯")
    terminal.type("half a thought")
    terminal.wait_for("half a thought")

    def held_by_typing():
        terminal.type(".")
        if not queue(instance):  # the machine stalled for longer than a pause
            send(instance, "[[say queued]]")
        return any("typing" in each.reason for each in queue(instance))

    until(held_by_typing, "a prompt to wait for the typist")
    assert wait(instance).answer == "queued"
    terminal.wait_for(re.compile(r"❯\shalf a thought\."))
    assert not any("thought" in text for text in logged(instance, "prompt"))


def test_how_a_turn_ended_is_known_with_the_agent_gone_and_the_queue_outlives_it(instance):
    instance.start()
    assert (wait(instance).outcome, wait(instance).answer) == (None, None)
    send(instance, "[[say fine]]")
    send(instance, "[[fail 400]]")
    assert (wait(instance).outcome, wait(instance).answer) == ("failed", None)

    send(instance, "[[note Begun then hold]]")
    instance.wait_screen("shop", "● Begun")
    instance.tmux("send-keys", "-t", instance.pane("shop"), "Escape")
    assert (wait(instance).outcome, wait(instance).answer) == ("interrupted", None)

    instance.run("frame", "stop", "--frame", "shop")
    instance.kill_backend()
    before = instance.api.call(FrameLog("shop"))
    send(instance, "[[say cleared]]")
    assert len(instance.api.call(PromptClear("shop"))) == 1
    assert "not running" in send(instance, "[[say back again]]").reason
    waited = wait(instance)
    assert (waited.status, waited.outcome) == ("stopped", "interrupted")
    assert "not running" in waited.reason
    assert instance.api.call(FrameLog("shop")) == before
    assert instance.json("frame", "result", "--frame", "shop")["answer"] == "fine"

    instance.run("frame", "reopen", "--frame", "shop")
    assert wait(instance).answer == "back again"

    for refused in ("", " \n", "x" * (64 * 1024 + 1)):
        with pytest.raises(BadInput):
            send(instance, refused)
    with pytest.raises(BadInput, match="No queued prompts"):
        instance.api.call(PromptDrop("0", "shop"))


def test_an_answer_is_unread_until_somebody_looks_and_stays_read_after_a_crash(instance):
    instance.start()
    send(instance, "[[say news]]")
    wait(instance)
    assert instance.frame("shop")["unread"]
    terminal = instance.terminal("view", "enter", "--project", "shop", "--mode", "direct")
    instance.wait_frame("shop", unread=False)
    terminal.close()
    instance.wait_status(lambda status: not status["views"][0]["clients"])
    instance.kill_backend()
    assert not instance.frame("shop")["unread"]
    send(instance, "[[say more news]]")
    instance.wait_frame("shop", unread=True)
