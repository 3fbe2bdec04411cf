"""Entering projects and views."""

from concurrent.futures import ThreadPoolExecutor

from switchboard.api.requests.frames import FrameMove, FrameStop
from switchboard.api.requests.projects import ProjectAdd, ProjectRemove
from switchboard.api.requests.views import ViewClose, ViewEnter, ViewFocus, ViewList, ViewMode
from switchboard.model.views import Mode
from tests.rigs.desk import Desk
from tests.rigs.waiting import until


def test_simultaneous_requests_make_one_view_and_start_no_agent(instance):
    folder = instance.project()
    enter = "view", "enter", "--project", folder, "--no-attach"
    with ThreadPoolExecutor(8) as pool:
        views = list(pool.map(lambda _: instance.json(*enter), range(8)))

    assert {(view["id"], view["mode"]) for view in views} == {(views[0]["id"], "navigator")}
    status = instance.json("status")
    assert [project["name"] for project in status["projects"]] == ["shop"]
    assert [(frame["status"], frame["pid"]) for frame in status["frames"]] == [("stopped", None)]
    other = instance.project("blog")
    assert instance.api.call(ViewEnter(project=str(other), mode=Mode.DIRECT)).mode == "direct"


def test_a_view_is_entered_as_it_was_and_a_project_where_the_user_last_was(desk):
    child = desk.child("Fix")
    desk.do(ProjectAdd(str(desk.instance.project("blog"))))
    desk.do(ViewMode(Mode.DIRECT, "shop"))
    assert desk.do(ViewEnter(project="shop")).frame == child["id"]

    desk.show("blog")
    entered = desk.do(ViewEnter(view="shop"))
    assert (entered.mode, desk.shown()) == ("direct", "blog")
    assert desk.do(ViewEnter(project="shop")).frame == child["id"]
    assert desk.do(ViewEnter(project="blog")).id == entered.id
    assert desk.shown() == "blog"
    assert desk.view().revision > entered.revision


def test_entering_and_focusing_resume_no_agent(desk):
    desk.child("Fix")
    desk.do(FrameStop("shop"))
    desk.show("shop")
    desk.do(ViewEnter(frame="shop"))
    assert desk.frame("shop")["status"] == "stopped"


def test_a_folder_belongs_to_its_nearest_project_or_its_repository(instance):
    shop = instance.project("shop", {"src/deep/file": ""})
    twin = instance.project("other/shop")
    plain = instance.project("notes", git=False)

    names = [
        instance.api.call(ViewEnter(), cwd=folder).name
        for folder in (shop / "src/deep", shop / "src", twin, plain)
    ]
    assert names == ["shop", "shop", "shop-2", "notes"]
    instance.api.call(ProjectAdd(str(shop / "src"), "inner"))
    assert instance.api.call(ViewEnter(), cwd=shop / "src/deep").name == "inner"


def test_from_inside_a_view_only_the_calling_terminal_moves(instance):
    instance.configure(default_provider="shell")
    desk = Desk(instance)
    desk.open("shop")
    desk.open("blog")
    one = instance.terminal("view", "enter", "--view", "shop")
    instance.wait_status(lambda status: status["views"][0]["clients"] == 1)

    one.submit("swbctl view enter --view shop; echo stayed $?")
    one.wait_for("stayed 0")
    assert [view.clients for view in desk.do(ViewList())] == [1, 0]

    two = instance.terminal("view", "enter", "--view", "shop")
    instance.wait_status(lambda status: status["views"][0]["clients"] == 2)
    one.submit("swbctl view enter --view blog; echo refused $?")
    one.wait_for("refused 3")

    two.close()
    instance.wait_status(lambda status: status["views"][0]["clients"] == 1)
    one.submit("swbctl view enter --view blog")
    until(lambda: [view.clients for view in desk.do(ViewList())] == [0, 1], "the terminal to move")


def test_a_frame_has_one_view_until_it_is_moved_or_released(desk):
    child, blog = desk.child("Fix"), desk.open("blog")
    desk.refused(ViewFocus(view="blog", frame="shop/fix"), "frame_owned", 3)
    assert desk.shown() == "shop/fix"

    desk.do(FrameMove("blog", "shop/fix"))
    desk.show("shop/fix", "blog")
    assert (desk.shown("shop"), desk.shown("blog")) == ("shop", "shop/fix")

    desk.do(ViewClose("blog"))
    assert [desk.frame(name)["view"] for name in ("blog", "shop/fix")] == [None, None]
    assert [desk.frame(each["id"])["pid"] for each in (child, blog)] == [child["pid"], blog["pid"]]
    desk.show("blog")
    assert desk.shown() == "blog"


def test_changing_mode_keeps_the_agent_and_the_zoom_and_leaves_no_sidebar(desk):
    instance, pid, pane = desk.instance, desk.frame("shop")["pid"], desk.instance.pane("shop")

    instance.tmux("resize-pane", "-Z", "-t", pane)
    assert desk.view().mode == "navigator"
    desk.do(ViewMode(Mode.DIRECT, "shop"))
    until(lambda: not instance.running("swbctl.navigator"), "the sidebar to end")
    desk.do(ViewMode(Mode.NAVIGATOR, "shop"))

    assert (desk.frame("shop")["pid"], instance.pane("shop")) == (pid, pane)
    assert instance.tmux("display-message", "-p", "-t", pane, "#{window_zoomed_flag}") == "1"


def test_a_view_with_no_agent_says_which_key_starts_one(instance):
    terminal = instance.terminal(cwd=instance.project())
    terminal.wait_for("Press n to start fake")
    terminal.press("n")
    terminal.wait_for("Scripted agent")


def test_a_project_is_removed_only_once_nothing_is_open_in_it(desk):
    desk.refused(ProjectRemove("shop"), "project_running", 3)
    desk.do(FrameStop("shop"))
    folder = desk.do(ProjectRemove("shop")).path
    assert desk.names() == desk.do(ViewList()) == []
    assert desk.instance.json("project", "recent") == [folder]
