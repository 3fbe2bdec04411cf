"""An agent in a view gets what it would get in a bare terminal."""

import re
from base64 import b64encode

import pytest

from tests.rigs.waiting import until

FOCUS_IN, FOCUS_OUT = "\x1b[I", "\x1b[O"


def clipboard(text):
    return re.compile(rb"\x1b\]52;c?;" + re.escape(b64encode(text.encode())))


@pytest.mark.parametrize("tmux", ["tmux-oldest", "tmux", "tmux-newest"], indirect=True)
def test_keys_pastes_focus_colour_clipboard_links_mouse_and_size_pass_through(tmux, probe, enter):
    shop, blog = probe("shop"), probe("blog")
    terminal = enter(env={"COLORTERM": "truecolor"})
    terminal.wait_for("Probe in blog")
    terminal.wait_for("Alt+s sidebar")
    blog.gets(FOCUS_IN)

    terminal.press("Escape")  # with no key after it
    blog.gets("\x1b")
    for taken in [*(f"\x1b{key}" for key in "bdefmoprtvwyz,."), "\x1b[Z", "\x1b\r", "\x0f", "\n"]:
        terminal.type(taken)
        assert blog.gets(taken) == ""
    # The long one is ASCII: tmux drops a character whose bytes a busy machine delivers apart.
    for text in "修复 é\r", "".join(f"line {number} of many \t j\r" for number in range(10_000)):
        terminal.paste(text)
        assert blog.gets(f"\x1b[200~{text}\x1b[201~") == ""

    for report in (FOCUS_OUT, FOCUS_IN):
        terminal.type(report)
        blog.gets(report)
    terminal.press("M-k")
    blog.gets(FOCUS_OUT)
    terminal.wait_for("Probe in shop")
    until(lambda: (shop.folder / "got").read_text().endswith(FOCUS_IN), "shop to get the focus")

    shop.prints(
        "\x1b[38;2;18;52;87mExact\x1b[m \x1b]8;;https://example.invalid/\x1b\\link\x1b]8;;\a"
    )
    assert terminal.cell(*terminal.wait_for("Exact link")).fg == "123457"
    assert (b"https://example.invalid/" in terminal.raw) == (tmux >= (3, 4))
    shop.prints("\x1b]12;red\a")  # the cursor's colour, at which some builds of tmux crash
    shop.prints(f"\x1b]52;c;{b64encode(b'from the agent').decode()}\a")
    terminal.wait(lambda: clipboard("from the agent").search(terminal.raw), "the clipboard")

    x, y = terminal.wait_for("Exact link")
    for _ in range(2):
        terminal.type(f"\x1b[<0;{x + 8};{y + 1}M\x1b[<0;{x + 8};{y + 1}m")
    terminal.wait(lambda: clipboard("link").search(terminal.raw), "the word to be copied")
    terminal.wait(lambda: terminal.cell(x + 7, y).bg == "default", "the selection to end")
    steps = (0, x), (32, x + 1), (32, x + 5)
    terminal.type("".join(f"\x1b[<{button};{at + 1};{y + 1}M" for button, at in steps))
    terminal.wait(lambda: terminal.cell(x + 4, y).bg != "default", "the selection to show")
    terminal.type(f"\x1b[<0;{x + 6};{y + 1}m")
    terminal.wait(lambda: clipboard("Exact").search(terminal.raw), "the selection")
    terminal.wait(lambda: terminal.cell(x + 4, y).bg == "default", "the selection to end")
    shop.prints("\r\n" * 40 + "Far below")
    terminal.wait_gone("Exact link")
    for _ in range(6):
        terminal.click((60, 5), button=64)
    terminal.wait_for("Exact link")
    shop.prints("\x1b[3J")  # the history goes, at which `r` would crash some versions
    terminal.press("r", "q")
    shop.prints("\x1b[?1000h\x1b[?1006h Takes the mouse")
    terminal.wait_for("Takes the mouse")
    terminal.click((39, 4), button=64)
    shop.gets("\x1b[<64;5;5M")

    terminal.resize(200, 60)
    until(lambda: shop.size != (85, 35), "a new size")
    assert shop.size == (165, 59)  # and no other on the way


def test_shift_enter_adds_a_line_and_capitals_stay_capitals(tmux, instance, enter):
    instance.start()
    terminal = enter()
    terminal.wait_for("? for shortcuts")
    terminal.wait(
        lambda: re.search(rb"\x1b\[>4;[12]m", terminal.raw), "extended keys to be asked for"
    )
    terminal.type("one\x1b[13;2utwo\x1b[27;2;13~three")
    x, y = terminal.wait_for("three")
    assert (terminal.find("one"), terminal.find("two")) == ((x, y - 2), (x, y - 1))
    assert instance.frame("shop")["line"] == ""
    terminal.press("M-s")
    for capital in ("S", "\x1b[83;2u", "\x1b[27;2;83~"):
        terminal.wait_for("Space more")
        terminal.type(capital)
        terminal.wait_for("Stop this agent?")
        terminal.press("n")
    terminal.press("p")
    terminal.wait_for("Queue a prompt")
    terminal.type("four\x1b[13;2ufive")
    x, y = terminal.wait_for("five")
    assert terminal.find("four") == (x, y - 1)


@pytest.mark.parametrize("tmux", ["tmux-newest"], indirect=True)
def test_a_terminal_that_says_it_is_light_gets_colours_that_can_be_read(tmux, probe, enter):
    probe()
    terminal = enter()
    terminal.wait(lambda: b"\x1b]11;?" in terminal.raw, "tmux to ask for the background")
    assert terminal.cell(*terminal.wait_for("Alt+s sidebar")).fg == "cyan"
    terminal.type("\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
    terminal.press("M-s")
    terminal.wait(lambda: terminal.cell(0, 3).fg == "blue", "a darker colour")


@pytest.mark.parametrize("provider", ["claude", "codex"])
def test_a_real_agent_takes_shift_enter_and_draws_in_true_colour(instance, agents, provider):
    agents.use(provider)
    terminal = instance.terminal("start", instance.project(), env={"COLORTERM": "truecolor"})
    instance.wait_frame("shop", status="ready")
    terminal.paste("say one")
    terminal.wait_for("say one")
    terminal.type("\x1b[13;2u")
    terminal.paste("second")
    x, y = terminal.wait_for("second")
    assert terminal.find("say one") == (x, y - 1)
    assert not agents.asks
    terminal.press("Enter")
    instance.wait_frame("shop", line="one second")
    assert provider != "claude" or b"38;2;" in terminal.raw
