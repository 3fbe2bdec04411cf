"""The backend is killed at each step of each operation. It comes back, and nothing is doubled."""

from uuid import uuid4

import pytest

from switchboard.api.requests.frames import (
    FrameMove,
    FrameNew,
    FrameResult,
    FrameStart,
    FrameStop,
    FrameWait,
)
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import (
    PromptSend,
    TaskBack,
    TaskCancel,
    TaskClose,
    TaskContinue,
    TaskPush,
)
from switchboard.api.requests.views import ViewClose, ViewEnter, ViewList, ViewMode
from switchboard.model.views import Mode
from switchboard.relay.folder import LaunchFolder
from tests.rigs.crashing import Crashes, eventually, surviving
from tests.rigs.waiting import until

pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def crashes(instance, desk) -> Crashes:
    made = Crashes(instance)
    desk.open()
    desk.do(ViewMode(Mode.DIRECT, "shop"))
    return made


def finish(desk, frame: str) -> None:
    """Wait for the turn that claims, and whatever follows from it."""
    eventually(lambda: desk.do(FrameWait(frame)), f"{frame} to finish")


def asked_again(desk, frame: str) -> int:
    """A call that was in flight fails, and this agent never repeats one. So the user asks."""
    desk.do(FrameWait(frame))
    if not (found := desk.recoveries()):
        return 0
    assert ([each.cause for each in found], desk.frame(frame)["queued"]) == (["uncertain_turn"], 1)
    assert "not connected" in desk.texts(frame, "answer")[-1]
    desk.do(TaskContinue(frame))
    desk.do(FrameWait(frame))
    return 1


def test_an_agents_push(desk, crashes):
    for number, armed in crashes.at_each_named_step():
        child = f"shop/t{number}"
        desk.hold("shop", before=f"push t{number} 'Brief {number}'", gate=number)
        with armed:
            desk.instance.release(number)
            finish(desk, child)
        turns = 1 + asked_again(desk, child)

        assert f"Brief {number}" in desk.do(FrameWait(child)).answer
        assert (desk.shown(), desk.takes_input(child)) == (child, True)
        assert (desk.control_turns(child), desk.agents(), desk.recoveries()) == (turns, 2, [])
        desk.check()
        desk.do(TaskClose(child))
    assert "moves._execute: commit" in crashes.killed_at
    assert "launching._record: commit" in crashes.killed_at


def test_an_agents_return(desk, crashes):
    turns = 0
    for number, armed in crashes.at_each_named_step():
        child = desk.child(f"t{number}")["name"]
        desk.hold(child, before=f"complete 'Handoff {number}'", after="say Last words", gate=number)
        with armed:
            desk.instance.release(number)
            finish(desk, child)
            finish(desk, "shop")
        turns += 1 + asked_again(desk, "shop")

        until(lambda: desk.agents() == 1, "the child's end")
        closed, result = desk.frame(child), desk.do(FrameResult(child))
        assert (closed["outcome"], result.answer) == ("completed", "Last words")
        assert "Last words" in result.screen
        assert (desk.shown(), desk.takes_input("shop")) == ("shop", True)
        assert (desk.control_turns("shop"), desk.recoveries()) == (turns, [])
        assert f"Handoff {number}" in desk.do(FrameWait("shop")).answer
        desk.check()
    assert {"deliver._record: commit", "claim.take: commit"} <= set(crashes.killed_at)


def test_a_persons_push_that_is_asked_for_again(desk, crashes):
    for number, armed in crashes.at_each_named_step():
        push = TaskPush(f"t{number}", "Brief", frame="shop", background=True)
        with armed:
            desk.do(push)
        child = desk.do(push)
        turns = 1 + asked_again(desk, child.id)

        assert "Brief" in desk.do(FrameWait(child.id)).answer
        assert (len(desk.names()), desk.control_turns(child.id)) == (number + 1, turns)
        assert desk.agents() == 2
        desk.check()
        desk.do(TaskClose(child.id))


