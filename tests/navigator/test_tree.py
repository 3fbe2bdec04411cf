"""What the sidebar shows, and moving about with it."""

from switchboard.api.requests.projects import ProjectAdd
from tests.rigs.waiting import until


def sidebar_process(instance):
    return next(
        each
        for each in instance.running("swbctl.navigator")
        if each not in instance.running("--screen=")
    )


def test_a_newcomer_starts_an_agent_sees_its_work_and_opens_a_shell(instance, attach):
    instance.project(add=True)
    user = attach()
    user.sees(r"○ shop main not running")
    user.enters_sidebar().sees("n start")
    user.press("n")
    user.terminal.wait_for("Scripted agent")
    user.sees("● shop")
    user.sees(r"Alt\+s sidebar")
    user.terminal.submit("run 'seq 3 > README.md' then say Rewritten")
    user.sees(r"shop main \+3 −1 Rewritten")
    user.sees(r"fake \d.* tok")

    error = instance.error("task", "back", "--frame", "shop", status=None)
    user.enters_sidebar().press("b")
    user.reads(f"{error['message']} {error['remedy']}")
    user.press("x")
    user.sees("shop › shell")
    user.misses(error["message"])
    user.sees(r"Alt\+s sidebar")
    user.type('wc -l README.md; read kept; echo "$kept $((6 * 7))"\r')
    user.terminal.wait_for("3 README.md")
    user.press("M-x")
    user.terminal.wait_for("● Rewritten")
    user.press("M-x")
    user.terminal.wait_for("3 README.md")
    user.type("Still running\r")
    user.terminal.wait_for("Still running 42")
    user.enters_sidebar().press("c")
    user.terminal.wait_gone("Space more")
    assert instance.json("view", "list")[0]["mode"] == "direct"


def test_tasks_hang_below_their_parents_and_keys_and_clicks_show_them(instance, attach, push):
    workspace = instance.start()
    child = push("Fix login")
    push("Add tests", parent=child["id"])
    user = attach()
    user.sees("shop › Fix login › Add tests")
    user.sees(r"● shop.*\n(.*\n)* └ ● Fix login.*\n(.*\n)*▌  └ ● Add tests")
    user.enters_sidebar().press("k", "Enter")
    user.terminal.wait_for(f"session {child['session'][:8]}")
    user.sees("shop › Fix login\n")
    user.terminal.click((5, user.sees("● shop")))
    user.terminal.wait_for(f"session {workspace['session'][:8]}")
    user.enters_sidebar().press("Left")
    user.sees("shop main ▸2")
    user.misses("Fix login")
    user.press("Right")
    user.sees("Add tests")


def test_it_says_who_needs_you_and_why_and_one_key_goes_there(instance, attach):
    instance.start("blog")
    instance.start("shop")
    user = attach()
    user.sees("● blog")
    instance.run("prompt", "send", "--frame", "blog", "[[ask 'rm old.txt']]")
    user.sees("◆ 1 needs you")
    user.sees("◆ blog main Bash: rm old.txt")
    user.enters_sidebar().press("a")
    user.terminal.wait_for("Do you want to proceed?")


def test_changes_disturb_no_selection_scroll_or_typing_and_the_mouse_works(instance, attach):
    instance.configure(default_provider="shell")
    for name in ("shop", *(f"p{number}" for number in range(9))):
        instance.api.call(ProjectAdd(path=str(instance.project(name, git=False))))
    user = attach(rows=13)
    user.terminal.click("Alt+h help")
    user.terminal.wait_for("Anywhere")
    user.press("M-h")
    user.sees("Space more")
    user.press("End", "k")
    user.terminal.wait(lambda: "p7" in user.selected)
    user.sees("↑ . more")
    row = user.sees("p7")
    instance.run("frame", "new", "--project", "shop", "--here", "--title", "Above")
    instance.run("frame", "rename", "--frame", "p6", "--title", "Marker")
    user.sees("Marker")
    assert "p7" in user.selected and user.sees("p7") == row
    user.type("r\x15Half")
    user.sees("› Half")
    instance.run("frame", "rename", "--frame", "p8", "--title", "Again")
    user.type(" typed\r")
    user.sees("○ Half typed")
    assert instance.frame("p7")["title"] == "Half typed"

    user.press("Home")
    user.sees("↓ . more")
    for _ in range(10):
        user.terminal.click((5, 6), button=65)
    user.terminal.click((5, user.sees("○ Again")), button=2)
    user.sees("x Shell in the checkout")
    user.press("x")
    user.sees("Again › shell")


def test_it_reconnects_when_the_backend_dies_and_says_so_when_it_is_stopped(instance, attach):
    instance.start()
    user = attach()
    user.sees("● shop")
    before = sidebar_process(instance)
    instance.kill_backend()
    until(lambda: instance.json("backend", "status")["running"], "the sidebar to restart it")
    instance.run("backend", "stop")
    user.sees("Reconnecting… The backend is not running")
    instance.run("frame", "rename", "--frame", "shop", "--title", "Back again")
    user.sees("● Back again")
    user.misses("Reconnecting")
    assert sidebar_process(instance) == before


def test_after_a_reboot_a_recovery_explains_and_one_key_resumes_every_agent(instance, attach):
    before = [instance.start(), instance.start("blog")]
    instance.tmux("kill-server")
    instance.wait_frame("blog", cut_off=True)
    user = attach()
    user.sees("Resume 2 agents R")
    (recovery,) = instance.json("recovery", "list")
    user.enters_sidebar().press("Home")
    user.sees("Enter repair X dismiss")
    user.press("v")
    user.reads(f"{recovery['message']} {recovery['remedy']}")
    user.press("X")
    user.misses("Needs repair")
    assert instance.json("recovery", "list") == []
    user.press("R")
    user.sees("Resumed 2 agents")
    for frame in before:
        assert instance.wait_frame(frame["id"], status="ready")["pid"] != frame["pid"]
