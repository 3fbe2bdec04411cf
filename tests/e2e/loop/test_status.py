"""Status where no hook tells: dialogs at the start, menus, and work left running.

Esc, a denied permission, an API error and a crash are in the providers' conformance suite.
"""

import pytest

from switchboard.api.requests.frames import FrameStart, FrameStop, FrameWait
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import PromptSend
from tests.rigs.desk import Desk
from tests.rigs.script import SENTENCE
from tests.rigs.waiting import until

both = pytest.mark.parametrize("provider", ["claude", "codex"])


@both
def test_a_question_of_trust_needs_input_and_nothing_is_typed_into_it(instance, agents, provider):
    agents.use(provider)
    desk = Desk(instance)
    desk.do(ProjectAdd(str(instance.project(trusted=False))))
    desk.do(FrameStart("shop"))
    assert "?" in desk.wait("shop", status="needs-input")["line"]

    assert "question" in desk.do(PromptSend("[[say Trusted]]", "shop")).reason
    assert desk.do(FrameWait("shop")).status == "needs-input"
    assert SENTENCE not in instance.screen("shop")

    terminal = instance.terminal("shop")
    terminal.wait_for("rust")
    if provider == "claude":  # its default is to exit
        terminal.answer("❯ No", "Down")
    terminal.answer("Yes, I trust" if provider == "claude" else "Trust this folder")
    desk.wait("shop", status="ready", line="Trusted")
    assert desk.recoveries() == []


@both
def test_a_reopened_agent_that_must_log_in_needs_input(instance, agents, provider):
    agents.use(provider)
    desk = Desk(instance)
    desk.open()
    desk.do(PromptSend("[[say Hello]]", "shop"))
    desk.wait("shop", status="ready", line="Hello")
    desk.do(FrameStop("shop"))

    if provider == "claude":  # it asks whether to use a key that it has not seen
        instance.env["ANTHROPIC_API_KEY"] = "another-dummy"
    else:
        with open(instance.home / ".codex/config.toml") as file:
            config = file.read().replace(
                'env_key = "SCRIPTED_API_KEY"', "requires_openai_auth = true"
            )
        (instance.home / ".codex/config.toml").write_text(config)
    desk.do(PromptSend("[[say Later]]", "shop"))
    desk.do(FrameStart("shop"))

    assert desk.wait("shop", status="needs-input")["queued"] == 1
    assert SENTENCE not in instance.screen("shop")


def test_codex_needs_input_while_its_conversation_is_open_elsewhere(sit_down):
    person = sit_down("codex")
    person.ask("shop", "say Hello", "Hello")
    frame = person.do(FrameStop("shop"))
    outside = person.instance.terminal("resume", frame.session, program="codex", cwd=frame.checkout)
    outside.wait_for("Hello")
    outside.wait_for("Ask Codex")

    person.do(FrameStart("shop"))
    assert "question" in person.do(PromptSend("[[say Later]]", "shop")).reason
    assert "another program" in person.wait("shop", status="needs-input")["line"]

    outside.submit("/exit")
    outside.wait_exit()
    person.terminal.answer("to retry", "r")
    person.arrive("shop", "Later")
    assert person.recoveries() == []


def test_a_menu_and_a_shell_mode_get_no_text_and_background_work_is_seen_to_end(person):
    instance, terminal = person.instance, person.terminal
    person.ask("shop", "say Hello", "Hello")

    terminal.type("!")
    terminal.type("touch spoilt")
    terminal.wait_for("touch spoilt")
    person.do(PromptSend("[[say Woken]]", "shop"))
    person.wait("shop", status="ready", line="Woken")
    assert terminal.find("touch spoilt")
    assert not (instance.root / "projects/shop/spoilt").exists()
    terminal.press("C-u", "BSpace")
    terminal.wait_gone("touch spoilt")

    waiting = "until [ -e ~/stop ]; do sleep 0.1; done"
    terminal.submit(f"background '{waiting}' then push Fix '[[say Begun]]'")
    assert "until" in person.wait("shop", status="needs-input")["notice"]
    (instance.home / "stop").touch()
    person.arrive("shop/fix", "Begun")

    terminal.submit("/model")
    terminal.wait_for("Select")
    person.do(PromptSend("[[say After the menu]]", "shop/fix"))
    assert terminal.find("Select")
    terminal.answer("Select", "Escape")
    person.arrive("shop/fix", "After the menu")
    assert person.recoveries() == []


def test_a_teammate_of_claude_code_is_not_followed_and_adds_no_pane(instance, sit_down):
    instance.env["CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"] = "1"
    instance.configure(profiles={"claude": {"command": ["claude", "--teammate-mode", "tmux"]}})
    person = sit_down("claude")
    session = person.frame("shop")["session"]

    person.terminal.submit("call delegate name=mate prompt=Help")
    until(lambda: any("idle_notification" in each for each in person.received("shop")), "its end")
    frame = person.frame("shop")
    assert (frame["session"], frame["earlier_sessions"]) == (session, [])
    assert frame["status"] in ("working", "ready")
    assert len(instance.tmux("list-panes", "-a").splitlines()) == 3


def test_a_side_chat_of_codex_is_not_followed(sit_down):
    person = sit_down("codex")
    person.ask("shop", "say Hello", "Hello")
    session = person.frame("shop")["session"]

    person.terminal.submit("/side")
    person.terminal.wait_for("Side")
    person.terminal.submit("a passing question")
    person.terminal.wait_for("Done.")

    person.wait("shop", status="ready")
    frame = person.frame("shop")
    assert (frame["session"], frame["earlier_sessions"], frame["line"]) == (session, [], "Hello")
