"""What is private, who may call the tools, and what becomes of garbage."""

import json
import os
import random
import socket
import stat
from contextlib import suppress
from pathlib import Path

from switchboard.api.connection import dial, request_line
from switchboard.api.requests.backend import GetStatus
from switchboard.api.requests.frames import FrameStart, FrameStop
from switchboard.api.requests.tasks import PromptSend
from tests.rigs.holder import LIST, Holder


def test_everything_kept_is_the_users_alone_and_agents_keep_the_users_umask(instance, desk):
    before = os.umask(0)
    try:
        desk.open()
        desk.child("Fix", brief="Private brief")
        desk.turn("shop/fix", "run 'touch made'")
    finally:
        os.umask(before)

    kept = {path: mode for path, mode in instance.modes().items() if instance.state in path.parents}
    del kept[instance.config_file]
    assert {"api", "tmux", "store.sqlite", "journal", "backend.log"} <= {p.name for p in kept}
    assert [path for path, mode in kept.items() if not stat.S_ISLNK(mode) and mode & 0o077] == []
    assert stat.S_IMODE(Path(desk.frame("shop")["checkout"], "made").stat().st_mode) == 0o666


def test_a_capability_is_for_one_launch_and_shows_nowhere(instance, desk):
    desk.open()
    holder = Holder(desk.frame("shop")["pid"])
    assert "task_push" in holder.post(LIST)[1]
    for bearer in ("", "Bearer ", "Bearer wrong", f"Bearer {holder.token}x"):
        status, body = holder.post(LIST, Authorization=bearer)
        assert (status, "remedy" in body) == (401, True)
    assert holder.post(LIST, Origin="http://page.invalid")[0] == 403
    assert holder.post(LIST, Host="page.invalid")[0] == 421

    # As an agent started by hand in the frame would: it has the token, and no hook of ours.
    push = {"title": "Stolen", "brief": "Brief"}
    assert "not_main_conversation" in holder.call("task_push", push)
    assert "not_main_conversation" in holder.call("task_push", push, **{"claudecode/toolUseId": []})
    assert desk.names() == ["shop"]

    assert not instance.files_holding(holder.token)
    assert not instance.running(holder.token)
    assert holder.token not in instance.tmux("show-environment", "-g")

    desk.do(FrameStop("shop"))
    desk.do(FrameStart("shop"))
    assert (holder.post(LIST)[0], Holder(desk.frame("shop")["pid"]).post(LIST)[0]) == (401, 200)


def test_garbage_on_the_tools_port_is_refused_and_never_logged(instance, desk):
    desk.open()
    holder = Holder(desk.frame("shop")["pid"])
    for body in (b"", b"{private words", b"\xff\xfe", b"[" * 100_000, b'{"private words": 1}'):
        assert holder.post(body)[0] == 400
    assert holder.post(b"", **{"Content-Length": str(1 << 30)})[0] == 413

    with socket.create_connection(holder.address, 30) as slow:
        slow.sendall(b"POST /mcp HTTP/1.1\r\nHost: loc")
        assert holder.post(LIST)[0] == 200
        assert slow.recv(100) == b""
    assert "private words" not in instance.log


def exchange(instance, line: bytes) -> dict:
    with socket.socket(fileno=dial(instance.paths).detach()) as connection:
        with suppress(ConnectionError):  # it was refused before its end
            connection.sendall(line)
        return json.loads(connection.makefile("rb").readline()[2:])


