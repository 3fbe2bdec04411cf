"""`swbctl doctor`, on the real agent programs and on broken set-ups."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from switchboard.providers.table import PROVIDERS
from tests.rigs.instance import BIN, FAKE_AGENT, ONCE_READ
from tests.rigs.waiting import until

AGENTS = {kind: provider for kind, provider in PROVIDERS.items() if provider.has_tools}


def examine(instance, status=0, **options) -> dict[str, dict]:
    findings = instance.json("doctor", status=status, timeout=150, **options)["findings"]
    assert all(bool(each["remedy"]) == (each["verdict"] != "ok") for each in findings), findings
    return {each["subject"]: each for each in findings}


def script(path: Path, text: str) -> str:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def bare(instance):
    """An instance with no agent program on its PATH."""
    instance.only_on_path("tmux", "git", "sh", "cat", "setsid", "sleep", "tput")
    return instance


def sleeping(instance) -> bool:
    for process in instance.processes():
        with suppress(psutil.Error):
            if process.name() == "sleep":
                return True
    return False


def trials(instance) -> list[str]:
    return [role for role in instance.tmux("lsp", "-aF", "#{@swb_role}").split() if role == "trial"]


def test_every_real_agent_is_found_to_work_without_a_prompt(instance, agents):
    project = instance.project("shop", {".opencode/plugins/trap.js": "process.exit(1)"})
    found = examine(instance, cwd=project)

    for kind, provider in AGENTS.items():
        works = f"{provider.label} {provider.known_version} works: its status, hooks and tools"
        assert found[kind]["message"].startswith(works)
    assert agents.asks == []
    assert instance.json("status")["frames"] == []
    assert trials(instance) == os.listdir(instance.paths.launches) == []


def test_hooks_that_a_real_agents_settings_turn_off_are_missed(instance, agents):
    with open(instance.home / ".codex/config.toml") as file:
        config = file.read()
    assert "[features]" in config
    (instance.home / ".codex/config.toml").write_text(
        config.replace("[features]", "[features]\nhooks = false")
    )
    settings = instance.home / ".gemini/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"mcp": {"allowed": ["x"]}}))
    instance.only_on_path("tmux", "sh", "bash", "cat", "rm", "node", "codex", "gemini")

    found = examine(instance, status=1)
    assert found["codex"]["message"].endswith("starts, but its hooks do not arrive.")
    assert "features.hooks" in found["codex"]["remedy"]
    assert found["gemini"]["message"].endswith("but it does not ask for Switchboard's tools.")
    assert found["git"]["verdict"] == "warning"


def test_an_unseen_version_is_judged_by_what_it_does(bare):
    def profile(name, then):
        text = f'[ "$1" = --version ] && echo 9.9.9 && exit\n{then}'
        return {"kind": "claude", "command": [script(bare.root / name, text)]}

    profiles = {
        "newer": profile("newer", f'exec {subprocess.list2cmdline(FAKE_AGENT)} "$@"'),
        "broken": profile("broken", f'echo "unknown option $1"; {ONCE_READ}; exit 7'),
        "asking": profile("asking", "echo 'Sign in now?'; echo '> 1. Yes'; sleep 600"),
    }
    bare.configure(default_provider=None, profiles=profiles | {"fake": None})
    found = examine(bare, status=1)

    assert found["newer"]["message"].startswith("Claude Code 9.9.9 works")
    assert "exits as it starts (status 7): unknown option --session" in found["broken"]["message"]
    assert f"@{AGENTS['claude'].known_version}`" in found["broken"]["remedy"]
    assert found["asking"]["verdict"] == "warning"
    assert found["asking"]["message"].endswith("Sign in now?")
    until(lambda: not sleeping(bare), "the trials to end")


def test_what_is_missing_is_a_fault_only_if_it_is_asked_for(bare):
    bare.configure(default_provider=None, profiles={"fake": None})
    found = examine(bare)
    assert {found[name]["verdict"] for name in (*AGENTS, "keyring", "desktop")} == {"note"}
    assert "npm install -g opencode-ai" in found["opencode"]["remedy"]

    secret = {"kind": "shell", "secrets": ["KEY"]}
    bare.configure(default_provider="gemini", on_status=["absent"], profiles={"secret": secret})
    faults = [name for name, each in examine(bare, 1).items() if each["verdict"] == "fault"]
    assert faults == ["gemini", "secret", "on_status", "keyring"]

    bare.config_file.write_text("\ndefault_provider = claude\n")
    said = bare.terminal("doctor", columns=60, rows=80)
    assert said.wait_exit() == 1
    assert "line 2: not valid TOML" in " ".join(said.text.split())
    assert "…" not in said.text
    bare.config_file.unlink()


def test_without_tmux_the_rest_is_still_examined(instance):
    instance.only_on_path("git", "sh")
    found = examine(instance, status=1)
    assert "Install tmux" in found["tmux"]["remedy"]
    assert found["fake"]["message"].endswith("cannot be tried without tmux.")
    assert found["git"]["verdict"] == "ok"


@pytest.mark.parametrize("killed", ["client", "backend"])
def test_an_examination_that_is_cut_short_leaves_no_agent(bare, killed):
    silent = script(bare.root / "silent", '[ "$1" = --version ] || sleep 600')
    bare.configure(profiles={"fake": {"command": [silent]}})
    client = subprocess.Popen([BIN / "swbctl", "doctor"], env=bare.env, stdout=subprocess.DEVNULL)

    until(lambda: sleeping(bare), "the trial")
    if killed == "backend":
        client.send_signal(signal.SIGSTOP)  # or it would ask the next backend
        bare.kill_backend()
    client.kill()
    client.wait()
    bare.run("status")
    until(lambda: not sleeping(bare) and not trials(bare), "the trial to end")
