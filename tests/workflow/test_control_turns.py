"""The one sentence that Switchboard submits, and when it does not."""

import psutil
import pytest

from switchboard.api.requests.frames import FrameStart, FrameStop, FrameWait
from switchboard.api.requests.tasks import PromptSend, TaskComplete
from switchboard.model.payloads import SENTENCE
from tests.rigs.instance import FAKE_AGENT
from tests.rigs.waiting import until


def test_only_the_sentence_is_typed_and_the_pane_is_left_as_it_was_found(desk):
    desk.do(PromptSend("[[say Answered]] secret words", "shop"))

    assert desk.do(FrameWait("shop")).answer == "Answered"
    screen = desk.instance.screen("shop")
    assert f"❯ {SENTENCE}" in screen
    assert "secret words" not in screen
    assert (desk.takes_input("shop"), desk.instance.tmux("list-buffers")) == (True, "")


@pytest.mark.parametrize("draft", ["half a thought", "!rm -r build", " "])
def test_a_draft_is_neither_submitted_nor_changed(desk, draft):
    desk.instance.type("shop", draft, enter=False)
    desk.child("Fix")
    desk.do(TaskComplete("[[say Thanks]]", frame="shop/fix"))

    assert desk.do(FrameWait("shop")).answer == "Thanks"
    assert desk.control_turns("shop") == 1
    assert f"❯ {SENTENCE}" not in desk.instance.screen("shop")
    desk.instance.type("shop", "END", enter=False)
    assert f"{draft.lstrip('!')}END" in desk.instance.screen("shop")


@pytest.mark.parametrize("opener", ["ask", "/model"])
def test_nothing_is_sent_while_a_question_or_a_menu_is_open(desk, opener):
    instance = desk.instance
    instance.type("shop", opener)
    desk.wait("shop", status="needs-input")

    assert "question" in desk.do(PromptSend("[[say Later]]", "shop")).reason
    assert desk.control_turns("shop") == 0
    instance.tmux("send-keys", "-t", instance.pane("shop"), "Enter")
    until(lambda: "Later" in desk.texts("shop", "answer"), "the prompt")


def test_a_control_turn_that_is_not_taken_is_uncertain_once_and_a_late_claim_settles_it(desk):
    # Under a shell, since tmux resumes a pane's own process as soon as it is suspended.
    wrapped = ["sh", "-c", '"$@"; exit', "sh", *FAKE_AGENT]
    desk.instance.configure(profiles={"fake": {"command": wrapped}})
    desk.do(FrameStop("shop"))
    wrapper = psutil.Process(desk.do(FrameStart("shop")).pid)
    desk.turn("shop", "hello")
    (agent,) = wrapper.children()
    agent.suspend()
    desk.do(PromptSend("[[say At last]]", "shop"))
    assert not desk.takes_input("shop")

    desk.wait_recovery("uncertain_turn")
    assert (desk.takes_input("shop"), desk.frame("shop")["queued"]) == (True, 1)

    agent.resume()
    until(lambda: "At last" in desk.texts("shop", "answer"), "the late claim")
    assert (desk.control_turns("shop"), desk.recoveries()) == (1, [])


def test_a_control_turn_carries_one_payload_and_moves_no_view(desk):
    desk.child("Apart", worktree=True)
    revision = desk.view().revision
    desk.do(PromptSend("first", "shop"))
    desk.do(PromptSend("second", "shop"))

    desk.do(FrameWait("shop"))
    first, second = desk.texts("shop", "answer")
    assert ("first" in first, "second" in first, "second" in second) == (True, False, True)
    assert (desk.view().revision, desk.control_turns("shop")) == (revision, 2)


def test_claiming_twice_in_one_turn_gives_the_same_payload(desk):
    desk.instance.configure(defaults={"complete_return": "handoff"})
    for title in ("One", "Two"):
        desk.child(title)
        desk.show("shop")
    for name in ("one", "two"):
        desk.do(TaskComplete(f"From {name}", frame=f"shop/{name}"))

    again = desk.tool("shop", "claim")  # after the claim that the prompt hook asks for
    assert (again["text"], again["repeated"]) == ("From one", True)
    assert desk.frame("shop")["queued"] == 1


def test_a_frame_that_may_write_waits_visibly_for_the_foreground(desk):
    desk.child("Fix")
    desk.hold("shop/fix")

    assert "shop/fix is still working" in desk.do(PromptSend("[[say Now]]", "shop")).reason
    assert desk.control_turns("shop") == 0
    desk.instance.release()
    assert desk.do(FrameWait("shop")).answer == "Now"
