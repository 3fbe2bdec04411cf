"""Switchboard installed outside the checkout runs the whole loop, and can be upgraded in use."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from switchboard.version import VERSION

pytestmark = pytest.mark.timeout(600)  # the first run downloads every library

LOOP = 'push "Fix it" "[[complete Fixed then say last words]]"'


def install(source, installer, python, requirement, prefix):
    """Gives the folder that has `swbctl`."""
    places = {"PIPX_HOME": prefix / "pipx", "PIPX_MAN_DIR": prefix / "share/man"}
    places |= {"UV_TOOL_DIR": prefix / "uv", "UV_TOOL_BIN_DIR": prefix / "bin"}
    if installer == "pip":
        source.run(python, "-m", "venv", prefix)
    command = {
        "pip": [prefix / "bin/pip", "install"],
        "pipx": ["pipx", "install", "--python", python],
        "uv": ["uv", "tool", "install", "--force", "--python", python],
    }[installer]
    source.run(*command, requirement, PIPX_BIN_DIR=prefix / "bin", **places)
    return prefix / "bin"


def use(instance, folder):
    """Nothing of the checkout's environment is left on the instance's PATH."""
    rest = instance.env["PATH"].split(os.pathsep)
    others = (each for each in rest if not os.path.exists(f"{each}/swbctl"))
    instance.env["PATH"] = os.pathsep.join([str(folder), *others])
    return folder / "swbctl"


def finish_the_loop(instance, terminal):
    terminal.submit(LOOP)
    assert instance.wait_frame("shop/fix-it", state="closed")["outcome"] == "completed"
    terminal.wait_for("Claimed:")
    instance.wait_frame("shop", status="ready")
    assert (
        "last words"
        in instance.execute("swbctl", "frame", "result", "--frame", "shop/fix-it").stdout
    )


# Each installer, origin, extra and Python is met, and each pair of the last three.
@pytest.mark.parametrize(
    ("installer", "origin", "extra", "python"),
    [
        ("pip", "git", "", "this"),
        ("pipx", "wheel", "", "newest"),
        ("uv", "git", "[desktop]", "newest"),
        ("uv", "wheel", "[desktop]", "this"),
    ],
)
def test_an_installed_copy_runs_the_loop(
    instance, source, tmp_path, installer, origin, extra, python
):
    url = source.wheel().as_uri() if origin == "wheel" else source.git_url()
    python = sys.executable if python == "this" else os.path.realpath(shutil.which("python-newest"))
    prefix = tmp_path / "prefix"
    swbctl = use(instance, install(source, installer, python, f"swbctl{extra} @ {url}", prefix))
    shutil.rmtree(source.folder)

    terminal = instance.terminal("start", program=swbctl, cwd=instance.project("shop"))
    terminal.wait_for("Scripted agent")
    instance.wait_frame("shop", status="ready")
    finish_the_loop(instance, terminal)
    terminal.wait(lambda: any("shop" in line[:20] for line in terminal.lines), "the sidebar")

    assert "complete" in instance.execute(swbctl, "completion", "fish").stdout
    assert installer == "uv" or (prefix / "share/man/man1/swbctl.1").exists()
    tray = json.loads(instance.execute(swbctl, "tray", "--json", status=1).stdout)["error"]
    assert ("[desktop]" in tray["remedy"]) is (not extra)


def test_the_wheel_holds_every_file_of_the_packages_and_no_test(source):
    with zipfile.ZipFile(source.wheel()) as wheel:
        names = set(wheel.namelist())
    parts = (source.folder / part for part in ("app", "backend", "cli", "desktop"))
    files = {str(f.relative_to(part)) for part in parts for f in part.rglob("*") if f.is_file()}
    ours = f"swbctl-{VERSION}."
    assert {name for name in names if not name.startswith(ours)} == files
    assert f"{ours}dist-info/licenses/LICENSE" in names


def test_an_upgrade_in_place_keeps_a_running_agent_with_its_hooks_and_tools(
    instance, source, tmp_path
):
    def install_version(text):
        version.write_text(text)
        return install(source, "uv", sys.executable, source.wheel(), tmp_path / "prefix")

    def backend():
        return json.loads(instance.execute(swbctl, "backend", "status", "--json").stdout)

    version = source.folder / "backend/switchboard/version.py"
    present = version.read_text()
    swbctl = use(instance, install_version(present))
    terminal = instance.terminal("start", program=swbctl, cwd=instance.project("shop"))
    terminal.wait_for("Scripted agent")
    terminal.submit("call switchboard_current then say Before")
    instance.wait_frame("shop", status="ready", line="Before")
    terminal.submit("hold then say Survived")
    instance.wait_frame("shop", status="working")
    before = json.loads(instance.execute(swbctl, "frame", "list", "--json").stdout)[0]
    assert backend()["version"] == VERSION

    install_version(later := present.replace(VERSION, "99.0.0"))
    instance.execute(swbctl, "status")
    assert backend()["version"] == "99.0.0"
    instance.wait_frame("shop", status="working")
    instance.release()
    instance.wait_frame("shop", status="ready", pid=before["pid"], session=before["session"])
    finish_the_loop(instance, terminal)

    earlier = backend()["pid"]
    install_version(f"{later}# Another commit of the same version.\n")
    instance.execute(swbctl, "status")
    assert backend()["pid"] != earlier
    terminal.submit("call switchboard_current then say After")
    instance.wait_frame("shop", status="ready", line="After", pid=before["pid"])
