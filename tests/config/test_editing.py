"""Edits to a config file as people write them."""

import tomllib

import pytest

from switchboard.config import editing

# NAME marks where the profile is meant; `work` elsewhere must stay.
FORMS = [
    """# my work set-up, see [profiles.work]
default_provider = "NAME"  # work
[projects.work]
max_depth = 2

# for work.
[profiles.NAME]  # the big model
kind = "claude"
command = ["claude", "--tag", "work"]

# a later one
[profiles.work-2]
kind = "codex"
env = { work = "work" }

[profiles.NAME.env]
work = "1"
""",
    '[profiles]\n"NAME" = { kind = "claude" }\nother.kind = "codex"',
    "\ufeffdefault_provider='NAME'\r\nprofiles.NAME.kind = 'claude'\r\nprofiles.NAME.env.A='1'\r\n",
]


@pytest.mark.parametrize("form", FORMS)
def test_renaming_changes_the_name_and_not_one_other_character(form):
    assert editing.renamed(form.replace("NAME", "work"), "work", "job") == form.replace(
        "NAME", "job"
    )


def test_a_profile_named_after_its_provider_keeps_that_provider():
    result = editing.renamed('[profiles.claude]  # mine\ncommand = ["claude"]\n', "claude", "job")
    assert result == '[profiles.job]  # mine\ncommand = ["claude"]\nkind = "claude"\n'


@pytest.mark.parametrize("form", ["", *FORMS])
def test_secrets_are_added_to_a_profile_however_it_is_written(form):
    source = form.replace("NAME", "job")
    result = editing.with_secret(editing.with_secret(source, "job", "A"), "job", "B")
    assert tomllib.loads(result.lstrip("\ufeff"))["profiles"]["job"]["secrets"] == ["A", "B"]
    assert result.count("#") == source.count("#")
    assert result.startswith("\ufeff") == source.startswith("\ufeff")


def test_a_linked_config_stays_a_link_with_its_mode(tmp_path):
    real, link = tmp_path / "dotfile", tmp_path / "config.toml"
    real.touch(0o640)
    link.symlink_to(real)
    editing.write(str(link), "a = 1\r\n")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"a = 1\r\n", 0o640)
