"""The loop under what people really do. An agent is slow to start, so a test does several."""

from switchboard.api.requests.frames import FrameStop, FrameWait
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import PromptSend
from tests.rigs.script import SENTENCE
from tests.rigs.waiting import until


def go_down(person, title: str, before: str = "") -> None:
    push = f"{before}push {title} '[[say in {title}]]'"
    person.ask(f"shop/{title}", push, f"in {title}")


def come_up(person, title: str) -> None:
    person.ask("shop", f"complete '[[say {title} is done]]'", f"{title} is done")
    person.wait(f"shop/{title}", state="closed", outcome="completed")


def test_after_clear_with_a_draft_and_with_the_parent_stopped(person):
    terminal = person.terminal
    person.ask("shop", "say old topic", "old topic")
    first = person.frame("shop")["session"]
    terminal.submit("/clear")
    terminal.wait(lambda: not person.agent_says("old topic"), "a new conversation")

    terminal.submit("hold then push one '[[say in one]]'")
    person.wait("shop", status="working")
    terminal.type("half a thought")
    terminal.wait_for("half a thought")
    person.instance.release()
    person.arrive("shop/one", "in one")
    come_up(person, "one")

    second = person.frame("shop")["session"]
    assert second != first
    assert len(person.claims("shop")) == 1
    assert not any("half a thought" in text for text in person.received("shop"))
    person.ask("shop", " finished", "Heard: half a thought finished")

    go_down(person, "two")
    person.do(FrameStop("shop"))
    come_up(person, "two")
    assert person.frame("shop")["session"] == second
    assert person.received("shop").count(SENTENCE) == len(person.claims("shop")) == 2


def test_with_escape_looking_elsewhere_and_a_dev_server(person):
    terminal, instance = person.terminal, person.instance
    person.do(ProjectAdd(str(instance.project("blog", trusted=False))))

    terminal.submit("push one '[[say in one]]' then hold never")
    person.agents.wait_result("task_push")
    terminal.press("Escape")
    assert "cut short" in person.wait("shop", status="needs-input")["notice"]
    assert person.shown() == "shop"
    terminal.press("M-g")
    person.arrive("shop/one", "in one")

    terminal.submit("hold then complete '[[say one is done]]'")
    person.wait("shop/one", status="working")
    terminal.press("M-j")
    terminal.wait_for("Press n to start")
    instance.release()
    person.wait("shop/one", state="closed")
    person.wait("shop", status="ready", attention=True)
    assert person.shown() == "blog"
    terminal.press("M-a")
    person.arrive("shop", "one is done")

    terminal.submit("background 'sleep 4321' then push two '[[say in two]]'")
    assert "sleep 4321" in person.wait("shop", status="needs-input")["notice"]
    terminal.wait_for("Alt+g")
    terminal.press("M-g")
    person.arrive("shop/two", "in two")
    come_up(person, "two")
    go_down(person, "three")
    assert person.received("shop").count(SENTENCE) == len(person.claims("shop")) == 2


def test_under_the_review_and_handoff_policies(person):
    terminal, instance = person.terminal, person.instance
    instance.configure(defaults={"complete_return": "review"})
    go_down(person, "one")
    terminal.submit("complete '[[say one is done]]'")
    person.wait("shop/one", status="needs-input", state="closing")
    assert (person.shown(), person.claims("shop")) == ("shop/one", [])
    terminal.press("M-g")
    person.arrive("shop", "one is done")

    instance.configure(defaults={"complete_return": "handoff"})
    go_down(person, "two")
    terminal.submit("complete '[[say two is done]]'")
    terminal.wait_for("A handoff waits")
    assert (person.shown(), len(person.claims("shop"))) == ("shop", 1)
    person.ask("shop", "what now", "two is done")
    assert person.received("shop").count(SENTENCE) == 1
    person.wait("shop/two", state="closed")


def test_twenty_control_turns_in_a_row_each_start_one_turn(person):
    for number in range(20):
        person.do(PromptSend(f"[[say number {number}]]", "shop"))
    until(lambda: len(person.claims("shop")) == 20, "twenty claims", timeout=120)

    assert person.do(FrameWait("shop")).answer == "number 19"
    assert all(f"number {n}]" in claim for n, claim in enumerate(person.claims("shop")))
    assert (person.received("shop"), person.recoveries()) == ([SENTENCE] * 20, [])
