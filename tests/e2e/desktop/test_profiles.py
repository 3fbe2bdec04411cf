"""Profiles, and their secrets in a real GNOME Keyring."""

import json
from uuid import uuid4

import psutil
import pytest

from switchboard.api.requests.profiles import ProfileList, ProfileRename, ProfileSetSecret
from switchboard.errors import BadInput
from tests.rigs.crashing import Crashes
from tests.rigs.instance import FAKE_AGENT
from tests.rigs.waiting import until

SECRET = "s3cr3t 'kéy' $HOME #{pid}"


def config_with(profile):
    return f"""# my settings
default_provider = "{profile}"  # by day

[profiles.{profile}]  # the big model
kind = "claude"
command = {json.dumps(FAKE_AGENT)}
env = {{ PLAIN = "yes" }}
secrets = ["TOKEN"]
"""


@pytest.fixture(autouse=True)
def config(instance):
    instance.config_file.write_text(config_with("work"))


def variables(instance):
    return psutil.Process(instance.wait_frame("shop", status="ready")["pid"]).environ()


def test_a_secret_reaches_its_agent_and_nothing_else_and_follows_a_rename(instance, session):
    session.start_keyring()
    instance.project(add=True)
    missing = instance.error("frame", "start", "--frame", "shop", status=1)
    assert "swbctl profile set-secret work TOKEN" in missing["remedy"]

    setting = "profile", "set-secret", "work", "TOKEN", "--request-id", uuid4()
    instance.run(*setting, input=f"\ufeff{SECRET}\r\n")
    instance.run("frame", "start", "--frame", "shop")
    assert variables(instance).items() >= {"TOKEN": SECRET, "PLAIN": "yes"}.items()
    instance.type("shop", "say hello")
    instance.wait_screen("shop", "● hello")
    instance.run("frame", "wait", "--frame", "shop")

    assert (instance.files_holding("s3cr3t"), instance.running("s3cr3t")) == ([], [])
    said = [instance.tmux("show-environment", "-g"), instance.tmux("show-options", "-g")]
    said += [instance.tmux("show-options", "-p", "-t", instance.pane("shop"))]
    said += [instance.run("profile", "list", "--json").stdout]
    assert "s3cr3t" not in "".join(said)

    assert instance.json("profile", "rename", "work", "office")["default"]
    assert instance.config_file.read_text() == config_with("office")
    assert session.keyring_entries() == ["office/TOKEN"]
    assert instance.frame("shop")["provider"] == "office"
    instance.run("frame", "stop", "--frame", "shop")
    instance.run("frame", "reopen", "--frame", "shop")
    assert variables(instance)["TOKEN"] == SECRET

    instance.run("profile", "set-secret", "codex", "OPENAI_API_KEY", input="other")
    listed = {each.name: each.secrets for each in instance.api.call(ProfileList())}
    assert (listed["codex"], listed["claude"]) == (("OPENAI_API_KEY",), ())


def test_an_absent_or_locked_keyring_is_an_error_and_changes_nothing(instance, session):
    def refusals():
        return {
            instance.error(*command, status=1, input="new")["code"]
            for command in (
                ("frame", "start", "--frame", "shop"),
                ("profile", "set-secret", "work", "OTHER"),
                ("profile", "rename", "work", "office"),
            )
        }

    instance.project(add=True)
    assert refusals() == {"keyring_absent"}
    session.start_keyring()
    instance.api.call(ProfileSetSecret("work", "TOKEN", SECRET))
    session.lock_keyring()
    assert refusals() == {"keyring_locked"}
    assert instance.config_file.read_text() == config_with("work")
    assert instance.frame("shop")["pid"] is None


def test_a_keyring_that_never_answers_delays_nobody_else(instance, session):
    keyring = psutil.Process(session.start_keyring().pid)
    instance.project(add=True)
    keyring.suspend()
    try:
        starting = instance.terminal("frame", "start", "--frame", "shop")
        until(lambda: instance.running("keyring_job"))
        instance.run("project", "add", instance.project("blog"))
        assert "locked" not in starting.text
        starting.wait_for("keyring is locked")
    finally:
        keyring.resume()


def test_a_rename_that_is_cut_short_at_any_step_is_finished_or_undone(instance, session):
    crashes = Crashes(instance)
    session.start_keyring()
    instance.api.call(ProfileSetSecret("work", "TOKEN", SECRET))
    instance.run("project", "add", instance.project(), "--provider", "work")
    name, outcomes = "work", set()
    for step, armed in crashes.at_each_step():
        with armed:
            instance.api.call(ProfileRename(name, f"p{step}"))
        before, name = name, instance.json("profile", "list")[0]["name"]
        outcomes.add("undone" if name == before else "finished")
        assert instance.frame("shop")["provider"] == name
        until(lambda: session.keyring_entries() == [f"{name}/TOKEN"], "one copy")  # noqa: B023
    assert outcomes == {"undone", "finished"}
    instance.run("frame", "start", "--frame", "shop")
    assert variables(instance)["TOKEN"] == SECRET


def test_bad_names_and_values_are_refused_and_never_repeated(instance):
    refused = {
        ProfileRename("wrok", "office"): "unknown_provider",
        ProfileRename("claude", "office"): "built_in_profile",
        ProfileRename("work", "codex"): "name_taken",
        ProfileRename("work", 'a"]\n[s3cr3t'): "bad_name",
        ProfileSetSecret("wrok", "TOKEN", "s3cr3t"): "unknown_provider",
        ProfileSetSecret("work", "TOKEN=s3cr3t", "x"): "bad_variable",
        ProfileSetSecret("work", "TOKEN", ""): "empty",
        ProfileSetSecret("work", "TOKEN", "s3cr3t\0"): "bad_secret",
        ProfileSetSecret("work", "TOKEN", "s3cr3t" * 20_000): "too_long",
    }
    for request, code in refused.items():
        with pytest.raises(BadInput) as caught:
            instance.api.call(request)
        assert caught.value.code == code
        assert "s3cr3t" not in str(caught.value)
    assert instance.config_file.read_text() == config_with("work")
