"""Queueing prompts, and never losing one that was half written."""

from tests.rigs.waiting import until


def composing(user):
    user.press("p")
    user.terminal.wait_for("Queue a prompt  shop")
    return user


def draft(instance):
    return instance.json("draft", "show", "--frame", "shop")


def test_a_prompt_waits_visibly_can_be_taken_back_and_then_arrives(instance, attach):
    instance.start()
    user = attach()
    terminal = user.terminal
    terminal.wait_for("Scripted agent")
    terminal.submit("hold")
    user.sees("◐ shop")
    composing(user.enters_sidebar()).type("[[say First try]]\r")
    user.sees("A prompt waits")
    composing(user).terminal.wait_for("1. [[say First try]]")
    terminal.wait_for(instance.json("prompt", "list", "--frame", "shop")[0]["reason"][:40])
    user.press("C-x")
    terminal.wait_for("› [[say First try]]")
    user.type("\x15[[say Second try]]\r")
    terminal.wait_gone("Queue a prompt")
    instance.release()
    user.sees("Second try")
    assert "First try" not in instance.screen("shop")
    assert draft(instance)["text"] == ""


def test_keys_that_arrive_with_one_that_leaves_the_sidebar_are_no_commands(instance, attach):
    agent = instance.start()["pid"]
    instance.run("draft", "set", "--frame", "shop", "Kept. ")
    user = attach().enters_sidebar()
    user.type("pSize \x1b[200~Now\x1b[201~\r")
    user.sees("Claimed")
    log = instance.json("frame", "log", "--frame", "shop")
    assert (log[0]["text"], instance.frame("shop")["pid"]) == ("Kept. Size Now", agent)
    user.terminal.wait_gone("Queue a prompt")

    user.type("\rSy")  # these would stop the agent
    user.enters_sidebar()
    assert [each["pid"] for each in instance.json("frame", "list")] == [agent]


def test_unsent_text_is_kept_on_escape_and_restored_after_the_terminal_is_lost(instance, attach):
    instance.start()
    user = composing(attach().enters_sidebar())
    user.type("Half a thought")
    user.press("Escape")
    user.terminal.wait_gone("Queue a prompt")
    composing(user).terminal.wait_for("› Half a thought")
    user.type(", and 更多")
    user.terminal.wait_for("更多")
    user.terminal.close()
    until(lambda: draft(instance)["detached"], "a detached draft")
    user = attach()
    user.sees("shop")
    composing(user).terminal.wait_for("Ctrl+r restore")
    user.press("C-r")
    user.terminal.wait_for("› Half a thought, and 更多")
    assert draft(instance)["detached"] == 0

    user.press("Escape")
    user.terminal.wait_gone("Queue a prompt")
    user.press("t")
    user.terminal.wait_for("New task")
    user.type("Title\rHalf a brief")
    user.terminal.wait_for("Half a brief")
    user.terminal.close()
    (kept,) = until(lambda: instance.json("draft", "list", "--frame", "shop"), "the brief")
    assert kept["text"] == "Title\n\nHalf a brief"
    assert draft(instance)["text"] == "Half a thought, and 更多"
