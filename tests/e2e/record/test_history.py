"""Looking back: logs, search, forks, adoption and the archive."""

import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from switchboard.api.requests.frames import FrameWait
from switchboard.api.requests.record import (
    FrameAdopt,
    FrameFork,
    FrameLog,
    FrameResumable,
    Search,
    SessionList,
)
from switchboard.api.requests.tasks import PromptSend
from switchboard.errors import BadInput, Blocked
from tests.rigs.transcripts import append, claude_file, reply, turn
from tests.rigs.waiting import until


def ask(instance, frame, steps):
    instance.api.call(PromptSend(f"[[{steps}]]", frame))
    return instance.api.call(FrameWait(frame)).answer


def said(instance, frame, **part):
    return [item.text for item in instance.api.call(FrameLog(frame, **part))]


def test_a_finished_task_is_found_by_people_and_agents_and_can_be_forked(instance):
    instance.start()
    brief = "Feed the walrus [[say 修复登录流程 is fixed]]"
    task = instance.json("task", "push", "--frame", "shop", "--title", "Zoo", "--brief", brief)
    assert instance.api.call(FrameWait(task["id"])).answer == "修复登录流程 is fixed"
    [hit] = instance.json("search", "登录", "fixed", "--limit", "2")[1:]
    assert (hit["frame"], hit["kind"]) == (task["id"], "answer")
    assert said(instance, task["id"], after=hit["ordinal"] - 1, limit=1) == [hit["snippet"]]

    instance.run("task", "complete", "--frame", task["id"], "--summary", "It ate 3 herrings")
    instance.wait_frame(task["id"], state="closed")
    instance.api.call(FrameWait("shop"))
    assert said(instance, task["id"]) == [brief, "修复登录流程 is fixed", "completed"]
    assert said(instance, "shop")[0] == "It ate 3 herrings"
    assert [hit.kind for hit in instance.api.call(Search("herr"))] == ["handoff", "answer"]
    assert instance.json("search", '"walrus" OR (') == []

    def history(arguments):
        answer = ask(instance, "shop", f"call switchboard_history {arguments}")
        return json.loads(answer.removeprefix("Got: "))["tasks"]

    [told] = history("query=登录")
    assert (told["name"], told["summary"]) == ("shop/zoo", "It ate 3 herrings")
    assert told["matches"] == ["修复登录流程 is fixed"]
    assert history("query=penguin") == []
    assert [each["outcome"] for each in history("")] == ["completed"]

    fork = instance.json("frame", "fork", "--frame", "shop/zoo", "--title", "More zoo")
    assert fork["parent"] == task["parent"]
    assert fork["checkout"] != task["checkout"]  # the workspace is running there
    assert ask(instance, fork["id"], "say seals") == "seals"
    assert said(instance, fork["id"]) == [
        *said(instance, task["id"]),
        *("Forked from shop/zoo.", "[[say seals]]", "seals", "completed"),
    ]
    assert said(instance, fork["id"], last=2) == ["seals", "completed"]

    # Once it has gone its own way, a blank conversation is not taken for a new copy.
    for command in (["stop"], ["start", "--fresh"]):
        instance.run("frame", *command, "--frame", fork["id"])
    with pytest.raises(Blocked, match="no conversation"):
        instance.api.call(FrameFork("Again", fork["id"]))


def test_a_fork_starts_from_its_sources_commit_and_needs_a_conversation(instance):
    instance.start()
    with pytest.raises(Blocked, match="no conversation"):
        instance.api.call(FrameFork("Too soon", "shop"))
    source = instance.json("frame", "new", "--project", "shop", "--title", "Source", "--worktree")
    ask(instance, source["id"], "run git commit --allow-empty -m Progress")
    fork = instance.api.call(FrameFork("Fork", source["id"]))
    assert fork.checkout != source["checkout"]
    assert instance.git(fork.checkout, "log", "-1", "--format=%s") == "Progress"
    assert (
        instance.api.call(FrameFork("Beside", source["id"], here=True)).checkout
        == source["checkout"]
    )


