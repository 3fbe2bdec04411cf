"""Odd and hostile transcripts. The end-to-end tests read those of the real programs."""

import json
import tracemalloc

import pytest

from switchboard.model.frames import Session
from switchboard.providers.transcripts import lines, transcripts_of
from tests.rigs.transcripts import (
    append,
    call,
    claude_file,
    event,
    prompt,
    reply,
    shown,
    stamp,
    turn,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.jsonl"


def page(path, cursor="", kind="claude"):
    return transcripts_of(kind).read(Session("s", str(path)), cursor)


def pages(path, kind="claude"):
    yield (last := page(path, kind=kind))
    while last.more:
        yield (last := page(path, last.cursor, kind))


def said(*read):
    return [(item.kind, item.text) for each in read for item in each.items]


def test_a_transcript_cut_at_any_byte_gives_the_same_items_in_the_end(path):
    records = [*turn("修复 it", "done"), prompt("again"), call("Bash", command="ls"), prompt("no")]
    whole = "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode()
    path.write_bytes(whole)
    expected = said(page(path))
    assert [text for _, text in expected] == [
        *("修复 it", "done", "completed", "again", "Bash: ls", "interrupted", "no")
    ]
    for cut in range(len(whole)):
        path.write_bytes(whole[:cut])
        first = page(path)
        path.write_bytes(whole)
        assert said(first, page(path, first.cursor)) == expected


@pytest.mark.parametrize("kind", ["claude", "codex"])
def test_records_that_are_unknown_or_broken_are_skipped(path, kind):
    known = {"claude": prompt("kept"), "codex": shown("UserMessage", "kept")}[kind]
    append(path, {"type": "novel", "timestamp": stamp(), "payload": {"type": "novel"}})
    append(path, {"type": "user", "message": 7}, event("item_completed", item=[1]))
    with path.open("ab") as file:
        file.write(b'\n[]\nnull\n{"type": "us\n\xff\xfe\0\0\n{"a":' + b"[" * 100_000 + b"\n")
        file.write(json.dumps(known).encode() + b"\r\n")
    assert said(*pages(path, kind)) == [("prompt", "kept")]


def test_an_answer_cut_in_the_middle_of_an_emoji_is_kept(path):
    append(path, reply("whole 😀, not an escape \\ud83d, half \ud83d"))
    assert said(page(path)) == [("answer", "whole 😀, not an escape \\ud83d, half \ufffd")]


def test_memory_does_not_grow_with_the_file_or_with_a_line(path, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 100_000)
    append(path, *[reply("word " * 400)] * 3000, reply("x" * 6_000_000), prompt("the end"))
    tracemalloc.start()
    try:
        texts = {item.text[:7] for each in pages(path) for item in each.items}
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
    assert texts == {"word wo", "complet", "the end"}


def test_a_file_that_was_written_anew_is_read_from_its_start(path):
    first = page(append(path, *turn("one", "1")))
    path.unlink()
    second = page(append(path, *turn("two", "2"), prompt("three")), first.cursor)
    assert second.rewound
    assert said(second)[0] == ("prompt", "two")


def test_only_what_a_person_typed_is_a_prompt(path):
    sent = {"type": "queued_command", "commandMode": "prompt", "prompt": "in mid-turn"}
    append(
        path,
        prompt("a sub-agent's task", isSidechain=True),
        prompt("a skill's text", isMeta=True),
        prompt("the summary", isCompactSummary=True, origin=None),
        prompt("<task-notification>done", origin={"kind": "task-notification"}),
        prompt("<command-name>/model</command-name>", origin=None),
        prompt("<local-command-stdout>set</local-command-stdout>", origin=None),
        prompt([{"type": "tool_result", "content": "output"}], origin=None),
        prompt('\n\n<pasted_content id="b5">\na\nb\n</pasted_content id="b5">\n'),
        {"type": "attachment", "attachment": sent},
        prompt("<command-name>/init</command-name>\n<command-args>now</command-args>"),
        prompt("<bash-input>ls</bash-input>", origin=None),
    )
    prompts = [text for kind, text in said(page(path)) if kind == "prompt"]
    assert prompts == ["a\nb", "in mid-turn", "/init now", "!ls"]


def test_plans_are_told_from_other_tool_calls(path):
    todos = [{"content": "read", "status": "completed"}, {"content": "fix", "status": "pending"}]
    append(path, call("TodoWrite", todos=todos), call("ExitPlanMode", plan="# Plan"))
    append(path, call("TodoWrite", todos="odd"), call("Write", file_path="a.py", content="x" * 99))
    assert said(page(path)) == [
        ("plan", "[x] read\n[ ] fix"),
        ("plan", "# Plan"),
        ("tool", 'TodoWrite: {"todos":"odd"}'),
        ("tool", "Write: a.py"),
    ]
    steps = json.dumps({"plan": [{"step": "fix", "status": "in_progress"}]})
    rollout = append(
        path.with_name("r"), event("function_call", name="update_plan", arguments=steps)
    )
    assert said(page(rollout, kind="codex")) == [("plan", "[>] fix")]


def test_claude_tokens_are_counted_once_per_message_and_cached_ones_only_fill_the_context(path):
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 100,
        "cache_read_input_tokens": 5000,
    }
    first = page(append(path, reply("a", id="m1", usage=usage | {"output_tokens": 1})))
    second = page(
        append(path, reply("b", id="m1", usage=usage | {"output_tokens": 7})), first.cursor
    )
    assert sum(meter.tokens for meter in first.meters + second.meters) == 117
    assert second.meters[-1].context == 5117


def test_a_codex_count_that_is_repeated_adds_nothing(path):
    last = {"input_tokens": 90, "cached_input_tokens": 50, "output_tokens": 10, "total_tokens": 100}
    info = {"total_token_usage": last, "last_token_usage": last, "model_context_window": 1000}
    meters = page(append(path, *[event("token_count", info=info)] * 2), kind="codex").meters
    assert [(m.tokens, m.context, m.window) for m in meters] == [(50, 100, 1000), (0, 100, 1000)]


def test_sessions_are_listed_for_a_folder_and_below_it_but_not_for_one_named_alike(tmp_path):
    shop, home = tmp_path / "my shop", tmp_path / "home"
    for folder in (shop, shop / "src", tmp_path / "my-shop", tmp_path / "my shop 2"):
        append(claude_file(home, folder), *turn(f"in {folder.name}", "ok", cwd=str(folder)))
    append(claude_file(home, shop), {"type": "mode"})
    named = append(claude_file(home, shop), *turn("first words", "ok", cwd=str(shop)))
    append(named, {"type": "custom-title", "customTitle": "its name"})
    found = transcripts_of("claude").begun_in(str(shop), {"HOME": str(home)})
    assert sorted(each.title for each in found) == ["in my shop", "in src", "its name"]


def test_codex_side_chats_and_sub_agents_are_not_listed(tmp_path):
    for source in ("user", "tui_side_chat", "subagent"):
        meta = {"id": source, "cwd": "/shop", "thread_source": source}
        append(
            tmp_path / f"sessions/2027/01/02/rollout-{source}.jsonl",
            {"timestamp": stamp(), "type": "session_meta", "payload": meta},
            shown("UserMessage", "hello"),
        )
    found = transcripts_of("codex").begun_in("/shop", {"CODEX_HOME": str(tmp_path)})
    assert [(each.uuid, each.title) for each in found] == [("user", "hello")]
