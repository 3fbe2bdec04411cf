"""What keeps Switchboard fast, held by counting and not by timing."""

import sys
import time
from contextlib import suppress

import psutil
import pytest

from swbctl.navigator import wording
from switchboard.api.requests.tasks import TaskPush
from switchboard.processes import command_line
from tests.rigs.instance import BIN
from tests.rigs.waiting import until

HEAVY = {"asyncio", "msgspec", "rich", "typing", "pathlib", "argparse", "subprocess", "dataclasses"}
COUNTER = """
import os, sqlite3, sys

def note(line):
    with open(os.path.expanduser("~/counted"), "a") as file:
        print(" ".join(line.split()), file=file)

def heard(event, arguments):
    if event == "switchboard.step" and arguments[0].startswith("tmux"):
        note(arguments[0])
    elif event in ("subprocess.Popen", "os.posix_spawn"):
        note(f"spawn {arguments[1]}")

def connect(*arguments, real=sqlite3.connect, **options):
    database = real(*arguments, **options)
    database.set_trace_callback(lambda statement: note(f"sql {statement}"))
    return database

sqlite3.connect = connect
sys.addaudithook(heard)
"""


def shown_with_others(instance, others):
    """A terminal on a view that holds the agents of shop, blog and some more projects."""
    instance.start("shop")
    for project in ("blog", *(f"other{number}" for number in range(others))):
        instance.project(project, add=True)
        instance.run("view", "focus", "--view", "shop", "--frame", project)
        instance.run("frame", "start", "--frame", project)
        instance.wait_frame(project, status="ready")
    instance.run("view", "focus", "--view", "shop", "--frame", "shop")
    terminal = instance.terminal("view", "enter", "--view", "shop")
    terminal.wait_for("in shop ·")
    terminal.wait_for("● blog")
    return terminal


def wait_for_silence(processes, seconds):
    """Fails if no stretch of that length ever passes without one of them waking."""

    def wakings():
        found = {}
        for process in processes:
            for thread in process.threads() if process.is_running() else ():
                with suppress(psutil.NoSuchProcess):  # one that waited for a child, say
                    found[process.name(), thread.id] = psutil.Process(thread.id).num_ctx_switches()
        return found

    woken = []

    def silent():
        before = wakings()
        time.sleep(seconds)
        woken[:] = wakings().items() - before.items()
        return not woken

    until(silent, lambda: f"silence, but these woke: {woken}", timeout=20)


def test_a_switch_is_three_tmux_commands_and_one_transaction_and_a_push_makes_one_pane(instance):
    instance.inject(COUNTER)
    terminal = shown_with_others(instance, 2)
    backend = [psutil.Process(instance.json("backend", "status")["pid"])]

    def counted(act, text):
        wait_for_silence(backend, 1)
        (notes := instance.home / "counted").write_text("")
        act()
        terminal.wait_for(text)
        wait_for_silence(backend, 0.5)
        return notes.read_text().splitlines()

    lines = counted(lambda: terminal.press("M-j"), "in blog ·")
    kinds = [line.split()[0] for line in lines]
    assert 1 <= kinds.count("tmux") <= 3, lines
    assert 1 <= kinds.count("sql") <= 6, lines
    assert lines.count("sql COMMIT") == 1, lines
    assert "spawn" not in kinds, lines

    lines = counted(lambda: terminal.submit("push Child"), "Claimed")
    assert lines.count("tmux new-window") == 1, lines


def test_sixty_idle_frames_have_nothing_to_catch_up_on_after_a_stall(instance):
    instance.inject(COUNTER)
    instance.configure(profiles={"sh": {"kind": "shell", "command": ["/bin/sh"]}})
    instance.configure(defaults={"max_background": 60})
    terminal = shown_with_others(instance, 0)
    for number in range(58):
        instance.api.call(TaskPush(str(number), "Idle", "blog", provider="sh", background=True))
    instance.wait_status(lambda now: all(each["status"] == "ready" for each in now["frames"]))
    backend = psutil.Process(instance.json("backend", "status")["pid"])
    wait_for_silence([backend], 2)
    (notes := instance.home / "counted").write_text("")

    (sidebar,) = instance.running("swbctl.navigator")
    stalled = backend, sidebar.parent()  # tmux would only wake a pane's process again
    for process in stalled:
        process.suspend()
    time.sleep(2)
    for process in stalled:
        process.resume()
    wait_for_silence([backend], 1)
    assert notes.read_text() == ""
    terminal.press("M-j")
    terminal.wait_for("in blog ·")


def test_the_ages_of_many_frames_share_one_waking_a_minute():
    wakings, now = set(), time.time()
    for frame in range(50):
        wording.age(now - 7 * frame, wakings.add)
    assert len(wakings) <= 2
    assert now < min(wakings) <= max(wakings) <= now + 121

    wakings.clear()
    assert wording.age(now - 12 * 60, wakings.add, minutes=10) == "10m"
    assert now + 8 * 60 <= wakings.pop() <= now + 9 * 60


def test_agents_cost_no_python_process_no_reading_of_their_output_and_no_idle_waking(instance):
    def pythons():
        lines = (command_line(each.pid).split() for each in instance.processes())
        return sorted(line[line.index("-m") + 1] for line in lines if "-m" in line)

    terminal = shown_with_others(instance, 0)
    agent = "switchboard_app.demo.agent"
    expected = ["swbctl.navigator", "switchboard_app.backend", agent, agent]
    until(lambda: pythons() == expected, pythons)  # a child is like its parent until its exec

    backend = psutil.Process(instance.json("backend", "status")["pid"])
    terminal.submit(
        "call switchboard_current then hold then flood 20000 then note 'all out' then hold more"
    )
    terminal.wait_for("○ switchboard_current")
    instance.wait_frame("shop", status="working")
    wait_for_silence([backend], 0.5)
    before = backend.io_counters().read_chars
    instance.release()
    terminal.wait_for("● all out")
    assert backend.io_counters().read_chars - before < 100_000  # of 1,700,000

    instance.release("more")
    instance.wait_frame("shop", status="ready")
    wait_for_silence([backend], 1)  # until the git commands that count its changes have gone
    wait_for_silence(set(instance.processes()) - set(instance.running(agent)), 3)


@pytest.mark.parametrize(
    "line", ["status --json", "frame show --frame shop --json", "view enter --view shop"]
)
def test_the_commands_that_people_wait_for_import_nothing_heavy(instance, line):
    instance.run("view", "enter", "--project", instance.project(), "--no-attach")
    log = instance.root / "imports"
    # Only standard error is taken, so that entering still finds a terminal.
    command = f"exec {sys.executable} -X importtime {BIN}/swbctl {line} 2>{log}"
    instance.terminal("-c", command, program="sh").wait_for("shop")
    imported = {row.rpartition("|")[2].strip() for row in log.read_text().splitlines()}
    assert "swbctl.main" in imported
    assert not imported & HEAVY