def test_mangled_requests_get_an_answer_or_an_error_with_a_remedy(instance, desk):
    desk.open()
    desk.hold("shop")
    oversized = exchange(instance, b"x" * (5 << 20) + b"\n")
    assert "4 MiB" in oversized["error"]["message"]

    chance = random.Random(1)
    odd = [
        None,
        "",
        "\0",
        "\ud800",
        "%",
        "../..",
        "#(x)",
        "é" * 300,
        -1,
        1e308,
        2**64,
        [],
        {},
        True,
    ]
    sound = {
        "FrameShow": {"frame": "shop"},
        "FrameRename": {"frame": "shop", "title": "Title"},
        "FrameHistory": {"project": "shop", "limit": 1, "offset": 0},
        "FrameLog": {"frame": "shop"},
        "Search": {"text": "word"},
        "PromptSend": {"frame": "shop", "text": "Text"},
        "PromptDrop": {"frame": "shop", "id": "a"},
        "ViewFocus": {"view": "shop", "frame": "shop"},
        "ProjectAdd": {"path": "/nowhere", "name": "name", "provider": "fake"},
        "RecoveryRun": {"recovery": "a"},
    }
    for _ in range(600):
        operation, arguments = chance.choice(list(sound.items()))
        arguments = arguments | {chance.choice(list(arguments)): chance.choice(odd)}
        if operation == "ProjectAdd":
            arguments["path"] = f"/nowhere/{arguments['path']}x"
        line = bytearray(request_line(operation, arguments, {}))
        if chance.random() < 0.3:
            line[chance.randrange(len(line) - 1)] = chance.randrange(11, 256)
        answer = exchange(instance, line.replace(b'"version"', b'"ignored"'))
        if isinstance(answer, dict) and "error" in answer:
            assert answer["error"]["remedy"], line
            assert answer["error"]["code"] != "internal_error", line
    assert desk.do(GetStatus()).frames[0].status == "working"


def test_a_mangled_journal_is_passed_over(instance, desk):
    desk.open()
    (folder,) = Path(instance.paths.launches).iterdir()
    chance = random.Random(1)
    session = desk.frame("shop")["session"]
    sound = {"hook_event_name": "PreToolUse", "session_id": session, "agent_id": "a", "prompt": ""}
    odd = [None, 1, "", "\ud800", [], {"questions": [{"question": 1}]}, {"command": "\x1b[2J"}]
    with open(folder / "journal", "ab") as journal:
        for number in range(10**9, 10**9 + 300):
            field = chance.choice([*list(sound)[:2], "tool_input", "background_tasks", "prompt"])
            event = json.dumps(sound | {field: chance.choice(odd)}).encode()
            (folder / f"events/{number}").write_bytes(event[: chance.choice([None, 20])])
            journal.write(b"%d 1\n%b\n" % (number, chance.randbytes(chance.choice([9, 5000]))))
        (folder / "events/7").symlink_to(instance.config_file)
        os.mkfifo(folder / "events/8")
        journal.write(b"7 1\n8 1\n../hook 1\n")

    assert desk.turn("shop", "say Still heard") == "Still heard"
    assert (desk.frame("shop")["session"], instance.config_file.exists()) == (session, True)


def test_nothing_in_a_repository_is_run_by_looking_at_it(instance, desk):
    ran = instance.home / "ran"
    script = f"#!/bin/sh\ntouch {ran}\n"
    python = f"open({str(ran)!r}, 'w')"
    files = dict.fromkeys(("json.py", "sitecustomize.py", "switchboard_app/__init__.py"), python)
    files |= {"config.toml": f'on_status = ["touch", "{ran}"]', ".tmux.conf": f"run 'touch {ran}'"}
    folder = instance.project("shop", files | dict.fromkeys(("git", "tmux", "sh"), script))
    for name in ("git", "tmux", "sh"):
        (folder / name).chmod(0o755)
    instance.configure(default_provider="shell")

    terminal = instance.terminal("start", cwd=folder)
    terminal.wait_for("● shop")
    instance.wait_status(lambda status: status["frames"][0]["changes"])
    instance.run("frame", "new", "--worktree", cwd=folder)
    assert not ran.exists()


def test_the_log_holds_no_prompt_even_when_things_go_wrong(instance, desk):
    desk.open()
    desk.do(PromptSend("private words [[die 1]]", "shop"))
    desk.wait("shop", status="stopped")
    desk.refused(PromptSend("private words" * 9000, "shop"), "too_long")
    assert "private words" not in instance.log
