"""The tmux server, a sidebar or an agent dies, or the machine restarts."""

import signal
from contextlib import suppress

import psutil
import pytest

from switchboard.api.requests.frames import FrameNew, FrameResult, FrameStop, FrameWait
from switchboard.api.requests.tasks import PromptSend, TaskComplete
from switchboard.api.requests.views import ViewEnter, ViewMode
from switchboard.model.views import Mode
from tests.rigs.instance import FAKE_AGENT
from tests.rigs.waiting import until


def reboot(instance) -> None:
    everything = instance.processes()
    for ending in (signal.SIGSTOP, signal.SIGKILL):  # so that none sees another go
        for process in everything:
            with suppress(psutil.Error):
                process.send_signal(ending)
    until(lambda: not instance.processes(), "everything to end")
    instance.run("status")


def kill_tmux(instance) -> None:
    psutil.Process(int(instance.tmux("display-message", "-p", "#{pid}"))).kill()


@pytest.mark.parametrize("disaster", [reboot, kill_tmux])
def test_one_action_brings_back_each_agent_that_ran_on_its_own_session(instance, desk, disaster):
    desk.open()
    desk.child("Done")
    desk.say("shop/done", "complete Mended then say Last words")
    desk.wait("shop/done", state="closed")
    desk.do(FrameWait("shop"))
    for title in ("One", "Two", "Stopped"):
        desk.turn(desk.do(FrameNew("shop", title, here=True)).id, f"I am {title}")
    desk.do(FrameStop("shop/stopped"))
    desk.show("shop/one")
    running = "shop", "shop/one", "shop/two"
    sessions = [desk.frame(name)["session"] for name in running]

    disaster(instance)
    instance.wait_status(lambda status: all(f["status"] == "stopped" for f in status["frames"]))
    assert [each.cause for each in desk.recoveries()] == ["server_lost"]
    assert desk.do(FrameResult("shop/done")).answer == "Last words"
    desk.do(PromptSend("[[say Queued meanwhile]]", "shop/two"))

    instance.run("frame", "resume", "--all")
    assert desk.do(FrameWait("shop/two")).answer == "Queued meanwhile"
    assert [desk.wait(name, status="ready")["session"] for name in running] == sessions
    instance.wait_screen("shop/one", "Heard: I am One")
    assert (desk.shown(), desk.frame("shop/stopped")["pid"]) == ("shop/one", None)
    assert (desk.agents(), desk.recoveries()) == (3, [])


@pytest.fixture
def lingering(instance):
    """The agent's process ignores the hang-up, and stays until it is killed."""
    stubborn = ["sh", "-c", 'trap "" HUP; "$@"; exec sleep 600', "sh", *FAKE_AGENT]
    instance.configure(profiles={"fake": {"command": stubborn}})


@pytest.mark.usefixtures("lingering")
def test_an_agent_that_outlives_the_server_lends_its_pane_id_to_no_other_and_is_resumed(
    instance, desk
):
    desk.open()
    desk.turn("shop", "hello")
    before = desk.frame("shop")
    kill_tmux(instance)
    until(lambda: not instance.running("attach-session"), "the backend's client to go")

    desk.do(ViewEnter(project="shop"))
    desk.open("blog")
    desk.check()
    instance.run("frame", "resume", "--all")
    assert desk.wait("shop", status="ready", session=before["session"])["pid"] != before["pid"]
    assert desk.recoveries() == []


@pytest.mark.usefixtures("lingering")
def test_an_agent_that_outlives_its_pane_is_ended_and_the_view_stays_usable(instance, desk):
    agent = desk.open()["pid"]
    instance.tmux("kill-pane", "-t", instance.pane("shop"))

    assert "its pane was closed" in desk.wait("shop", status="stopped")["line"]
    assert agent not in [each.pid for each in instance.processes()]
    assert desk.recoveries() == []


@pytest.mark.parametrize("provider", ["claude", "codex"])
def test_a_real_agent_is_resumed_after_a_reboot_and_finishes_its_task(
    instance, agents, desk, provider
):
    agents.use(provider)
    desk.open()
    desk.do(PromptSend("[[push Fix '[[say Begun]]']]", "shop"))
    desk.wait("shop/fix", status="ready", queued=0, line="Begun")
    sessions = [desk.frame(name)["session"] for name in ("shop", "shop/fix")]
    # A provider saves an answer a moment after the hook that announces it.
    until(lambda: "Begun" in desk.texts("shop/fix", "answer"), "the answer to be saved")

    reboot(instance)
    instance.run("recovery", "run", "--recovery", desk.wait_recovery("server_lost")["id"])
    assert [desk.wait(n, status="ready")["session"] for n in ("shop", "shop/fix")] == sessions
    instance.wait_screen("shop/fix", "Begun")

    desk.do(TaskComplete("Mended", frame="shop/fix"))
    agents.wait_result("transition_claim", "Mended", sessions[0])


def test_a_sidebar_that_dies_comes_back_in_navigator_mode_only(instance, desk):
    def sidebars():
        return set(instance.running("swbctl.navigator"))

    agent = desk.open()["pid"]
    (first,) = until(sidebars, "a sidebar")
    first.kill()
    until(lambda: sidebars() - {first}, "another sidebar")
    assert desk.frame("shop")["pid"] == agent

    desk.do(ViewMode(Mode.DIRECT, "shop"))
    until(lambda: not sidebars(), "no sidebar")
    desk.check()


def test_an_agent_that_crashes_is_stopped_with_its_screen_kept_and_is_not_run_again(desk):
    desk.open()
    desk.instance.type("shop", r"note 'About to \fall é' then hold then die")
    desk.instance.wait_screen("shop", "● About to")
    desk.instance.release()

    stopped = desk.wait("shop", status="stopped", pid=None)
    assert "ended" in stopped["line"]
    assert r"● About to \fall é" in desk.do(FrameResult("shop")).screen
    assert (desk.do(FrameWait("shop")).outcome, desk.agents()) == ("failed", 0)


def test_a_view_whose_session_is_killed_is_built_again(instance, desk):
    desk.open()
    desk.child("Fix")
    instance.tmux("kill-session", "-t", f"={desk.view().id}")

    desk.wait("shop/fix", status="stopped")
    desk.show("shop")
    assert (desk.shown(), desk.takes_input("shop")) == ("shop", True)
