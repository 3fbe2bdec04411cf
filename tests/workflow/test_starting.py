"""Starting, stopping and reopening agents."""

import time

import psutil

from switchboard.api.requests.frames import FrameNew, FrameReopen, FrameStart, FrameStop
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import TaskPush
from tests.rigs.desk import Desk
from tests.rigs.holder import LIST, Holder
from tests.rigs.instance import ONCE_READ
from tests.rigs.waiting import until


def test_reopening_resumes_the_exact_conversation_and_an_unused_one_starts_clean(desk):
    unused = desk.frame("shop")
    assert desk.do(FrameStart("shop")).pid == unused["pid"]
    stopped = desk.do(FrameStop("shop"))
    assert (stopped.status, stopped.pid) == ("stopped", None)
    assert (
        not psutil.pid_exists(unused["pid"]) or psutil.Process(unused["pid"]).status() == "zombie"
    )

    first = desk.do(FrameReopen("shop"))
    assert "--resume" not in psutil.Process(first.pid).cmdline()
    desk.turn("shop", "remember this")
    desk.do(FrameStop("shop"))
    again = desk.do(FrameReopen("shop"))

    assert (again.session, desk.shown()) == (first.session, "shop")
    desk.instance.wait_screen("shop", "Heard: remember this")


def test_the_frame_follows_a_change_of_conversation_and_remembers_the_earlier_one(desk):
    desk.turn("shop", "one")
    before = desk.frame("shop")
    desk.instance.type("shop", "/clear")
    until(lambda: desk.frame("shop")["session"] != before["session"], "a new session")

    after = desk.frame("shop")
    assert after["earlier_sessions"] == [before["session"]]
    same = "id", "name", "pid", "view", "checkout", "foreground"
    assert [after[field] for field in same] == [before[field] for field in same]


def test_a_start_that_fails_before_the_agent_runs_leaves_nothing(instance):
    instance.configure(profiles={"ghost": {"kind": "claude", "command": ["no-such-agent"]}})
    desk = Desk(instance)
    desk.do(ProjectAdd(str(instance.project())))

    desk.refused(FrameStart("shop", "ghost"), "missing_provider", 2)
    assert "`claude`?" in desk.refused(FrameStart("shop", "cluade"), "unknown_provider", 2).remedy
    desk.refused(FrameNew("shop", provider="ghost"), "missing_provider", 2)

    frame = desk.frame("shop")
    assert (frame["session"], frame["pid"], frame["foreground"]) == (None, None, False)
    assert desk.names() == ["shop"]


def test_start_with_a_missing_provider_adds_no_project(instance):
    instance.configure(profiles={"fake": {"command": ["no-such-agent"]}})
    assert instance.error("start", instance.project(), status=2)["code"] == "missing_provider"
    assert instance.json("project", "list") == []


def test_an_agent_that_exits_at_once_gives_its_last_words_and_is_not_run_again(instance):
    runs = instance.home / "runs"
    script = f"echo run >> {runs}; echo Please log in first; {ONCE_READ}; exit 7"
    instance.configure(profiles={"fake": {"command": ["sh", "-c", script]}})
    desk = Desk(instance)
    desk.do(ProjectAdd(str(instance.project())))

    error = desk.refused(FrameStart("shop"), "agent_exited", 1)
    assert "Please log in first" in error.message
    assert "status 7" in error.message
    assert runs.read_text() == "run\n"


def test_a_lost_conversation_is_a_recovery_and_never_a_blank_one_called_resumed(desk):
    desk.turn("shop", "one")
    session = desk.do(FrameStop("shop")).session
    next(desk.instance.home.glob(f".claude/projects/*/{session}.jsonl")).unlink()

    desk.refused(FrameReopen("shop"), "cannot_resume", 3)
    desk.refused(FrameReopen("shop"), "cannot_resume", 3)
    assert [each.cause for each in desk.recoveries()] == ["cannot_resume"]
    assert desk.do(FrameStart("shop", fresh=True)).session != session
    assert desk.recoveries() == []


def test_a_new_frame_takes_a_worktree_beside_a_running_one_unless_told_to_share(desk):
    workspace = desk.frame("shop")
    desk.hold("shop")
    apart = desk.do(FrameNew("shop", "Apart"))
    beside = desk.do(FrameNew("shop", "Beside", here=True))

    assert (apart.parent, beside.parent) == (workspace["id"], workspace["id"])
    assert apart.checkout != beside.checkout == workspace["checkout"]
    assert (desk.shown(), desk.takes_input("shop/beside")) == ("shop/beside", True)
    assert (beside.brief, desk.control_turns("shop/beside")) == (None, 0)
    assert desk.wait("shop", status="working")["pid"] == workspace["pid"]


def test_the_first_prompt_is_held_while_the_agent_is_busy_with_its_list_of_tools(instance, desk):
    spinning = ["sh", "-c", "until [ -e ~/enough ]; do :; done; sleep 600", "sh"]
    instance.configure(profiles={"busy": {"kind": "claude", "command": spinning}})
    desk.do(TaskPush("Fix", "The brief", frame="shop", provider="busy"))
    (agent,) = until(lambda: instance.running("~/enough"), "the agent")
    holder = Holder(agent.pid)
    holder.call("switchboard_current", {})  # so that the tools have loaded

    asked = time.monotonic()
    holder.post(LIST)
    until(lambda: not any(instance.state.glob("launches/*/gate")), "the gate to open in the end")
    assert time.monotonic() - asked > 2
    (instance.home / "enough").touch()
