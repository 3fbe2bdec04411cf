"""The sidebar in terminals of every kind and size."""


def test_wide_titles_are_cut_by_cells_and_markup_stays_text(instance, attach, push):
    instance.start()
    push("修复登录 ⚠️ 流程 👩‍💻 🇯🇵 修复登录修复登录修复登录")
    push("<b>#{pid}</b> [red] \x1b[31m", "--background", brief="[[say '\x1b[2J#[fg=red]#(id)']]")
    user = attach()
    terminal = user.terminal
    rows = [user.sees(r"├ . 修复登录 ⚠ 流程.*…"), user.sees(r"└ . <b>#\{pid\}</b> \[red\]")]
    user.sees(r"␛\[2J#\[fg=red\]#\(id\)")
    for width in (34, 17, 16):
        instance.configure(view={"sidebar_width": width})
        terminal.wait(
            lambda width=width: (
                all(terminal.cell(width, row).data == "│" for row in rows)
                and all(terminal.cell(3, row).data == "●" for row in rows)
                and user.sidebar[rows[0]].partition("│")[0].rstrip().endswith("…")
            ),
            f"the title to be cut at {width} cells",
        )


def test_it_suits_dark_light_colourless_and_ascii_terminals(instance, attach, push):
    instance.start()
    push("A title that is much too long for the sidebar", brief="[[ask]]", status="needs-input")
    for background, colour in (("15;0", "brown"), ("0;15", "magenta")):
        user = attach(env={"COLORFGBG": background})
        row = user.sees("└ ◆ A title")
        user.terminal.wait(lambda: user.terminal.cell(3, row).fg == colour, colour)  # noqa: B023
        user.terminal.close()

    user = attach(env={"LANG": "C", "NO_COLOR": "1"})
    user.sees(r">` ! A title.*~")
    user.enters_sidebar().terminal.wait(lambda: user.terminal.text.count("|") > 30)
    assert "".join(user.sidebar).isascii() and user.terminal.lines[-1].isascii()
    cells = [user.terminal.cell(x, y) for x in range(34) for y in range(36)]
    assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
    assert "A title" in user.selected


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
