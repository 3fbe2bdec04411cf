"""Handing a task down."""

import pytest

from switchboard.api.requests.frames import FrameStop, FrameWait
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import TaskCancel, TaskClaim, TaskContinue, TaskPush
from switchboard.model.payloads import SENTENCE
from tests.rigs.instance import FAKE_AGENT, ONCE_READ
from tests.rigs.waiting import until


def test_nothing_moves_until_the_turn_ends_and_a_repeat_makes_nothing_more(desk):
    desk.hold("shop", before="push Fix 'The brief' then push Fix 'The brief'")

    child = desk.frame("shop/fix")
    assert (desk.names(), desk.shown(), child["pid"]) == (["shop", "shop/fix"], "shop", None)
    assert desk.frame("shop")["transition"]["state"] == "prepared"
    assert desk.do(TaskClaim("shop/fix")).kind is None
    desk.refused(TaskPush("Other", "Brief", frame="shop"), "already_prepared", 3)
    desk.refused(TaskPush("Below", "Brief", frame="shop/fix"), "push_prepared", 3)

    desk.instance.release()
    desk.wait("shop/fix", status="ready", queued=0, foreground=True)
    assert (desk.shown(), desk.takes_input("shop")) == ("shop/fix", False)
    assert "The brief" in desk.do(FrameWait("shop/fix")).answer
    assert SENTENCE in desk.instance.screen("shop/fix")
    assert desk.control_turns("shop/fix") == 1


def test_a_turn_that_the_users_own_hook_continues_has_not_ended(instance, desk):
    once = "[ -e ~/again ] && exit; touch ~/again; echo note continued then hold >&2; exit 2"
    hooks = f'{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "{once}"}}]}}]}}}}'
    (instance.home / ".claude/settings.json").write_text(hooks)
    desk.open("blog")

    desk.say("blog", "push Fix")
    instance.wait_screen("blog", "continued")
    assert (desk.frame("blog")["status"], desk.shown("blog")) == ("working", "blog")
    instance.release()
    desk.wait("blog/fix", status="ready", queued=0)


def test_an_agent_is_refused_with_a_remedy_and_nothing_is_made(desk):
    assert desk.tool("shop", "push Fix park_safe=false")["error"]["code"] == "not_park_safe"
    assert desk.tool("shop", "sub push Fix")["error"]["code"] == "not_main_conversation"
    assert "200" in desk.tool("shop", f"push {'x' * 201}")["error"]["message"]
    assert desk.tool("shop", "push Fix frame=other")["error"]["code"] == "bad_arguments"
    assert desk.tool("shop", "push Fix provider=nope")["error"]["code"] == "unknown_provider"
    assert desk.tool("shop", "complete")["error"]["code"] == "no_parent"
    desk.instance.configure(projects={"shop": {"task_push": "off"}})
    assert desk.tool("shop", "push Fix")["error"]["code"] == "push_off"
    assert "64 KiB" in desk.refused(TaskPush("Fix", "é" * 32769, "shop"), "too_long", 2).message
    assert desk.names() == ["shop"]


def test_tasks_nest_down_to_the_limit(desk):
    desk.instance.configure(defaults={"max_depth": 2})
    desk.child("One")
    assert desk.child("Two", "shop/one")["depth"] == 2
    assert desk.tool("shop/two", "push Three")["error"]["code"] == "too_deep"
    current = desk.tool("shop/two", "call switchboard_current")
    assert [each["name"] for each in current["lineage"]] == ["shop", "shop/one"]


@pytest.mark.parametrize(
    ("policy", "words"),
    [("conservative", "When unsure, stay"), ("explicit", "only when the user asks")],
)
def test_the_agent_is_told_the_projects_policy(instance, desk, policy, words):
    instance.configure(projects={"blog": {"task_push": policy}})
    pid = desk.open("blog")["pid"]
    (agent,) = (each for each in instance.processes() if each.pid == pid)
    assert words in " ".join(agent.cmdline())


def test_cancel_removes_a_prepared_child_and_is_refused_later(desk):
    desk.turn("shop", "push Fix then call transition_cancel")
    assert (desk.names(), desk.shown()) == (["shop"], "shop")

    desk.child("Fix")
    desk.refused(TaskCancel("shop"), "nothing_prepared", 3)
    desk.refused(TaskCancel("shop/fix"), "nothing_prepared", 3)
    assert desk.frame("shop/fix")["state"] == "open"


def test_a_view_that_looks_elsewhere_stays_and_the_push_goes_on_in_holding(desk):
    desk.do(ProjectAdd(str(desk.instance.project("blog"))))
    desk.hold("shop", before="push Fix '[[say Begun]]'")
    desk.show("blog")
    revision = desk.view().revision

    desk.instance.release()
    desk.wait("shop/fix", status="ready", queued=0, attention=True, foreground=True)
    assert (desk.shown(), desk.view().revision) == ("blog", revision)
    assert not desk.takes_input("shop/fix")


def test_a_frame_may_push_or_complete_in_the_turn_in_which_it_claimed(desk):
    desk.say("shop", "push One '[[push Two \"[[complete Deep]]\"]]'")
    desk.wait("shop/two", state="closed", outcome="completed")
    assert "Deep" in desk.do(FrameWait("shop/one")).answer


