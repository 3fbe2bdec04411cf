"""The sidebar in terminals of every kind and size."""

import pytest


def test_wide_titles_are_cut_by_cells_and_markup_stays_text(instance, attach, push):
    instance.start()
    push("修复登录 ⚠️ 流程 👩‍💻 🇯🇵 修复登录修复登录修复登录")
    push("<b>#{pid}</b> [red] \x1b[31m", "--background")
    user = attach()
    rows = [user.sees(r"[├└] . 修复登录 ⚠ 流程.*…"), user.sees(r"[├└] . <b>#\{pid\}</b> \[red\]")]
    for row in rows:
        assert user.terminal.cell(34, row).data == "│"
        assert user.terminal.cell(3, row).data in "●◐"


def test_without_colour_or_utf8_it_draws_plain_ascii(instance, attach, push):
    instance.start()
    push("A title that is much too long for the sidebar")
    user = attach(env={"LANG": "C", "NO_COLOR": "1"}).enters_sidebar()
    user.sees(r">` \+ A title.*~")
    user.terminal.wait(lambda: user.terminal.text.count("|") > 30)
    assert "".join(user.sidebar).isascii() and user.terminal.lines[-1].isascii()
    cells = [user.terminal.cell(x, y) for x in range(34) for y in range(35)]
    assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
    assert "A title" in user.selected


@pytest.mark.parametrize(("background", "colour"), [("15;0", "brown"), ("0;15", "magenta")])
def test_the_urgent_colour_suits_the_background(instance, attach, background, colour):
    instance.start()
    user = attach(env={"COLORFGBG": background})
    user.terminal.wait_for("Scripted agent")
    user.terminal.submit("ask")
    assert user.terminal.cell(1, user.sees("◆ shop")).fg == colour


def test_it_is_usable_from_40_by_12_to_300_by_80(instance, attach, push):
    instance.start()
    push("Fix login")
    user = attach(columns=40, rows=12)
    terminal = user.terminal
    terminal.wait(lambda: "On it" in terminal.text and "│" not in terminal.text)
    user.press("M-s")
    terminal.wait_for("└ ● Fix login")
    terminal.wait_for("? help")
    user.press("i")
    terminal.wait_for("Result")
    terminal.wait_for("On it")
    user.press("q")
    terminal.wait_gone("Result")
    terminal.resize(300, 80)
    terminal.wait(lambda: "more" in "".join(user.sidebar[-2:]))
    user.sees("└ ● Fix login.* On it")
