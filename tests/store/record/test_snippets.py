"""A snippet shows what was found."""

import pytest

from switchboard.store.snippets import cutter

FILLER = "ﬁller é 字 " * 300


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("WALRUS", "walrus"),
        ("zurich", "Zürich"),
        ("ログイン", "ﾛｸﾞｲﾝ"),
        ("filler auth_tok", "auth_token.py"),
        ("🚀", "🚀"),
    ],
)
def test_the_match_is_shown_from_deep_in_a_text_on_one_harmless_line(query, found):
    snippet = cutter(query)(f"{FILLER}\x1b[2J\n{found}\n{FILLER}")
    assert f"␛[2J {found} " in snippet
    assert snippet[0] == snippet[-1] == "…"
    assert len(snippet) <= 161