def test_a_queued_prompt(desk, crashes):
    turns = 0
    for number, armed in crashes.at_each_named_step():
        send, request = PromptSend(f"[[say Answer {number}]]", "shop"), str(uuid4())
        with armed:
            desk.do(send, request_id=request)
            finish(desk, "shop")
        desk.do(send, request_id=request)
        turns += 1 + asked_again(desk, "shop")

        assert desk.texts("shop", "answer").count(f"Answer {number}") == 1
        assert (desk.frame("shop")["queued"], desk.control_turns("shop")) == (0, turns)
        assert (desk.takes_input("shop"), desk.recoveries()) == (True, [])
        desk.check()


def test_a_prompt_that_wakes_an_agent_behind_a_draft(desk, crashes):
    desk.instance.type("shop", "half a thought", enter=False)
    crashes.arm("=deliver._record: commit")
    with surviving():
        desk.do(PromptSend("[[say Woken]]", "shop"))
    eventually(lambda: "Woken" in desk.texts("shop", "answer"), "the answer")
    assert crashes.disarm()

    # As a backend would that had died just after sending it.
    (folder,) = (desk.instance.state / "launches").iterdir()
    (woken,) = folder.glob("woken-*")
    launch = LaunchFolder(str(folder.parent), folder.name)
    until(launch.has_waiter, "the next waiter")
    launch.wake(woken.name.removeprefix("woken-"))
    desk.do(PromptSend("[[say Again]]", "shop"))
    assert desk.do(FrameWait("shop")).answer == "Again"
    assert (desk.control_turns("shop"), desk.recoveries()) == (2, [])


def test_starting_and_stopping(desk, crashes):
    desk.turn("shop", "hello")
    session = desk.frame("shop")["session"]
    for _, armed in crashes.at_each_named_step():
        with armed:
            desk.do(FrameStop("shop"))
            desk.do(FrameStart("shop"))
        desk.check()

        assert desk.do(FrameStart("shop")).session == session
        desk.wait("shop", status="ready")
        assert (desk.agents(), desk.shown(), desk.takes_input("shop")) == (1, "shop", True)
        desk.check()


def test_a_new_frame_going_back_and_closing(desk, crashes):
    for _, armed in crashes.at_each_named_step():
        with armed:
            child = desk.do(FrameNew("shop", here=True))
            desk.do(TaskBack(child.id, confirm=True))
            desk.show(child.id)
            desk.do(TaskClose(child.id, confirm=True))
        desk.check()

        for child in desk.instance.json("frame", "list")[1:]:
            desk.do(TaskClose(child["id"], confirm=True))
        until(lambda: desk.agents() == 1, "only the workspace's agent to run")
        assert (desk.shown(), desk.takes_input("shop")) == ("shop", True)


def test_cancelling(desk, crashes):
    desk.hold("shop")
    for _, armed in crashes.at_each_named_step():
        desk.do(TaskPush("Fix", "Brief", frame="shop"))
        with armed:
            desk.do(TaskCancel("shop"))
        desk.check()
        assert (desk.names(), desk.frame("shop")["transition"]) == (["shop"], None)


def test_making_changing_and_closing_a_view(desk, crashes):
    pid = desk.frame("shop")["pid"]
    desk.do(ProjectAdd(str(desk.instance.project("blog"))))
    for _, armed in crashes.at_each_named_step():
        with armed:
            desk.do(ViewEnter(project="blog"))
            desk.do(FrameMove("blog", "shop"))
            desk.show("shop", "blog")
            desk.do(ViewMode(Mode.DIRECT, "blog"))
            desk.do(ViewClose("blog"))
        desk.check()

        if "blog" in [view.name for view in desk.do(ViewList())]:
            desk.do(ViewClose("blog"))
        desk.show("shop")
        assert (desk.shown(), desk.takes_input("shop")) == ("shop", True)
        assert desk.frame("shop")["pid"] == pid


def test_the_first_entry_which_starts_tmux(instance, desk):
    crashes, folder = Crashes(instance), str(instance.project())
    for _, armed in crashes.at_each_named_step():
        instance.run("status")
        with armed:
            desk.do(ViewEnter(project=folder))

        assert desk.do(ViewEnter(project=folder)).name == "shop"
        assert desk.names() == ["shop"]
        desk.check()
        instance.run("project", "remove", "--project", "shop")
        instance.run("backend", "stop", "--all")
