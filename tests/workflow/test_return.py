"""Coming back: back, complete and close."""

import psutil

from switchboard.api.requests.frames import FrameResult, FrameStart, FrameStop, FrameWait
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import (
    TaskBack,
    TaskCancel,
    TaskClose,
    TaskComplete,
    TaskContinue,
)
from switchboard.api.requests.views import ViewFocus
from tests.rigs.waiting import until


def gone(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_back_shows_the_parent_and_leaves_the_child_running_with_no_turn(desk):
    desk.turn("shop", "hello")
    child = desk.child("Fix")
    desk.turn("shop/fix", "back")
    desk.wait("shop", foreground=True)
    assert desk.shown() == "shop"

    desk.show("shop/fix")
    session = desk.do(FrameStop("shop")).session
    desk.hold("shop/fix")
    desk.refused(TaskBack("shop/fix"), "mid_turn", 3)
    desk.do(TaskBack("shop/fix", confirm=True))

    assert (desk.wait("shop", status="ready")["session"], desk.shown()) == (session, "shop")
    left = desk.frame("shop/fix")
    assert (left["state"], left["pid"], left["summary"]) == ("open", child["pid"], None)
    assert desk.control_turns("shop") == 0


def test_complete_returns_once_and_keeps_the_childs_last_answer(desk):
    parent, child = desk.frame("shop"), desk.child("Fix")
    desk.hold("shop/fix", before="complete Mended Deploy", after="say The long answer")
    assert (desk.frame("shop/fix")["state"], desk.shown()) == ("closing", "shop/fix")
    desk.refused(TaskComplete("Other", frame="shop/fix"), "already_completed", 3)

    desk.instance.release()
    assert desk.wait("shop/fix", state="closed")["outcome"] == "completed"
    assert "Mended" in desk.do(FrameWait("shop")).answer
    until(lambda: gone(child["pid"]), "the child to be stopped")
    back = desk.frame("shop")
    assert (desk.shown(), back["pid"], back["foreground"]) == ("shop", parent["pid"], True)
    assert back["result"] == {"frame": child["id"], "title": "Fix", "unread": True}
    again = desk.tool("shop", "claim")
    assert (again["text"], again["note"], again["repeated"]) == ("Mended", "Deploy", True)
    assert desk.control_turns("shop") == 1

    desk.instance.run("backend", "stop", "--all")
    result = desk.do(FrameResult("shop/fix"))
    assert (result.answer, result.summary) == ("The long answer", "Mended")
    assert "The long answer" in result.screen
    assert not desk.frame("shop")["result"]["unread"]


def test_a_prepared_return_can_be_cancelled_and_made_again(desk):
    desk.child("Fix")
    desk.hold("shop/fix", before="complete First")
    desk.do(TaskCancel("shop/fix"))
    desk.instance.release()
    assert desk.wait("shop/fix", status="ready")["state"] == "open"

    desk.do(TaskComplete("Second", frame="shop/fix"))
    assert "Second" in desk.do(FrameWait("shop")).answer


def test_a_busy_parent_gets_its_handoffs_when_idle_and_in_order(desk):
    for title in ("One", "Two"):
        desk.child(title, worktree=True)
        desk.show("shop")
    desk.hold("shop")
    for name in ("two", "one"):
        desk.do(TaskComplete(f"[[say after {name}]]", frame=f"shop/{name}"))
    assert (desk.frame("shop")["queued"], desk.control_turns("shop")) == (2, 0)

    desk.instance.release()
    desk.do(FrameWait("shop"))
    assert desk.texts("shop", "answer")[-2:] == ["after two", "after one"]
    assert desk.control_turns("shop") == 2


def test_a_stopped_parent_is_resumed_with_the_sentence(desk):
    desk.turn("shop", "hello")
    desk.child("Fix")
    session = desk.do(FrameStop("shop")).session
    desk.say("shop/fix", "complete Mended")

    desk.wait("shop/fix", state="closed")
    assert "Mended" in desk.do(FrameWait("shop")).answer
    assert (desk.frame("shop")["session"], desk.control_turns("shop")) == (session, 1)


def test_a_parent_that_cannot_be_resumed_leaves_the_child_usable_and_the_handoff_kept(desk):
    desk.turn("shop", "hello")
    child = desk.child("Fix")
    session = desk.do(FrameStop("shop")).session
    transcript = next(desk.instance.home.glob(f".claude/projects/*/{session}.jsonl"))
    aside = transcript.rename(transcript.with_suffix(".aside"))
    desk.say("shop/fix", "complete Mended")

    desk.wait_recovery("never_started")
    kept = desk.frame("shop/fix")
    assert (kept["state"], kept["pid"], kept["summary"]) == ("closing", child["pid"], "Mended")
    assert desk.turn("shop/fix", "say still here") == "still here"

    aside.rename(transcript)
    desk.do(FrameStart("shop"))
    desk.wait("shop/fix", state="closed")


def test_a_parent_that_fails_after_its_claim_can_take_the_same_handoff_again(desk):
    desk.child("Fix")
    desk.do(TaskComplete("[[run 'test -e ~/mended || kill -9 $PPID']] Mended", frame="shop/fix"))

    recovery = desk.wait_recovery("synthesis_failed")
    assert desk.frame("shop/fix")["state"] == "closed"
    (desk.instance.home / "mended").touch()
    desk.instance.run("recovery", "run", "--recovery", recovery["id"])
    assert desk.do(FrameWait("shop")).outcome == "completed"
    assert (desk.control_turns("shop"), desk.recoveries()) == (2, [])


def test_under_handoff_the_parent_claims_in_its_next_ordinary_turn(desk):
    desk.instance.configure(projects={"shop": {"complete_return": "handoff"}})
    desk.child("Fix")
    desk.say("shop/fix", "complete Mended")

    assert "A handoff waits" in desk.wait("shop", queued=1)["notice"]
    assert (desk.shown(), desk.frame("shop/fix")["state"]) == ("shop", "closing")
    assert "Mended" in desk.turn("shop", "go on")
    assert (desk.frame("shop/fix")["state"], desk.control_turns("shop")) == ("closed", 0)
    assert desk.turn("shop", "and then") == "Heard: and then"


def test_under_review_the_view_stays_on_the_child_until_the_user_goes_on(desk):
    desk.instance.configure(defaults={"complete_return": "review"})
    desk.child("Fix")
    desk.say("shop/fix", "complete Mended")

    desk.wait("shop/fix", status="needs-input")
    assert (desk.shown(), desk.frame("shop")["queued"]) == ("shop/fix", 0)
    desk.do(TaskContinue("shop/fix"))
    desk.wait("shop/fix", state="closed")
    assert (desk.shown(), desk.control_turns("shop")) == ("shop", 1)


def test_text_in_the_childs_box_holds_the_return_as_for_review(desk):
    desk.child("Fix")
    desk.hold("shop/fix", before="complete Mended")
    desk.instance.type("shop/fix", "one more thing", enter=False)
    desk.instance.release()

    assert "Finished" in desk.wait("shop/fix", status="needs-input")["notice"]
    assert desk.shown() == "shop/fix"
    assert "one more thing" in desk.instance.screen("shop/fix")


def test_a_move_waits_for_a_pause_in_the_typing(desk):
    terminal = desk.instance.terminal("shop")
    terminal.wait_for("Scripted agent")
    desk.hold("shop", before="push Fix")

    def typing_is_noticed():
        terminal.type("x")
        desk.instance.release()
        return "you are typing" in desk.frame("shop")["notice"]

    terminal.type("xyz")
    terminal.wait_for("xyz")
    until(typing_is_noticed, "the push to wait")
    desk.wait("shop/fix", status="ready", queued=0)


def test_work_that_finishes_out_of_sight_raises_attention_and_takes_no_view(desk):
    desk.child("Fix")
    desk.do(ProjectAdd(str(desk.instance.project("blog"))))
    desk.hold("shop/fix", before="complete Mended")
    desk.show("blog")
    desk.instance.release()

    desk.wait("shop/fix", state="closed")
    desk.wait("shop", status="ready", attention=True, unread=True)
    assert desk.shown() == "blog"


def test_close_dismisses_a_child_with_no_handoff_and_it_can_only_be_read(desk):
    child = desk.child("Fix")
    desk.hold("shop/fix")
    desk.refused(TaskClose("shop/fix"), "mid_turn", 3)
    desk.refused(TaskClose("shop"), "no_parent", 2)

    closed = desk.do(TaskClose("shop/fix", confirm=True))
    assert (closed.state, closed.outcome, closed.summary) == ("closed", "dismissed", None)
    assert gone(child["pid"])
    assert (desk.shown(), desk.frame("shop")["foreground"]) == ("shop", True)
    assert desk.control_turns("shop") == 0
    assert "holding" in desk.do(FrameResult("shop/fix")).screen
    desk.refused(FrameStart("shop/fix"), "frame_closed", 3)
    desk.refused(ViewFocus(view="shop", frame="shop/fix"), "frame_closed", 3)


def stubborn_task(desk) -> dict:
    stubborn = ["sh", "-c", "trap '' HUP TERM; echo up; while :; do sleep 0.1; done"]
    desk.instance.configure(profiles={"stubborn": {"kind": "shell", "command": stubborn}})
    child = desk.instance.json("frame", "new", "--project", "shop", "--provider", "stubborn")
    desk.instance.wait_screen(child["id"], "up")
    return child


def test_close_ends_an_agent_that_ignores_the_hang_up(desk):
    child = stubborn_task(desk)
    assert desk.do(TaskClose(child["id"], confirm=True)).warning is None
    assert gone(child["pid"])


def test_an_agent_that_outlives_its_close_is_a_recovery_and_keeps_its_worktree(instance, desk):
    instance.inject("import os; os.killpg = lambda *_: None")  # as if a hung disk held it
    instance.run("backend", "stop")
    child = stubborn_task(desk)

    closed = desk.do(TaskClose(child["id"], confirm=True))
    assert (closed.outcome, desk.shown()) == ("dismissed", "shop")
    assert str(child["pid"]) in closed.warning
    desk.wait_recovery("stray_process")
    assert instance.json("checkout", "prune")["kept"][0]["reasons"] == ["its agent has not ended"]

    psutil.Process(child["pid"]).kill()
    instance.wait_status(lambda status: not status["recoveries"])
    assert instance.json("checkout", "prune")["removed"][0]["path"] == child["checkout"]


def test_open_children_are_named_and_closed_deepest_first(desk):
    desk.child("One")
    desk.child("Two", "shop/one")
    for request in (TaskComplete("Done", frame="shop/one"), TaskClose("shop/one")):
        assert "shop/two" in desk.refused(request, "open_children", 3).message

    one = desk.do(TaskClose("shop/one", recursive=True))
    assert desk.frame("shop/two")["closed_at"] < one.closed_at
    assert desk.shown() == "shop"


def test_switching_between_siblings_makes_no_lineage(desk):
    workspace = desk.frame("shop")
    for title in ("One", "Two"):
        desk.show("shop")
        desk.child(title)
    desk.show("shop/one")
    desk.say("shop/one", "complete Mended")

    desk.wait("shop/one", state="closed")
    assert (desk.shown(), desk.frame("shop/two")["parent"]) == ("shop", workspace["id"])
    assert desk.frame("shop/two")["queued"] == 0