def test_a_session_is_adopted_once_and_only_by_its_own_project(instance):
    shop, inner = instance.project(add=True), instance.project("shop/inner", add=True)
    old, new, foreign = (
        append(claude_file(instance.home, folder), *turn(words, "Old answer", cwd=str(folder)))
        for folder, words in ((shop, "Old\x1b[31m\nwork"), (shop, "New"), (inner, "Inner"))
    )
    os.utime(old, (1, 1))
    listed = instance.json("frame", "adopt", "--project", "shop")
    assert [(s["session"], s["title"]) for s in listed] == [
        (new.stem, "New"),
        (old.stem, "Old␛[31m work"),
    ]
    for wrong in (foreign.stem, old.stem[:8], "../*"):
        with pytest.raises(BadInput, match="No session"):
            instance.api.call(FrameAdopt(wrong, "shop"))

    with ThreadPoolExecutor() as pool:
        both = [pool.submit(instance.api.call, FrameAdopt(new.stem, "shop")) for _ in range(2)]
    [frame] = [each.result() for each in both if not each.exception()]
    assert [each.exception().code for each in both if each.exception()] == ["session_taken"]
    assert (frame.name, frame.session, frame.checkout) == ("shop/new", new.stem, str(shop))
    assert instance.json("frame", "result", "--frame", frame.id)["answer"] == "Old answer"
    assert [each.session for each in instance.api.call(SessionList("shop"))] == [old.stem]

    def resumable(**options):
        return [each.id for each in instance.api.call(FrameResumable(**options))]

    assert resumable() == []
    instance.run("frame", "stop", "--frame", frame.id)
    assert resumable() == [frame.id]
    assert instance.json("frame", "archive", "--frame", frame.id)["archived"]
    assert (resumable(), resumable(archived=True)) == ([], [frame.id])
    assert [hit.frame for hit in instance.api.call(Search("old answer"))] == [frame.id]
    assert instance.json("frame", "reopen", "--frame", frame.id)["session"] == new.stem
    assert not instance.json("frame", "unarchive", "--frame", frame.id)["archived"]


def test_start_up_and_lists_never_read_a_log(instance):
    instance.start()
    ask(instance, "shop", "say hello")
    instance.run("frame", "stop", "--frame", "shop")
    instance.api.call(PromptSend("Later", "shop"))
    assert "hello" in said(instance, "shop")

    def rename(old, new):
        instance.run("backend", "stop")
        with closing(sqlite3.connect(instance.paths.store)) as database:
            database.execute(f"ALTER TABLE {old} RENAME TO {new}")

    rename("items", "hidden")
    [frame] = instance.json("status")["frames"]
    assert frame["queued"] == 1 and frame["usage"]["tokens"]
    [listed] = instance.json("frame", "list", "--all")
    assert (listed["id"], listed["usage"]) == (frame["id"], frame["usage"])
    assert instance.api.call(FrameWait("shop")).answer == "hello"
    assert instance.error("frame", "log", "--frame", "shop", status=1)["code"] == "store_unusable"
    rename("hidden", "items")


def test_what_no_hook_announced_is_found_after_a_crash_and_after_the_agent_ends(instance):
    instance.start()
    ask(instance, "shop", "say hello")
    [path] = instance.home.glob(".claude/projects/*/*.jsonl")
    assert said(instance, "shop")[-1] == "completed"
    instance.kill_backend()
    append(path, reply("walrus"))
    until(lambda: instance.api.call(Search("walrus")), "the words from before the crash")

    instance.api.call(PromptSend("[[hold]]", "shop"))
    until(lambda: "[[hold]]" in said(instance, "shop"), "the turn to begin")
    append(path, reply("penguin"))
    instance.run("frame", "stop", "--frame", "shop")
    until(lambda: instance.api.call(Search("penguin")), "its last words")


def test_a_long_transcript_is_read_to_its_end_once_though_the_backend_is_killed(instance):
    shop, count = instance.project(add=True), 20_000
    path = append(claude_file(instance.home, shop), *turn("Long", "0", cwd=str(shop)))
    append(path, *(reply(f"item {number}", usage={"output_tokens": 1}) for number in range(count)))
    frame = instance.api.call(FrameAdopt(path.stem, "shop"))
    assert said(instance, frame.id, limit=1) == ["Long"]
    instance.kill_backend()
    instance.wait_frame(frame.id, usage={"tokens": count, "context": 1, "window": None})
    assert said(instance, frame.id, after=3) == [f"item {number}" for number in range(count)]
