"""Hosts that are hard to reach, and what the user is told to do about each."""

import shutil
import subprocess

from switchboard.version import VERSION
from tests.rigs.instance import BIN
from tests.rigs.sshd import new_key, wait_host
from tests.rigs.waiting import until

BARE_PATH = "/usr/bin:/bin"


def trouble(instance, name) -> str:
    """Why the host is offline, and the remedy."""
    error = instance.error("host", "connect", name, status=3)
    assert error["code"] == "host_offline"
    return f"{error['message']} {error['remedy']}"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_a_missing_swbctl_and_another_version_each_get_their_remedy(instance, make_host):
    box = make_host()
    box.env["PATH"] = BARE_PATH
    box.introduce(instance, "box")
    assert not instance.json("host", "add", "box", "box")["online"]
    assert "swbctl host add box box --swbctl PATH" in trouble(instance, "box")

    installed = box.instance.home / ".local/bin/swbctl"
    older = "import switchboard.version as v; v.VERSION = '0.0.7'; import switchboard_app.__main__"
    script(installed, f'exec {BIN}/python -c "{older}" "$@"')
    said = trouble(instance, "box")
    assert f"is 0.0.7, and this one is {VERSION}" in said and "pipx install --force" in said
    script(installed, "echo 'No module named msgspec' >&2; exit 1")
    assert "No module named msgspec" in trouble(instance, "box")

    script(box.instance.home / "my tool's/swb", f'exec {BIN}/swbctl "$@"')
    instance.run("host", "add", "box", "box", "--swbctl", "~/my tool's/swb")
    assert instance.json("host", "connect", "box")["online"]


def test_banners_a_jump_host_long_names_and_a_login_only_path_all_work(make_instance, make_host):
    instance, name = make_instance(state="100% " + "h" * 200), "n" * 60
    gate, box = make_host(), make_host(state="s" * 200)
    remote = box.instance
    box.env["PATH"] = BARE_PATH
    (banner := remote.root / "banner").write_text("Authorised use only\n")
    box.settings.append(f"Banner {banner}")
    (remote.home / ".bashrc").write_text("printf 'Welcome\\n\\377 no newline'; echo Hi >&2\n")
    (remote.home / ".bash_profile").write_text(f". ~/.bashrc; PATH={remote.env['PATH']}\n")
    gate.introduce(instance, "gate")
    for_logins = "RequestTTY force", "RemoteCommand top"
    box.add(instance, name, settings=["ProxyJump gate", *for_logins])

    terminal = instance.terminal("start", remote.project(), "--host", name)
    remote.wait_frame("shop", status="ready")
    terminal.wait_for("@nnn")
    terminal.submit("hello")
    terminal.wait_for("Heard: hello")
    assert (gate.connections, box.connections) == (1, 1)


def test_the_remote_command_means_the_same_to_other_shells(instance, make_host):
    box = make_host()
    box.introduce(instance, "box")
    chosen = box.instance.root / "shell"
    box.settings.append(f'ForceCommand "$(cat {chosen})" -c "$SSH_ORIGINAL_COMMAND"')
    for shell in ("fish", "zsh", "tcsh"):
        chosen.write_text(shutil.which(shell))
        instance.run("host", "add", "box", "box")
        assert instance.json("host", "connect", "box")["online"], shell
        instance.run("host", "remove", "box")


def test_ssh_asks_its_questions_only_in_host_connect(instance, make_host):
    box = make_host()
    locked = instance.root / "locked"
    (box.folder / "authorized").write_text(new_key(locked, "open sesame"))
    script(instance.root / "askpass", f"touch {instance.root}/asked")
    instance.env |= {"DISPLAY": ":none", "SSH_ASKPASS": str(instance.root / "askpass")}
    box.introduce(instance, "box", known=False, key=locked)
    instance.run("host", "add", "box", "box")
    assert "host key is not known" in trouble(instance, "box")
    assert (instance.root / "known_hosts").read_text() == ""

    terminal = instance.terminal("host", "connect", "box")
    terminal.wait_for("continue connecting")
    terminal.type("yes\r")
    terminal.wait_for("Enter passphrase")
    terminal.type("open sesame\r")
    assert terminal.wait_exit() == 0 and "box is online" in terminal.text
    assert instance.json("project", "list", "--host", "box") == []

    box.cut()
    box.mend()
    wait_host(instance, "box", problem="It asks for a password, or for another key.")
    assert "swbctl host connect box" in instance.run("status").stdout
    for half in box.folder.glob("host*"):
        half.unlink()
    new_key(box.folder / "host")
    assert "host key has changed" in trouble(instance, "box")
    assert not (instance.root / "asked").exists()


def test_the_ssh_agent_of_a_later_shell_signs_in_and_is_forwarded(instance, make_host):
    box, socket = make_host(), instance.root / "agent"
    held = shutil.move(box.key, instance.root / "held")
    settings = "IdentityAgent SSH_AUTH_SOCK", "ForwardAgent yes"
    box.introduce(instance, "box", settings=settings)
    instance.run("host", "add", "box", "box")
    assert "asks for a password" in trouble(instance, "box")

    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        try:
            until(socket.exists, "the ssh agent")
            instance.env["SSH_AUTH_SOCK"] = str(socket)
            instance.execute("ssh-add", held)
            instance.run("host", "connect", "box")
            instance.run("start", box.instance.project(), "--host", "box")
            box.instance.wait_frame("shop", status="ready")
            box.instance.type("shop", 'run "ssh-add -l"')
            box.instance.wait_screen("shop", "ED25519")
        finally:
            agent.terminate()


def test_a_link_that_goes_silent_is_noticed_as_soon_as_the_config_says(instance, box):
    hasty = "-o", "ServerAliveInterval=1", "-o", "ServerAliveCountMax=1"
    instance.configure(ssh={"command": ["ssh", "-F", str(instance.root / "ssh_config"), *hasty]})
    until(lambda: box.connections > 1, "a connection with the new options")
    wait_host(instance, "box", online=True)
    box.mode = "hanging"
    wait_host(instance, "box", online=False)
    assert instance.error("project", "recent", "--host", "box", status=3)["code"] == "host_offline"
