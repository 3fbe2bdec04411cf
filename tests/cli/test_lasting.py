"""Commands that last: watching, waiting, progress and Ctrl+C."""

import json
import subprocess
from contextlib import contextmanager

from tests.rigs.instance import BIN


@contextmanager
def running(instance, *arguments):
    command = [BIN / "swbctl", *arguments, "--json"]
    with subprocess.Popen(command, env=instance.env, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def in_mid_turn(instance):
    instance.start("shop")
    instance.type("shop", "hold then say All done")
    instance.wait_frame("shop", status="working")


def test_watch_brings_a_killed_backend_back_and_waits_for_a_stopped_one(instance):
    with running(instance, "watch") as watch:
        statuses = map(json.loads, watch.stdout)
        assert next(statuses)["projects"] == []
        instance.kill_backend()
        assert next(statuses)["projects"] == []

        instance.run("backend", "stop")
        assert not instance.json("backend", "status")["running"]
        instance.project("shop", add=True)
        assert next(each for each in statuses if each["projects"])["projects"][0]["name"] == "shop"


def test_watch_ends_with_its_reader(instance):
    done = instance.execute("bash", "-c", "set -o pipefail; swbctl watch --json | head -n 1")
    assert json.loads(done.stdout)["frames"] == []


def test_on_a_terminal_watch_redraws_in_place_until_ctrl_c(instance):
    terminal = instance.terminal("watch")
    terminal.wait_for("No frames yet")
    instance.project("shop", add=True)
    terminal.wait_for("stopped")
    assert "No frames yet" not in terminal.text
    terminal.press("C-c")
    assert terminal.wait_exit() == 130
    assert "Traceback" not in terminal.text


def test_a_long_wait_shows_progress_and_outlives_the_backend(instance):
    in_mid_turn(instance)
    terminal = instance.terminal("frame", "wait", "--frame", "shop")
    terminal.wait_for("Waiting for the agent…")
    instance.kill_backend()
    instance.release()
    assert terminal.wait_exit() == 0
    assert terminal.text.strip() == "All done"


def test_a_wait_ends_at_its_timeout_or_at_ctrl_c(instance):
    in_mid_turn(instance)
    assert instance.error("frame", "wait", "--frame", "shop", "--timeout", "0.1", status=4)
    terminal = instance.terminal("frame", "wait", "--frame", "shop")
    terminal.wait_for("Waiting for the agent…")
    terminal.press("C-c")
    assert terminal.wait_exit() == 130
    assert terminal.lines[0].strip() == "Interrupted."
