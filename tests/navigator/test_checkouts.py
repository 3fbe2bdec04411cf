"""Diffs, merges, leftover worktrees, forks and adopted conversations."""

from pathlib import Path


def test_a_background_task_in_a_worktree_is_diffed_merged_suspended_and_resumed(instance, attach):
    project = Path(instance.start()["checkout"])
    user = attach().enters_sidebar()
    terminal = user.terminal
    user.press("t")
    terminal.click("[ ] worktree")
    user.type("Fix login\r[[run 'echo mended >> README.md' then say Done]]\x07")
    terminal.wait_for("[x] worktree Ctrl+t  [x] background")
    user.press("Enter")
    terminal.wait_gone("New task")
    user.sees(r"on .*fix-login \+1 −0")
    user.press("j", "d")
    assert terminal.cell(*terminal.wait_for("+mended")).fg == "green"
    user.press("m", "s")
    terminal.wait_for("Commit that first?")
    user.press("y")
    terminal.wait_for("Merged into main")
    assert (project / "README.md").read_text() == "# shop\nmended\n"
    user.press("q")
    terminal.wait_gone("Merged into main")
    user.press("z", "y")
    user.sees("○ Fix login.* suspended")
    user.press("n")
    instance.wait_frame("shop/fix-login", status="ready", suspended=False)


def test_a_leftover_worktree_says_why_it_stays_and_goes_once_merged(instance, attach, push):
    project = Path(instance.start()["checkout"])
    work = "[[run 'touch new.py && git add . && git commit -m New' then say Done]]"
    child = push("Fix login", "--worktree", brief=work)
    instance.run("task", "close", "--frame", child["id"])
    user = attach().enters_sidebar()
    terminal = user.terminal
    user.press("W")
    terminal.wait_for(instance.json("checkout", "list")[0]["reasons"][0])
    user.press("P")
    terminal.wait_for("Removed 0, kept 1")
    user.press("m")
    terminal.wait_for("Merge this task?")
    user.press("y")
    terminal.wait_for("No worktree is left over")
    assert (project / "new.py").exists()


def test_a_conversation_is_forked(instance, attach):
    workspace = instance.start()
    user = attach()
    user.terminal.wait_for("Scripted agent")
    user.terminal.submit("say Common ground")
    user.sees("● shop.* Common ground")
    user.enters_sidebar().type("fOther way\r")
    user.sees("shop › Other way")
    assert instance.wait_frame("shop/other-way", status="ready")["session"] != workspace["session"]


def test_a_conversation_begun_elsewhere_is_adopted(instance, attach):
    from tests.rigs.instance import FAKE_AGENT

    folder = instance.project(add=True)
    outside = instance.terminal(*FAKE_AGENT[1:], program=FAKE_AGENT[0], cwd=folder)
    outside.wait_for("Scripted agent")
    outside.submit("Begun elsewhere")
    outside.wait_for("Heard: Begun elsewhere")
    outside.close()
    session = instance.json("frame", "adopt", "--project", "shop")[0]["session"]
    user = attach().enters_sidebar()
    user.press("A")
    user.terminal.wait_for("· Begun elsewhere")
    user.press("Enter")
    user.terminal.wait_for(f"session {session[:8]}")
