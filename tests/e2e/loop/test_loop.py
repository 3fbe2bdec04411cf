"""Down two levels and back, on the real programs."""

import pytest

from tests.rigs.script import SENTENCE


@pytest.mark.parametrize(("upper", "lower"), [("claude",) * 2, ("codex",) * 2, ("claude", "codex")])
def test_workspace_child_grandchild_and_back(sit_down, upper, lower):
    person = sit_down(upper)
    down = f"push Child '[[say child here]]' provider={lower}"
    deeper = "push Grandchild '[[say grandchild here]]'"
    up = "complete '[[say child again]]' then say deep findings"
    home = "complete '[[say home again]]' then say the whole story"

    person.ask("shop/child", down, "child here")
    person.ask("shop/grandchild", deeper, "grandchild here")
    person.ask("shop/child", up, "child again")
    person.ask("shop", home, "home again")

    assert person.received("shop") == [down, SENTENCE]
    assert person.received("shop/child") == [SENTENCE, deeper, SENTENCE, home]
    assert person.received("shop/grandchild") == [SENTENCE, up]
    for frame, texts in {
        "shop": ["home again"],
        "shop/child": ["child here", "child again"],
        "shop/grandchild": ["grandchild here"],
    }.items():
        claims = person.claims(frame)
        assert all(text in claim for text, claim in zip(texts, claims, strict=True))
    assert person.frame("shop/grandchild")["provider"] == lower
    assert person.recoveries() == []

    person.terminal.wait_for("Result from Child")
    person.terminal.press("M-i")
    person.terminal.wait_for("the whole story")
    kept = person.instance.json("frame", "result", "--frame", "shop/grandchild")
    assert kept["answer"] == "deep findings"
    assert "deep findings" in kept["screen"]
