"""Unsent text is never lost."""

from uuid import uuid4

import pytest

from switchboard.api.requests.record import (
    ComposerSave,
    DraftDrop,
    DraftList,
    DraftRestore,
    DraftSet,
    DraftShow,
)
from switchboard.errors import BadInput


def composer(instance):
    """Opens one, and gives the function that saves it."""
    draft, name = instance.api.call(DraftShow("shop")), str(uuid4())
    return lambda text, **how: instance.api.call(
        ComposerSave(draft.frame, name, draft.revision, text, **how)
    )


def texts(instance):
    shared = instance.api.call(DraftShow("shop")).text
    return shared, [each.text for each in instance.api.call(DraftList("shop"))]


def test_the_latest_save_wins_and_survives_a_crash(instance):
    instance.project(add=True)
    save = composer(instance)
    for text in ("a long first thought", "shorter", "", "最后\nline"):
        save(text)
        assert texts(instance) == (text, [])
    instance.kill_backend()
    assert instance.json("draft", "show", "--frame", "shop")["text"] == "最后\nline"
    save("", closing=True)
    assert texts(instance) == ("", [])


def test_two_clients_that_leave_with_different_text_both_keep_it(instance):
    instance.project(add=True)
    instance.run("draft", "set", "--frame", "shop", "shared")
    first, second = composer(instance), composer(instance)
    first("shared, and one")
    second("shared, and two")
    first("shared, and one", leaving=True)
    second("shared, and two", leaving=True)
    assert texts(instance) == ("", ["shared, and two", "shared, and one"])

    # A draft that somebody has changed is not the leaver's to clear.
    third = composer(instance)
    instance.api.call(DraftSet("newer", "shop"))
    third("three", leaving=True)
    assert texts(instance) == ("newer", ["three", "shared, and two", "shared, and one"])

    three, two, one = instance.api.call(DraftList("shop"))
    restored = instance.json("draft", "restore", "--frame", "shop", "--id", one.id[:8])
    assert (restored["text"], restored["detached"]) == ("newer\n\nshared, and one", 2)
    with pytest.raises(BadInput):
        instance.api.call(DraftRestore("shop", one.id))
    instance.api.call(DraftDrop(two.id, "shop"))

    # A restore that does not fit changes neither.
    instance.api.call(DraftSet(full := "x" * 64 * 1024, "shop"))
    with pytest.raises(BadInput, match="64 KiB"):
        instance.api.call(DraftRestore("shop", three.id))
    assert texts(instance) == (full, ["three"])
