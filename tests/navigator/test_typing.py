"""Reading keys and editing text, with no terminal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swbctl.navigator.kit import editing
from swbctl.navigator.kit.cells import cells, clean, fit, length, wrap
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.keyboard import Background, Click, Focus, Keyboard, Paste, Press
from switchboard.errors import BadInput

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
TEXTS = st.text("ab \n\t修é\u0301\u200d🙂\x1b", max_size=60)
KEYS = [*editing.MOVES, *editing.DELETIONS, *editing.CUTS, "c-y", "c-z", "up", "down", "x", "修"]


@pytest.mark.parametrize(
    ("sent", "event"),
    [
        ("\x1b", Press("escape")),
        ("\x1bb", Press("m-b")),
        ("\x15", Press("c-u")),
        ("\x1b[1;5D", Press("c-left")),
        ("\x1b[13;2u", Press("c-j")),
        ("\x1b[27;2;13~", Press("c-j")),
        ("\x1b[120;2u", Press("X")),
        ("\x1b[<65;3;9M", Click(2, 8, 65)),
        ("\x1b[O", Focus(False)),
        ("\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\", Background(True)),
        ("\x1b]11;rgb:0000/2b2b/3636\a", Background(False)),
    ],
)
def test_each_sequence_is_one_event(sent, event):
    assert Keyboard().feed(sent.encode()) == [event]


def test_a_paste_that_comes_in_pieces_is_text_and_never_keys():
    keyboard, sent = Keyboard(), "\x1b[200~Xy\r修\x1b[A\x1b[201~".encode()
    events = keyboard.feed(sent[:3])
    for at in range(3, len(sent)):
        events += keyboard.feed(sent[at : at + 1])
    assert events == [Paste("Xy\n修\x1b[A")]


@seeded
@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"\x1b", b"\x1b[", b"\x1b]1", b"9;2u"])))
def test_after_any_bytes_keys_are_read_again(pieces):
    keyboard = Keyboard()
    for piece in pieces:
        keyboard.feed(piece)
    keyboard.feed(b"\a\a")
    assert keyboard.feed(b"j") == [Press("j")]


def test_readline_keys_edit_and_undo():
    field = Field("one two three")
    for key in ("c-w", "c-a", "c-y", "space", "m-d", "c-e", "backspace"):
        field.press(key)
    assert field.text == "three  two"
    for _ in range(5):
        field.press("c-z")
    assert field.text == "one two three"


def test_a_paste_past_the_limit_is_refused_and_loses_nothing():
    field = Field("kept")
    with pytest.raises(BadInput):
        field.insert("x" * 1_000_000)
    assert field.text == "kept"


@seeded
@given(TEXTS, st.lists(st.sampled_from(KEYS)), st.integers(8, 30), st.integers(1, 4))
def test_a_field_keeps_its_text_and_cursor_inside_its_room(text, keys, width, height):
    field = Field(text, lines=True)
    for key in keys:
        field.press(key)
        assert all(length(line) <= width for line in field.render(width, height))
        assert 0 <= field.cursor[0] < width and 0 <= field.cursor[1] < height


@seeded
@given(TEXTS, st.integers(2, 20))
def test_cut_and_wrapped_text_fits_and_holds_no_escape(text, width):
    assert length(fit([("", clean(text))], width)) <= width
    rows = [line[0][1] for line in wrap(text, width)]
    assert all(cells(row) <= width and row.isprintable() for row in rows)
    assert "".join("".join(rows).split()) == "".join(clean(text).split())
