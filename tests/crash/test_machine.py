"""Faults of the machine: its disk, its folders and its clock."""

import json
import os
import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from switchboard.api.requests.frames import FrameRename, FrameStart, FrameStop, FrameWait
from switchboard.api.requests.tasks import PromptSend, TaskPush
from switchboard.store.opening import MIGRATIONS, migrate
from tests.rigs.instance import BIN
from tests.rigs.waiting import until


def test_when_nothing_can_be_written_changes_are_refused_whole_and_events_wait(instance, desk):
    desk.open()
    desk.hold("shop", after="say Said on a full disk")
    backend = psutil.Process(instance.json("backend", "status")["pid"])
    limits = backend.rlimit(resource.RLIMIT_FSIZE)
    backend.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))

    desk.refused(TaskPush("Fix", "Brief", frame="shop"), "store_unusable", 1)
    desk.refused(FrameRename("Other", "shop"), "store_unusable", 1)
    instance.release()
    instance.wait_screen("shop", "● Said on a full disk")
    assert (desk.names(), desk.frame("shop")["title"]) == (["shop"], "shop")

    backend.rlimit(resource.RLIMIT_FSIZE, limits)
    assert desk.do(FrameWait("shop")).answer == "Said on a full disk"
    assert desk.child("Fix")["queued"] == 0


@pytest.mark.parametrize("damage", ["header", "tables"])
def test_a_damaged_store_is_kept_aside_and_its_agents_keep_running(instance, desk, damage):
    agent = desk.open()["pid"]
    instance.run("backend", "stop")
    store = Path(instance.paths.store)
    kept = 0 if damage == "header" else 4096
    store.write_bytes(damaged := store.read_bytes()[:kept].ljust(store.stat().st_size, b"\xff"))

    recovery = desk.wait_recovery("damaged_store")
    (aside,) = (file for file in store.parent.glob("*.damaged-*") if file.name[-1].isdigit())
    assert (aside.read_bytes(), str(aside) in recovery["message"]) == (damaged, True)
    desk.check()
    assert psutil.Process(agent).status() != psutil.STATUS_ZOMBIE
    assert "tmux -S" in recovery["remedy"]
    assert desk.open("blog")["status"] == "ready"


def test_a_store_that_cannot_be_opened_is_left_as_it_is(instance):
    os.mkdir(instance.paths.store)
    assert instance.error("status", status=1)["code"] in ("store_unusable", "home_unusable")
    os.rmdir(instance.paths.store)


def test_a_read_only_store_is_left_as_it_is_and_works_again_once_it_is_writable(instance, desk):
    agent = desk.open()["pid"]
    instance.run("backend", "stop")
    (store := Path(instance.paths.store)).chmod(0o400)
    before = store.read_bytes()

    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    rename = "frame", "rename", "--frame", "shop", "--title", "Later"
    refused = instance.execute(*as_a_user, BIN / "swbctl", *rename, status=1)
    assert "permissions" in refused.stderr
    assert store.read_bytes() == before

    store.chmod(0o600)
    renamed = json.loads(instance.execute(*as_a_user, BIN / "swbctl", *rename, "--json").stdout)
    assert (renamed["title"], renamed["pid"]) == ("Later", agent)


def test_a_migration_is_preceded_by_a_backup_and_is_all_or_nothing(tmp_path):
    store, step = str(tmp_path / "store.sqlite"), tmp_path / "next"
    step.mkdir()
    migrate(store, MIGRATIONS)

    def tables(path):
        with closing(sqlite3.connect(path)) as database:
            return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}

    before = tables(store)
    (step / "a.sql").write_text("CREATE TABLE added (x); CREATE TABLE frames (x);")
    with pytest.raises(sqlite3.Error):
        migrate(store, (*MIGRATIONS, step))
    assert tables(store) == before

    (step / "a.sql").write_text("CREATE TABLE added (x);")
    migrate(store, (*MIGRATIONS, step))
    assert (tables(store), tables(f"{store}.format-{len(MIGRATIONS)}")) == (
        before | {"added"},
        before,
    )


def test_a_project_folder_that_is_gone_is_one_recovery_until_it_is_back(instance, desk):
    folder = Path(desk.open()["checkout"])
    desk.do(FrameStop("shop"))
    moved = folder.rename(folder.with_name("elsewhere"))

    assert [each.cause for each in desk.recoveries()] == ["missing_folder"]
    desk.refused(FrameStart("shop"), "missing_folder", 2)
    desk.refused(TaskPush("Fix", "Brief", frame="shop"), "missing_folder", 2)
    assert (len(desk.recoveries()), desk.names()) == (1, ["shop"])

    moved.rename(folder)
    assert desk.recoveries() == []
    assert desk.do(FrameStart("shop")).pid


@pytest.mark.parametrize("backend_runs", [True, False])
def test_sockets_that_are_deleted_come_back_and_agents_live_on(instance, desk, backend_runs):
    agent = desk.open()["pid"]
    if not backend_runs:
        instance.run("backend", "stop")
    shutil.rmtree(instance.paths.run)

    assert instance.json("status")["frames"][0]["pid"] == agent
    until(lambda: os.path.exists(instance.paths.socket("tmux")), "tmux's socket")
    desk.say("shop", "push Fix")
    desk.wait("shop/fix", status="ready", queued=0)
    assert (desk.frame("shop")["pid"], desk.recoveries()) == (agent, [])


def test_a_backend_whose_home_is_deleted_leaves(instance):
    instance.run("status")
    backend = psutil.Process(instance.json("backend", "status")["pid"])
    shutil.rmtree(instance.state)
    until(lambda: backend.pid not in [each.pid for each in instance.processes()], "its end")


# The backend's wall clock is off by the seconds in this file.
CLOCK = """
import os, time

def now(real=time.time):
    with open(os.path.expanduser("~/clock")) as file:
        return real() + float(file.read())

time.time = now
"""


@pytest.mark.parametrize("jump", [86400, -86400])
def test_a_jump_of_the_clock_loses_and_doubles_nothing(instance, desk, jump):
    instance.inject(CLOCK)
    (instance.home / "clock").write_text("0")
    desk.open()
    desk.do(PromptSend("[[say First]]", "shop"))
    desk.do(FrameWait("shop"))
    desk.child("Fix")
    desk.hold("shop/fix", before="complete Mended")

    (instance.home / "later").write_text(str(jump))
    (instance.home / "later").replace(instance.home / "clock")
    instance.release()
    desk.wait("shop/fix", state="closed")
    desk.do(FrameWait("shop"))
    assert desk.tool("shop", "claim")["text"] == "Mended"
    assert (desk.control_turns("shop"), desk.recoveries()) == (2, [])
