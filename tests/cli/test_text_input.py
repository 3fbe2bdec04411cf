"""Briefs and prompts, from words, files and standard input."""

import pytest

TEXT = "- Fix the café's 登录\n\n  second line"
SAVED = {
    "clean": f"{TEXT}\n".encode(),
    "no last newline": TEXT.encode(),
    "BOM": f"{TEXT}\n".encode("utf-8-sig"),
    "CRLF": f"{TEXT}\n".replace("\n", "\r\n").encode(),
}


def test_text_arrives_the_same_however_it_was_saved_or_given(instance):
    instance.project("shop", add=True)
    send = "prompt", "send", "--frame", "shop"
    for how, data in SAVED.items():
        (instance.home / "plan.md").write_bytes(data)
        assert instance.json(*send, "--file", "plan.md")["text"] == TEXT, how
    assert instance.json(*send, "--file", "-", input=TEXT)["text"] == TEXT
    assert instance.json(*send, TEXT)["text"] == TEXT
    assert "--help" in instance.run(*send, "--json", "--", "--help").stdout
    assert len(instance.json(*send, "--file", "-", input="x" * 65536)["text"]) == 65536
    assert instance.json("frame", "rename", "--frame", "shop", "--title", "-v")["title"] == "-v"


@pytest.mark.parametrize(
    ("text", "encoding"), [("plain", "utf-16"), ("plain", "utf-16-le"), ("café", "cp1252")]
)
def test_a_file_in_another_encoding_is_refused_by_name(instance, text, encoding):
    (instance.home / "plan.md").write_bytes(text.encode(encoding))
    error = instance.error("prompt", "send", "--file", "plan.md", status=2)
    assert "in plan.md" in error["message"]
    assert "UTF-8" in error["remedy"]


@pytest.mark.parametrize(("path", "why"), [("absent.md", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(instance, path, why):
    assert why in instance.error("prompt", "send", "--file", path, status=2)["message"]


def test_endless_input_is_refused_at_the_limit(instance):
    done = instance.execute("sh", "-c", "yes | swbctl task push --title T --brief-file -", status=2)
    assert "The brief is over the limit of 64 KiB." in done.stderr


def test_the_limit_counts_bytes(instance):
    error = instance.error("prompt", "send", "--file", "-", input="修" * 22000, status=2)
    assert error["message"] == "The prompt is over the limit of 64 KiB."
