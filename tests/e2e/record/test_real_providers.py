"""The record of real Claude Code and Codex sessions."""

import re

import pytest

from switchboard.api.requests.frames import FrameWait
from switchboard.api.requests.record import FrameLog
from switchboard.api.requests.tasks import PromptSend
from tests.rigs.waiting import until

pytestmark = pytest.mark.parametrize("provider", ["claude", "codex"])


def log(instance, frame, *kinds):
    return [item.text for item in instance.api.call(FrameLog(frame)) if item.kind in kinds]


def ask(instance, frame, steps):
    instance.api.call(PromptSend(f"[[{steps}]]", frame))
    return instance.api.call(FrameWait(frame))


def typed(instance, frame, answer):
    instance.type(frame, f"say {answer}")
    until(lambda: answer in log(instance, frame, "answer"), lambda: instance.screen(frame))
    instance.api.call(FrameWait(frame))


def a_turn_is_written(home):
    files = *home.glob(".claude/projects/*/*.jsonl"), *home.glob(".codex/sessions/*/*/*/*")
    return any(re.search(b'"(turn_duration|task_complete)"', file.read_bytes()) for file in files)


def test_a_log_follows_queued_prompts_compaction_a_new_conversation_and_a_resume(
    instance, agents, provider
):
    agents.use(provider)
    instance.start()
    for steps in ("run echo hello then say one", "say 第二个回答"):
        instance.run("prompt", "send", "--frame", "shop", f"[[{steps}]]")
    waited = instance.json("frame", "wait", "--frame", "shop")
    assert (waited["outcome"], waited["answer"]) == ("completed", "第二个回答")
    assert [(i["kind"], i["text"]) for i in instance.json("frame", "log", "--frame", "shop")] == [
        ("prompt", "[[run echo hello then say one]]"),
        *(("tool", "Bash: echo hello"), ("answer", "one"), ("outcome", "completed")),
        *(("prompt", "[[say 第二个回答]]"), ("answer", "第二个回答"), ("outcome", "completed")),
    ]
    assert [hit["kind"] for hit in instance.json("search", "二个")] == ["answer", "prompt"]
    first = instance.frame("shop")
    assert first["usage"]["tokens"] > 0 < first["usage"]["context"]

    instance.type("shop", "/compact")
    until(lambda: log(instance, "shop", "note"), lambda: instance.screen("shop"))
    assert ask(instance, "shop", "say three").answer == "three"

    instance.type("shop", "/clear")
    until(lambda: "three" not in instance.screen("shop"), lambda: instance.screen("shop"))
    instance.api.call(FrameWait("shop"))
    typed(instance, "shop", "four")
    second = instance.frame("shop")["session"]
    assert second != first["session"]

    instance.run("frame", "stop", "--frame", "shop")
    assert instance.api.call(FrameWait("shop")).answer == "four"
    instance.api.call(PromptSend("[[say five]]", "shop"))
    instance.run("frame", "reopen", "--frame", "shop")
    assert instance.api.call(FrameWait("shop")).answer == "five"
    assert log(instance, "shop", "answer", "note") == [
        *("one", "第二个回答", "The conversation was compacted.", "three"),
        *(f"Another conversation: {second}.", "four", "five"),
    ]

    instance.api.call(PromptSend("[[hold]]", "shop"))
    until(lambda: any("[[hold]]" in each.result for each in agents.asks), "the model to hold")
    instance.tmux("send-keys", "-t", instance.pane("shop"), "Escape")
    waited = instance.api.call(FrameWait("shop"))
    assert (waited.outcome, waited.answer) == ("interrupted", None)
    assert log(instance, "shop", "outcome") == ["completed"] * 5 + ["interrupted"]


def test_a_session_from_outside_is_adopted_and_then_forked(instance, agents, provider):
    agents.use(provider)
    shop = instance.project(files={"src/main.py": ""}, add=True)
    outside = instance.terminal("say from outside", program=provider, cwd=shop / "src")
    until(lambda: a_turn_is_written(instance.home), lambda: outside.text)
    session = agents.asks[0].conversation
    adopt = "frame", "adopt", "--project", "shop", "--session", session
    if provider == "codex":
        assert instance.error(*adopt, status=3)["code"] == "session_open"
    outside.submit("/exit")
    outside.wait_exit()

    [listed] = instance.json("frame", "adopt", "--project", "shop")
    assert (listed["session"], listed["provider"]) == (session, provider)
    frame = instance.json(*adopt)["id"]
    for command in ("stop", "reopen"):  # in another folder than it was begun in
        instance.run("frame", command, "--frame", frame)
    assert instance.api.call(FrameWait(frame)).answer == "from outside"
    assert ask(instance, frame, "say adopted").answer == "adopted"
    assert (agents.asks[-1].conversation, agents.asks[-1].prompts[0]) == (
        session,
        "say from outside",
    )

    fork = instance.json("frame", "fork", "--frame", frame, "--title", "Other way", "--worktree")
    for command in ("stop", "reopen"):  # it has had no turn of its own
        instance.run("frame", command, "--frame", fork["id"])
    assert ask(instance, fork["id"], "say forked").answer == "forked"
    assert agents.asks[-1].conversation == instance.frame(fork["id"])["session"] != session
    assert agents.asks[-1].prompts[0] == "say from outside"
    assert log(instance, fork["id"], "answer") == ["from outside", "adopted", "forked"]
    assert log(instance, frame, "answer") == ["from outside", "adopted"]
    assert instance.json("frame", "adopt", "--project", "shop") == []
