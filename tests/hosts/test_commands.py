"""Commands that reach another host through a real sshd."""

import fcntl
import json
import re
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from switchboard.api.requests.tasks import PromptSend
from tests.rigs.instance import BIN
from tests.rigs.sshd import wait_host
from tests.rigs.waiting import until

AWKWARD = """it's "a" $(touch owned) `id` \\n #{x} ; * 修复 ,"host":"x" """.strip()


def frames_of(status, host):
    return {frame["name"]: frame for frame in status["frames"] if frame["host"] == host}


def test_a_host_takes_every_command_over_one_connection_and_shows_in_the_status(instance, box):
    remote, on_box = box.instance, ("--host", "box")
    folder = remote.project("my app: it's #1")
    (remote.home / ".bash_profile").write_text("export FROM_PROFILE=yes\n")
    instance.env["LOCAL_SECRET"] = "stays here"
    instance.project("shop", add=True)

    assert instance.json("project", "add", folder, "--name", "shop", *on_box)["host"] == "box"
    view = instance.json("start", "shop", "--no-attach", *on_box)
    assert (view["host"], view["id"]) == ("box", remote.json("view", "list")[0]["id"])
    started = remote.wait_frame("shop", status="ready")
    variables = psutil.Process(started["pid"]).environ()
    assert variables["FROM_PROFILE"] == "yes" and "LOCAL_SECRET" not in variables

    once = "frame", "new", "--project", "shop", "--here", "--request-id", uuid.uuid4()
    child = instance.json(*once, "--title", AWKWARD, *on_box)
    assert instance.json(*once, "--title", AWKWARD, *on_box)["id"] == child["id"]
    assert child["title"] == remote.frame(child["id"])["title"] == AWKWARD
    instance.run("prompt", "send", "--frame", child["id"], "[[say Hello]]", *on_box)
    assert instance.json("frame", "wait", "--frame", child["id"], *on_box)["answer"] == "Hello"

    status = instance.wait_status(lambda now: len(frames_of(now, "box")) == 2 and now)
    assert [project["host"] for project in status["projects"]] == [status["host"], "box"]
    assert [view["host"] for view in status["views"]] == ["box"]
    alone = instance.json("status", *on_box)
    assert alone["host"] == "box" and alone["frames"] == list(frames_of(alone, "box").values())
    assert "box" in instance.run("status").stdout
    unknown = instance.error("frame", "show", "--frame", "x", *on_box, status=2)
    assert "`swbctl --host box frame list --all`" in unknown["remedy"]
    assert "Did you mean `box`?" in instance.error("status", "--host", "bax", status=2)["remedy"]
    assert box.connections == 1

    instance.run("host", "remove", "box")
    assert instance.json("host", "list") == [] and not frames_of(instance.json("status"), "box")
    assert remote.frame("shop")["pid"] == started["pid"]


def test_an_offline_host_keeps_its_last_state_refuses_changes_and_comes_back(instance, box):
    remote, on_box = box.instance, ("--host", "box")
    remote.start("shop")
    remote.type("shop", "hold")
    instance.wait_frame("shop", status="working", host="box")
    command = [BIN / "swbctl", "frame", "wait", "--frame", "shop", "--json", *on_box]
    before = box.received
    with subprocess.Popen(command, env=instance.env, stdout=subprocess.PIPE) as waiting:
        until(lambda: box.received > before + 200, "the wait to reach the host")
        box.cut()
        instance.wait_frame("shop", status="offline")
        refusal = instance.error("frame", "stop", "--frame", "shop", *on_box, status=3)
        assert refusal["code"] == "host_offline"
        assert instance.json("frame", "show", "--frame", "shop", *on_box)["status"] == "offline"
        assert "box is offline" in instance.run("status", *on_box).stdout
        remote.release()
        box.mend()
        assert json.loads(waiting.communicate()[0])["outcome"] == "completed"
    instance.wait_frame("shop", status="ready")

    box.cut()
    box.mode = "hanging"
    instance.run("backend", "stop")
    status = instance.json("status")
    assert [each["status"] for each in (*status["frames"], *status["views"])] == ["offline"] * 2
    assert instance.start("local")["status"] == "ready"


