"""What a config file may say, and how a wrong one is explained."""

import os
import re
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as some

from switchboard.config import faults
from switchboard.config.reading import ConfigFile
from switchboard.config.schema import Config
from switchboard.errors import BadInput
from switchboard.providers.table import PROVIDERS

GUIDE = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
EXAMPLES = re.findall(r"^```toml\n(.*?)^```", GUIDE, re.M | re.S)
# The line that is to be named ends in "#!".
MISTAKES = [
    ('defualt_provider = "claude" #!', "unknown key `defualt_provider`. Did you mean `default_pr"),
    ("\n[veiw] #!\nnotify = true", "Did you mean `view`?"),
    ('[defaults]\ntask_push = "explict" #!', 'cannot be "explict". Did you mean `explicit`?'),
    ('[defaults]\nmax_depth = "8" #!', "from 1 to 64, without quotes"),
    ("[defaults]\nmax_depth = true #!", "`max_depth` cannot be true."),
    ("[defaults]\nmax_depth = 0 #!", "from 1 to 64"),
    ('[defaults]\nworktree_setup = "npm ci" #!', "Give a list of texts"),
    ("max_depth = 2 #!", "belongs under [defaults] or [projects.NAME]"),
    ('[view]\ndefault_provider = "codex" #!', "belongs at the top of the file"),
    ('default_provider = "Claude" #!', "Did you mean `claude`?"),
    ('[profiles.work] #!\ncommand = ["claude"]', "has no kind"),
    ('[profiles.a]\nkind = "shell"\n[profiles.b]\nkind = "codx" #!', "Did you mean `codex`?"),
    ("[profiles.claude]\ncommand = [] #!", "cannot be []"),
    ('[profiles.claude]\nenv = "KEY=hush" #!', "`env` cannot be that. Give a table"),
    ('[keys]\nnext_fram = "M-y" #!', "Did you mean `next_frame`?"),
    ('[keys]\nhelp = "Alt+y" #!', 'such as "M-j"'),
    ('[keys]\nhelp = "M-j" #!', "is also `next_frame`"),
    ('[keys]\nhelp = "h" #!', "could no longer be typed"),
    ("[projects.a]\nmax_depth = 2\n[defaults]\nmax_depth = 99 #!", "cannot be 99"),
    ("[projects.ab]\n[projects.'a.b']\nmax_depth = 99 #!", "cannot be 99"),
    ("view.notify = true\n\nview.sidebar_width = 1 #!", "from 16 to 120"),
    ('on_status = ["""\n[view]\nnotify = 1\n"""]\n[view]\nnotify = 1 #!', "true or false"),
    ('[profiles.kind]\ncommand = ["kind = x"]\n# kind = 1\nkind = 7 #!', "text in quotes"),
    ("[[profiles]] #!\nname = 1", "Give a table."),
    ("\ndefault_provider = claude #!", "Text goes in quotes"),
    ("\ndefault_provider = “claude” #!", "U+201C"),
    ("\ndefault_provider =\xa0'claude' #!", "U+00A0"),
    ("[view]\n[view] #!", "not valid TOML (Cannot declare"),
    ('\non_status = ["a", #!\n\n', "not valid TOML"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


def read(path, data=None):
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return ConfigFile(str(path), PROVIDERS).checked()


def complaint(path, data=None):
    with pytest.raises(BadInput) as raised:
        read(path, data)
    assert raised.value.message.startswith(f"{path}: ")
    return str(raised.value)


def saved_forms(text):
    windows = text.replace("\n", "\r\n")
    return text, text.rstrip("\n"), windows, f"\ufeff{text}", f"\ufeff{windows}"


@pytest.mark.parametrize(("text", "said"), MISTAKES)
def test_a_mistake_is_reported_with_its_line_and_what_was_meant(path, text, said):
    line = text.partition("#!")[0].count("\n") + 1
    for form in saved_forms(text):
        assert f": line {line}: " in complaint(path, form)
        assert said in complaint(path)
        assert "hush" not in complaint(path)


def test_the_guides_examples_read_the_same_however_they_are_saved(path):
    assert EXAMPLES
    for example in EXAMPLES:
        first, *others = (read(path, form) for form in saved_forms(example))
        assert first != Config()
        assert all(other == first for other in others)


def test_the_guide_has_every_key():
    assert not [key for key in faults.settings() if f"`{key[-1]}`" not in GUIDE]


def test_every_key_refuses_a_date(path):
    for key in faults.settings():
        assert f"line 2: `{key[-1]}` cannot be" in complaint(
            path, f"\n{'.'.join(key)} = 2020-01-02"
        )


def test_no_file_and_an_empty_one_give_the_defaults(path):
    assert read(path) == read(path, "") == Config()


def test_a_project_starts_from_the_defaults_wherever_they_stand(path):
    config = read(path, "[projects.shop]\nmax_depth = 2\n[defaults]\nmax_background = 3")
    shop, other = config.policy("shop"), config.policy("other")
    assert (shop.max_depth, shop.max_background) == (2, 3)
    assert (other.max_depth, other.max_background) == (8, 3)


def test_a_file_is_read_up_to_one_mebibyte(path):
    whole = "view.notify = false\n#".ljust(1 << 20)
    assert read(path, whole).view.notify is False
    assert "over the limit of 1 MiB" in complaint(path, whole + " ")
    path.unlink()
    path.symlink_to("/dev/zero")
    assert "over the limit of 1 MiB" in complaint(path)


def test_another_encoding_is_refused_at_its_line(path):
    assert "line 2: the text is not UTF-8" in complaint(path, "\n# café".encode("cp1252"))
    assert "line 1: the text is not UTF-8" in complaint(path, "[view]".encode("utf-16"))


@pytest.mark.parametrize("value", ["[" * 5000, "9" * 5000], ids=["deep", "long"])
def test_a_value_that_the_parser_cannot_hold_is_refused(path, value):
    assert "Remove that value" in complaint(path, f"on_status = {value}")


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (os.mkdir, "Is a directory"),
        (os.mkfifo, "it is a pipe"),
        (lambda path: path.symlink_to("moved.toml"), "No such file"),
        (lambda path: path.symlink_to(path), "symbolic links"),
    ],
)
def test_what_is_not_a_readable_file_is_not_taken_for_no_config(path, make, said):
    make(path)
    assert said in complaint(path)


WORDS = some.sampled_from(sorted({*sum(faults.settings(), ()), "", "1", "true", "a.b", 'q"', "é"}))
VALUES = some.recursive(
    WORDS | some.integers(-1, 70) | some.booleans(),
    lambda inner: some.lists(inner, max_size=2) | some.dictionaries(WORDS, inner, max_size=3),
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(some.dictionaries(WORDS, VALUES, max_size=3))
def test_any_document_is_read_or_refused_at_one_of_its_lines(tmp_path_factory, document):
    text = tomlkit.dumps(document)
    assert tomllib.loads(text) == document
    try:
        read(tmp_path_factory.getbasetemp() / "any.toml", text)
    except BadInput as error:
        line = int(re.search(r": line (\d+): ", error.message)[1])
        assert 1 <= line <= text.count("\n")