@pytest.mark.parametrize("cut_short", ["escape", "failure"])
def test_a_turn_that_is_cut_short_leaves_its_push_for_a_person(desk, cut_short):
    instance = desk.instance
    desk.hold("shop", before="push Fix", after="fail")
    if cut_short == "escape":
        instance.tmux("send-keys", "-t", instance.pane("shop"), "Escape")
    else:
        instance.release()

    assert "Continue, or cancel" in desk.wait("shop", status="needs-input")["notice"]
    desk.turn("shop", "another turn")
    assert (desk.shown(), desk.frame("shop/fix")["pid"]) == ("shop", None)

    desk.do(TaskContinue("shop"))
    desk.wait("shop/fix", status="ready", queued=0)
    assert desk.shown() == "shop/fix"


def test_a_push_whose_hook_never_comes_stays_prepared_across_a_restart(desk):
    desk.turn("shop", "drop Stop then push Fix")
    desk.wait("shop", status="needs-input")
    desk.instance.kill_backend()

    assert desk.frame("shop")["transition"]["state"] == "prepared"
    assert desk.shown() == "shop"
    desk.do(TaskCancel("shop"))
    assert desk.names() == ["shop"]


def test_a_persons_push_runs_at_once_when_idle_and_is_prepared_in_mid_turn(desk):
    desk.hold("shop")
    assert desk.do(TaskPush("Later", "Brief", frame="shop")).pid is None
    desk.instance.release()
    desk.wait("shop/later", status="ready", queued=0)

    desk.do(FrameStop("shop/later"))
    assert desk.do(TaskPush("Now", "Brief", frame="shop/later")).pid
    assert desk.shown() == "shop/now"


def test_a_child_that_never_starts_leaves_its_parent_usable_and_keeps_its_brief(desk):
    broken = {"kind": "claude", "command": ["sh", "-c", f"echo No licence; {ONCE_READ}; exit 3"]}
    desk.instance.configure(profiles={"broken": broken})
    desk.say("shop", "push Fix 'The brief' provider=broken")

    assert "No licence" in desk.wait_recovery("never_started")["message"]
    assert (desk.shown(), desk.takes_input("shop")) == ("shop", True)
    assert desk.instance.json("frame", "start", "--frame", "shop/fix", "--provider", "fake")["pid"]
    until(lambda: "The brief" in "".join(desk.texts("shop/fix", "answer")), "the brief")
    assert desk.recoveries() == []


def test_a_session_other_than_the_one_chosen_gets_no_brief(desk):
    other = "import os, sys; a = sys.argv[1:]; a[a.index('--session-id') + 1] = 'f' * 8"
    fake = desk.instance.json("profile", "list")
    command = next(each["command"] for each in fake if each["name"] == "fake")
    swap = [command[0], "-c", f"{other}; os.execv(a[0], a)", *command]
    desk.instance.configure(profiles={"swapped": {"kind": "claude", "command": swap}})

    desk.do(TaskPush("Fix", "The brief", frame="shop", provider="swapped"))
    desk.wait_recovery("wrong_session")
    desk.instance.wait_screen("shop/fix", "not_main_conversation")
    assert desk.frame("shop/fix")["queued"] == 1


def test_what_cannot_be_shown_is_one_recovery_until_it_can(desk):
    instance = desk.instance
    swapping_fails = "set-option", "-s", "command-alias[99]", "swap-pane=has-session"
    swapping_works = "set-option", "-su", "command-alias[99]"
    instance.tmux(*swapping_fails)
    desk.say("shop", "push Fix")

    desk.wait_recovery("never_started")
    assert (desk.shown(), desk.takes_input("shop"), desk.agents()) == ("shop", True, 1)
    instance.tmux(*swapping_works)
    instance.run("frame", "start", "--frame", "shop/fix")
    desk.wait("shop/fix", status="ready", queued=0)
    assert (desk.shown(), desk.control_turns("shop/fix"), desk.recoveries()) == ("shop/fix", 1, [])

    instance.tmux(*swapping_fails)
    instance.error("view", "focus", "--frame", "shop", status=1)
    desk.wait_recovery("cannot_show")
    instance.tmux(*swapping_works)
    desk.check()
    assert (desk.shown(), desk.agents(), desk.recoveries()) == ("shop", 2, [])


def test_the_brief_is_withheld_from_a_child_that_has_lost_the_foreground(desk):
    slow = ["sh", "-c", 'until [ -e ~/go ]; do sleep 0.05; done; exec "$@"', "sh", *FAKE_AGENT]
    desk.instance.configure(profiles={"slow": {"kind": "claude", "command": slow}})
    desk.do(TaskPush("Fix", "The brief", frame="shop", provider="slow"))
    desk.show("shop", confirm=True)
    desk.hold("shop")

    (desk.instance.home / "go").touch()
    desk.wait_recovery("uncertain_turn")
    assert "checkout_busy" in desk.do(FrameWait("shop/fix")).answer
    assert (desk.frame("shop/fix")["queued"], desk.takes_input("shop")) == (1, True)

    desk.instance.release()
    desk.do(FrameWait("shop"))
    desk.do(TaskContinue("shop/fix"))
    assert "The brief" in desk.do(FrameWait("shop/fix")).answer