def test_a_remote_recovery_shows_here_with_the_command_that_runs_it_there(instance, box):
    remote = box.instance
    lost = remote.start("shop")
    remote.tmux("kill-server")
    [recovery] = instance.wait_status(lambda status: status["recoveries"])
    assert recovery["host"] == "box" and instance.json("recovery", "list") == []
    shown = re.search(r"swbctl (recovery run .*)", instance.run("status").stdout)
    instance.run(*shown[1].split())
    assert instance.wait_frame("shop", host="box", status="ready")["pid"] != lost["pid"]


def test_a_stopped_backend_stays_stopped_and_a_killed_one_returns(instance, box):
    remote, on_box = box.instance, ("--host", "box")
    first = instance.json("backend", "status", *on_box)
    assert first["store"] == remote.paths.store
    psutil.Process(first["pid"]).kill()
    until(lambda: remote.json("backend", "status")["pid"] not in (None, first["pid"]))

    assert not instance.json("backend", "stop", *on_box)["running"]
    wait_host(instance, "box", problem="Its backend was stopped.")
    assert not instance.json("backend", "status", *on_box)["running"]
    assert not remote.json("backend", "status")["running"]
    assert instance.json("project", "list", *on_box) == []
    wait_host(instance, "box", online=True)


def test_a_backend_that_is_suspended_hangs_no_command_and_its_host_is_offline(instance, box):
    remote = box.instance
    remote.project("shop", add=True)
    instance.wait_frame("shop", host="box")
    backend = psutil.Process(remote.json("backend", "status")["pid"])
    backend.suspend()
    with ThreadPoolExecutor() as pool:
        there = pool.submit(remote.error, "status", status=1)
        from_here = instance.error("project", "recent", "--host", "box", status=1)
    assert there.result()["code"] == from_here["code"] == "backend_stuck"
    instance.wait_frame("shop", status="offline")

    remote.execute("sh", "-c", there.result()["remedy"].split("`")[1])
    instance.wait_frame("shop", status="stopped")


def test_a_host_whose_store_is_held_for_an_upgrade_refuses_changes_until_it_is_free(instance, box):
    remote, renaming = box.instance, ("frame", "rename", "--frame", "shop", "--title", "Later")
    remote.project("shop", add=True)
    instance.wait_frame("shop", host="box")
    with open(f"{remote.paths.run}/start.lock") as starting:  # held while a backend migrates
        fcntl.flock(starting, fcntl.LOCK_EX)
        remote.kill_backend()
        instance.wait_frame("shop", status="offline")
        assert "restarting" in instance.error(*renaming, "--host", "box", status=3)["message"]
    assert instance.wait_frame("shop", status="stopped")["title"] == "shop"


def test_many_large_requests_at_once_each_get_their_own_answer(instance, box):
    box.instance.project("shop", add=True)

    def echoed(number):
        text = f"{number} 修'\"\n" * 6000
        return instance.api.call(PromptSend(frame="shop", text=text), host="box").text == text

    with ThreadPoolExecutor(30) as pool:  # sshd allows ten sessions to a connection
        assert all(pool.map(echoed, range(30)))
    assert box.connections == 1


def test_hosts_that_know_each_other_list_each_frame_once(instance, box, make_host):
    other = make_host()
    box.add(other.instance, "box")
    other.add(box.instance, "other")
    other.instance.project("far", add=True)
    box.instance.project("near", add=True)
    box.instance.wait_frame("far", host="other")
    instance.wait_frame("near", host="box")

    box.introduce(instance, "again")
    instance.run("host", "add", "again", "again")
    wait_host(instance, "again", problem="It is the same Switchboard as box.")
    for arguments in (["status"], ["status", "--host", "box"]):
        assert [frame["name"] for frame in instance.json(*arguments)["frames"]] == ["near"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["two words", "box"], "bad_name"),
        (["--", "box", "-oProxyCommand=true"], "bad_target"),
        (["box", "a;b"], "bad_target"),
        (["box", "box", "--swbctl", "swbctl"], "bad_path"),
    ],
)
def test_a_bad_host_is_refused(instance, arguments, code):
    done = instance.run("host", "add", "--json", *arguments, status=2)
    assert json.loads(done.stdout)["error"]["code"] == code
    assert instance.json("host", "list") == []
