"""What people read."""

import re

TITLE = "修复登录 \x1b]0;owned\x07 \x1b[31m" + "long " * 30


def test_columns_stay_in_line_and_a_title_stays_text(instance):
    for name in ("shop", "商店"):
        instance.project(name, add=True)
    instance.run("frame", "rename", "--frame", "shop", "--title", TITLE)
    terminal = instance.terminal("status", columns=70)
    assert terminal.wait_exit() == 0
    heads, shop, wide = (line.rstrip() for line in terminal.lines[:3])
    assert heads.split() == ["FRAME", "STATUS", "FOR", "AGENT", "ABOUT"]
    assert wide.startswith("商店")
    assert {terminal.cell(heads.index("STATUS"), y).data for y in (1, 2)} == {"○"}
    assert "修复登录" in shop
    assert shop.endswith("…")
    assert b"\x1b]0;" not in terminal.raw
    assert b"\x1b[31m" not in terminal.raw


def test_a_long_name_stays_whole_and_does_not_crowd_the_other_rows(instance):
    long = "a-project-whose-name-takes-up-most-of-a-terminal-line"
    for name in ("shop", long):
        instance.project(name, add=True)
    instance.run("frame", "rename", "--frame", "shop", "--title", "The shop on the corner")
    terminal = instance.terminal("frame", "list", columns=80)
    assert terminal.wait_exit() == 0
    assert long in map(str.strip, terminal.lines)
    assert re.search(r"^shop .* The shop on the corner", terminal.text, re.M)
    assert len({line.index("stopped") for line in terminal.lines if "stopped" in line}) == 1


def test_a_long_fact_is_wrapped_under_itself(instance):
    instance.project("shop", add=True)
    instance.run("frame", "rename", "--frame", "shop", "--title", "word " * 30)
    terminal = instance.terminal("frame", "show", "--frame", "shop", columns=60)
    assert terminal.wait_exit() == 0
    lines = [line for line in terminal.lines if "word" in line]
    assert [line.index("word") for line in lines] == [10, 10, 10]
    assert terminal.text.count("word") == 30


def test_a_pipe_gets_whole_lines_and_no_colour_and_no_color_is_obeyed(instance):
    instance.project("shop", add=True)
    instance.run("frame", "rename", "--frame", "shop", "--title", TITLE)
    piped = instance.run("frame", "list").stdout
    assert piped.count("long") == 30
    assert "\x1b" not in piped
    for env, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        terminal = instance.terminal("frame", "list", env=env)
        terminal.wait_exit()
        assert bool(re.search(rb"\x1b\[\d+m", terminal.raw)) is coloured


def test_a_finished_task_is_read_by_name(instance):
    instance.start("shop")
    instance.type("shop", 'push "Fix it" "[[complete Fixed Review then say My last words]]"')
    instance.wait_frame("shop/fix-it", state="closed")
    assert re.search(r"shop/fix-it +✓ completed", instance.run("frame", "list", "--all").stdout)
    assert re.search(
        r"Parent +shop\n", instance.run("frame", "show", "--frame", "shop/fix-it").stdout
    )
    result = instance.run("frame", "result", "--frame", "shop/fix-it").stdout
    assert (
        result == "Fix it\n\nLast answer\nMy last words\n\nSummary\nFixed\n\nNext action\nReview\n"
    )
    terminal = instance.terminal("search", "last", "words", columns=40)
    assert terminal.wait_exit() == 0
    assert re.search(r"^shop/fix-it  answer #\d.*\n  My last words", terminal.text, re.M)
