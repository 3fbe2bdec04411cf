"""Starting, pushing, closing and the rest, without leaving the view."""


def test_a_task_is_pushed_left_and_closed(instance, attach):
    workspace = instance.start()
    user = attach().enters_sidebar()
    terminal = user.terminal
    user.press("t")
    terminal.wait_for("New task")
    user.type("Fix login\r\r")
    terminal.wait_for("The brief is empty")
    user.type("Two lines\x1b\r[[say Brief received]]\r")
    terminal.wait_gone("New task")
    user.sees("shop › Fix login")
    user.sees("Brief received")
    assert instance.frame("shop/fix-login")["brief"] == "Two lines\n[[say Brief received]]"
    user.enters_sidebar().press("b")
    terminal.wait_for(f"session {workspace['session'][:8]}")
    user.enters_sidebar().selects("Fix login")
    user.press("X", "Enter", "n")
    user.misses("Close this task")
    assert instance.frame("shop/fix-login")["state"] == "open"
    user.press("X", "y")
    instance.wait_frame("shop/fix-login", state="closed", outcome="dismissed")
    user.misses("Fix login")


def test_closing_asks_again_about_open_tasks_and_a_turn_under_way(instance, attach, push):
    instance.start()
    child = push("Outer")
    push("Inner", parent=child["id"], brief="[[hold]]", status="working")
    user = attach().enters_sidebar()
    user.selects("Outer")
    user.press("X", "y")
    user.sees(r"(?is)Close them too\?.*inner")
    user.press("y")
    user.sees(r"Do it anyway\?")
    assert instance.frame("shop/inner")["state"] == "open"
    user.press("y")
    user.sees("Closed")
    assert [frame["name"] for frame in instance.json("frame", "list")] == ["shop"]


def test_a_move_that_waits_says_why_and_can_be_cancelled_or_continued(instance, attach, push):
    instance.configure(defaults={"complete_return": "review"})
    instance.start()
    child = push("Fix login", brief="[[complete Fixed]]", status="needs-input")
    user = attach().enters_sidebar()
    user.sees(" ".join(instance.frame(child["id"])["notice"].split()[:3]))
    user.sees("g go on C cancel")
    user.press("C")
    user.misses("C cancel")
    user.type("FReally fixed\r")
    user.sees("g go on")
    user.press("g")
    instance.wait_frame(child["id"], state="closed")
    assert instance.frame(child["id"])["summary"] == "Really fixed"


def test_another_agent_is_started_stopped_archived_and_resumed(instance, attach):
    instance.start()
    user = attach().enters_sidebar()
    terminal = user.terminal
    user.press("N")
    user.sees("▌└ ●")
    user.sees(r"Alt\+s sidebar")
    terminal.submit("say Remember me")
    user.sees("● fake agent Remember me")
    frame = instance.json("frame", "list")[1]
    user.enters_sidebar().press("S", "y")
    user.sees("└ ○")
    user.press("e")
    terminal.wait_for("a archive")
    user.press("a")
    terminal.wait_for("No agent is stopped")
    assert instance.frame(frame["id"])["archived"]
    user.press("Tab")
    terminal.wait_for("a unarchive")
    user.press("Enter")
    assert instance.wait_frame(frame["id"], status="ready")["session"] == frame["session"]
    terminal.wait_gone("Archive")


def test_projects_are_added_by_path_or_from_recent_folders_and_removed(instance, attach):
    instance.project(add=True)
    blog = instance.project("my blog")
    user = attach().enters_sidebar()
    user.type(f"+{blog}-nowhere\r")
    user.terminal.wait(
        lambda: user.terminal.cell(1, user.sees("(?i)not a|no such|no folder")).fg == "red"
    )
    user.type(f"\x15{str(blog)[:-3]}")
    user.sees("\n +my blog")
    user.press("Enter")
    user.sees("▌○ my.blog")
    user.selects("blog")
    user.press("-", "y")
    user.sees("Removed")
    user.type("+blg")
    user.sees("blg\n +my blog")
    user.press("Enter")
    user.sees("▌○ my.blog")
