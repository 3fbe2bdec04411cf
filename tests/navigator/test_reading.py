"""Results, the history, the log, searching and the help."""

import re
from base64 import b64encode
from pathlib import Path

from swbctl.navigator import commands
from swbctl.navigator.kit.keys import written
from switchboard.config import keys

ANSWER = "# Findings\n\nIt was **the cache** in Vec<T> [red]\n\n" + "".join(
    f"- point {number}\n" for number in range(60)
)


def test_one_key_opens_a_result_to_scroll_and_copy_and_the_history_keeps_it(instance, attach, push):
    instance.start()
    child = push("Fix login")
    user = attach()
    terminal = user.terminal
    terminal.wait_for("On it")
    terminal.submit(f"complete 'Cache cleared' Deploy then say '{ANSWER}'")
    instance.wait_frame(child["id"], state="closed")
    mark = user.sees("↩ result: Fix login")
    assert terminal.cell(3, mark).bold
    user.press("M-i")
    x, y = terminal.wait_for("It was the cache in Vec<T> [red]")
    assert terminal.cell(x + 7, y).bold and not terminal.cell(x, y).bold
    user.press("G")
    terminal.wait_for("Next action ─")
    terminal.wait_gone("It was the cache")
    user.press("y")
    answer = instance.json("frame", "result", "--frame", child["id"])["answer"]
    terminal.wait(lambda: b64encode(answer.encode()) in terminal.raw, "the clipboard")
    user.press("s")
    terminal.wait_for("Final screen")
    user.press("q")
    terminal.wait_gone("Final screen")
    terminal.wait(lambda: not terminal.cell(3, user.sees("↩ result")).bold, "it to be read")
    terminal.click("↩ result")
    terminal.wait_for("It was the cache")
    user.press("q")
    terminal.wait_gone("It was the cache")

    user.press("H")
    terminal.wait_for("✓ Fix login")
    user.press("Enter")
    order = r"Brief ─.*say On it.*Handoff ─.*Cache cleared.*Last answer ─.*Findings"
    terminal.wait(lambda: re.search(order, terminal.text, re.S), order)
    user.press("Escape")
    terminal.wait_for("✓ Fix login")


def test_a_few_letters_jump_to_a_frame_from_any_state(instance, attach, push):
    instance.start()
    child = push("Fix login")
    push("Add tests", parent=child["id"])
    user = attach().enters_sidebar()
    user.press("r", "M-/")
    user.sees("Find")
    user.type("fxlg")
    user.misses("Add tests")
    user.press("Enter")
    user.terminal.wait_for(f"session {child['session'][:8]}")
    user.sees(r"Alt\+s sidebar")
    user.press("M-/")
    user.sees("Find")
    user.press("Escape")
    user.sees(r"Alt\+s sidebar")


def test_a_search_hit_opens_the_log_at_that_place(instance, attach):
    instance.start()
    user = attach()
    terminal = user.terminal
    terminal.wait_for("Scripted agent")
    notes = " then ".join(f"note n{number}" for number in range(40))
    terminal.submit(
        f"{notes} then run 'true' then say nee\"\"dle 修复 then {notes}".replace("say", "note")
        + " then say Finished"
    )
    user.sees("Finished")
    user.press("M-/")
    user.sees("Find")
    user.type("needle")
    user.sees("shop answer needle 修复")
    user.press("Enter")
    terminal.wait_for("Log  shop")
    x, y = terminal.wait(lambda: terminal.find(re.compile(r"(?<=│ )needle 修复")), "the hit")
    assert terminal.cell(x, y).underscore
    user.press("G")
    terminal.wait_for("│ Finished")
    instance.run("prompt", "send", "--frame", "shop", "[[say Live]]")
    terminal.wait_for("│ Live")


def test_help_opens_without_a_sidebar_and_shows_the_keys_as_rebound(instance, attach):
    instance.configure(keys={"attention": "F5"})
    instance.start()
    user = attach("view", "enter", "--project", "shop", "--mode", "direct")
    user.terminal.wait_for("Scripted agent")
    user.press("M-h")
    user.terminal.wait_for(re.compile(r"F5 +Go to whoever"))
    user.press("G")
    user.terminal.wait_for(re.compile(r"◆ +needs you"))
    user.press("Escape")
    user.terminal.wait_for("Scripted agent")


def test_the_guide_has_every_key():
    docs = Path(__file__).parents[2] / "docs"
    guide = (docs / "navigator.md").read_text() + (docs / "terminal.md").read_text()
    for command in commands.ALL:
        assert "| " + " ".join(f"`{written(name)}`" for name in command.names.split()) in guide
    for action, (key, _) in keys.DEFAULTS.items():
        assert f"| `{keys.label(key)}` | `{action}` |" in guide
