"""Showing a frame, and who may write to a checkout."""

from switchboard.api.requests.frames import FrameWait
from switchboard.api.requests.tasks import TaskContinue, TaskPush
from switchboard.api.requests.views import ViewFocus
from tests.rigs.waiting import until

SERVER = "background 'until [ -e ~/stop ]; do sleep 0.05; done; : dev-server'"


def test_focus_moves_the_view_and_the_foreground_and_nothing_else(desk):
    child = desk.child("Fix")
    desk.show("shop")

    left = desk.frame("shop/fix")
    assert (desk.shown(), desk.frame("shop")["foreground"]) == ("shop", True)
    assert (left["pid"], left["state"], left["summary"]) == (child["pid"], "open", None)
    assert (desk.takes_input("shop"), desk.takes_input("shop/fix")) == (True, False)
    assert desk.control_turns("shop") == 0


def test_a_command_is_blocked_while_another_frame_may_write_unless_it_confirms(desk):
    desk.child("Fix")
    desk.hold("shop/fix")

    error = desk.refused(ViewFocus(view="shop", frame="shop"), "checkout_busy", 3)
    assert "shop/fix" in error.message
    assert desk.shown() == "shop/fix"

    desk.show("shop", confirm=True)
    assert (desk.frame("shop")["foreground"], desk.takes_input("shop")) == (True, True)


def test_a_key_shows_the_frame_fenced_until_the_holder_is_idle_or_the_user_takes_over(desk):
    desk.child("Fix")
    terminal = desk.instance.terminal("shop")
    terminal.wait_for("Begun")
    desk.hold("shop/fix")

    terminal.press("M-k")
    terminal.wait_for("Fix is still working here, and cannot be stopped from writing")
    assert (desk.shown(), desk.takes_input("shop")) == ("shop", False)
    desk.instance.release()
    desk.wait("shop", foreground=True, fenced=False)
    assert desk.takes_input("shop")

    desk.say("shop", "hold again")
    terminal.press("M-j")
    terminal.wait_for("Alt+g takes over anyway")
    terminal.press("M-g")
    desk.wait("shop/fix", foreground=True, fenced=False)
    assert desk.takes_input("shop/fix")


def test_frames_in_other_checkouts_and_read_only_ones_raise_no_question(desk):
    desk.child("Apart", worktree=True)
    desk.show("shop")
    desk.child("Reader", background=True)
    desk.hold("shop")

    for name in ("shop/apart", "shop/reader"):
        desk.show(name)
        assert (desk.shown(), desk.takes_input(name)) == (name, True)
    assert desk.frame("shop")["foreground"]


def test_a_move_waits_for_a_background_command_and_runs_when_that_ends(desk):
    desk.say("shop", f"{SERVER} then push Fix")

    assert "dev-server" in desk.wait("shop", status="needs-input")["notice"]
    assert (desk.shown(), desk.frame("shop/fix")["pid"]) == ("shop", None)
    (desk.instance.home / "stop").touch()
    desk.wait("shop/fix", status="ready", queued=0)
    assert desk.shown() == "shop/fix"


def test_a_background_command_is_asked_about_once(desk):
    desk.say("shop", f"{SERVER} then push Fix '[[complete Fixed]]'")
    desk.wait("shop", status="needs-input")
    desk.refused(TaskContinue("shop"), "checkout_busy", 3)

    desk.do(TaskContinue("shop", confirm=True))
    desk.wait("shop/fix", state="closed")
    desk.do(FrameWait("shop"))
    desk.do(TaskPush("Again", "[[say Begun]]", frame="shop"))
    until(lambda: desk.texts("shop/again", "answer"), "the second child to run unasked")
