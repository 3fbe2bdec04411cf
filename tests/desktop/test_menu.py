"""The menu, as Qt draws it."""

import pytest
from PySide6.QtCore import QPoint, Qt

from switchboard.model.frames import Badge
from switchboard_desktop import icons, outline
from switchboard_desktop.choices import Choice, Verb
from switchboard_desktop.menu import Menu
from tests.desktop.statuses import frame, project, recovery, status, view


@pytest.fixture
def chosen():
    return []


@pytest.fixture
def menu(qtbot, chosen):
    made = Menu(chosen.append)
    qtbot.addWidget(made)
    return made


def push(menu, *parts, trouble=None):
    menu.show_rows(outline.rows(status(*parts), trouble, autostarts=False))


def texts(menu):
    return [action.text() for action in menu.actions() if not action.isSeparator()]


def entry(menu, start):
    return next(action for action in menu.actions() if action.text().startswith(start))


def click(qtbot, menu, point):
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=point)


def test_the_menu_lists_views_then_projects_then_recovery_and_no_task(menu):
    parts = view("shop", "needs-input"), project("shop"), project("blog"), recovery("It broke.")
    push(menu, *parts, frame("shop/fix-login"))
    assert texts(menu) == [
        *("Views", "shop — needs input"),
        *("Projects", "shop", "blog", "Add project…"),
        *("Recovery", "It broke."),
        *("Start at login", "Quit (agents keep running)"),
    ]
    assert entry(menu, "shop —").icon().cacheKey() == icons.badge(Badge.NEEDS_INPUT).cacheKey()
    assert not entry(menu, "Views").isEnabled()


def test_an_entry_of_another_host_is_marked_and_its_click_goes_there(qtbot, menu, chosen):
    push(menu, project("shop"), project("shop", host="build"))
    for text in ("shop", "shop @ build"):
        menu.popup(QPoint(0, 0))
        click(qtbot, menu, menu.actionGeometry(entry(menu, text)).center())
    assert chosen == [Choice(Verb.PROJECT, None, "shop"), Choice(Verb.PROJECT, "build", "shop")]


def test_a_name_stays_text_on_one_line(menu):
    push(menu, project('R&D <b>"x"\tCtrl+Q\n&y'))
    assert entry(menu, "R&").text() == 'R&&D <b>"x" Ctrl+Q &&y'


def test_an_open_menu_keeps_its_rows_in_place_and_catches_up_when_it_closes(qtbot, menu, chosen):
    push(menu, view("old"), view("shop"), project("shop"), project("blog"))
    menu.popup(QPoint(0, 0))
    pointer = menu.actionGeometry(entry(menu, "blog")).center()

    views = view("a"), view("b"), view("shop", "working")
    push(menu, *views, project("new"), project("shop"), project("blog"))
    assert texts(menu)[:3] == ["Views", "old — ready", "shop — working"]
    assert not entry(menu, "old").isEnabled()
    click(qtbot, menu, pointer)

    assert chosen == [Choice(Verb.PROJECT, None, "blog")]
    qtbot.waitUntil(lambda: texts(menu)[1:4] == ["a — ready", "b — ready", "shop — working"])


def test_a_row_that_goes_and_comes_back_while_the_menu_is_open_works_again(menu):
    push(menu, view("shop"))
    menu.popup(QPoint(0, 0))
    push(menu)
    push(menu, view("shop"))
    assert entry(menu, "shop").isEnabled()


def test_hundreds_of_entries_fit_a_screen_and_an_urgent_one_shows_through(menu):
    views = [view(f"v{n:02}", "needs-input" if n == 44 else "ready") for n in range(50)]
    push(menu, *views, *(project(f"p{n:03}") for n in range(200)))

    def leaves(inner):
        assert len(texts(inner)) < 32
        for action in inner.actions():
            yield from leaves(action.menu()) if action.menu() else [action.text()]

    assert {f"p{n:03}" for n in range(200)} < set(leaves(menu))
    assert entry(menu, "40 more").icon().cacheKey() == icons.badge(Badge.NEEDS_INPUT).cacheKey()


def test_while_the_backend_is_away_the_last_entries_show_offline_under_the_reason(menu):
    push(menu, view("shop", "working"), trouble="The backend is not running.")
    assert texts(menu)[:3] == ["The backend is not running.", "Views", "shop — offline"]


def test_agents_that_were_cut_off_have_one_entry_for_each_host(menu):
    cut_off = {"status": "stopped", "cut_off": True}
    push(menu, frame("a", **cut_off), frame("b", **cut_off), frame("c", host="build", **cut_off))
    assert {"Resume all 2 agents", "Resume the agent @ build"} < set(texts(menu))


@pytest.mark.parametrize(
    ("parts", "badge"),
    [
        ([frame("a", "stopped")], None),
        ([frame("a", "ready"), frame("b", "working")], Badge.WORKING),
        ([frame("a", "working"), frame("b", "needs-input", host="build")], Badge.NEEDS_INPUT),
        ([frame("a", "ready"), recovery("It broke.")], Badge.NEEDS_INPUT),
    ],
)
def test_the_icon_shows_the_most_urgent_badge(parts, badge):
    assert outline.overall(status(*parts))[0] is badge


def test_every_badge_has_an_icon_of_its_own_drawn_at_each_panel_size(qapp):
    for size in (16, 22, 24, 48, 64):
        images = [icons.tray(badge).pixmap(size).toImage() for badge in (None, *Badge)]
        assert {image.width() for image in images} == {size}
        assert len({bytes(image.constBits()) for image in images}) == len(images)
