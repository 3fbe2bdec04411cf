import os
from pathlib import Path

import psutil
import pytest

from switchboard.api.requests.checkouts import RecentMounts
from switchboard.checkouts import engine
from switchboard.errors import BadInput
from switchboard.model.frames import Container, Mount
from switchboard.model.worktrees import ContainerRun
from tests.parallel.test_background import answer, told
from tests.rigs.waiting import until

LIMITS = """cd /sys/fs/cgroup
cat memory.max memory/memory.limit_in_bytes cpu.max cpu/cpu.cfs_quota_us 2>/dev/null; true"""


def inside(podman, script: str, **options) -> str:
    (name,) = podman.run("ps", "--format={{.Names}}").split()
    return podman.run("exec", name, "sh", "-c", script, **options)


def started(instance, frame: str) -> None:
    instance.wait_screen(frame, "$ " if os.getuid() else "# ")


def test_limits_and_mounts_apply_and_nothing_of_the_backend_shows(instance, shop, podman):
    data = instance.root / "data, with: signs"
    data.mkdir()
    (data / "given").write_text("given")
    other = shop.push("Other")
    instance.env["API_KEY"] = "k3y 'that'\nstays off disks"
    task = shop.push(container=True)
    instance.run(
        *("container", "set", "--frame", task["id"], "--cpus", "0.5", "--memory", "256m"),
        *("--mount", f"{data}:/ro:ro", "--mount", f"{data}:/rw"),
        *("--mount", f"{instance.root}:/all"),
    )
    instance.run("frame", "stop", "--frame", task["id"])
    instance.run("frame", "start", "--frame", task["id"])
    started(instance, task["id"])

    assert inside(podman, LIMITS).split()[:2] == [str(256 << 20), "50000"]
    assert inside(podman, "cat /ro/given; touch /ro/no || touch /rw/yes") == "given"
    assert sorted(each.name for each in data.iterdir()) == ["given", "yes"]
    visible = inside(podman, f"cd {instance.state}; ls -d * */*; ls /all/state").split()
    (launch,) = (name for name in visible if name.startswith("launches/"))
    own = os.path.relpath(task["checkout"], instance.state)
    assert visible == ["launches", launch, "worktrees", own]
    inside(podman, f"echo >> {shop.folder}/.git/config", status=2)
    inside(podman, "git worktree prune", status=None)
    assert shop.sh("git status --porcelain --branch", other) == "## task/other"

    instance.type(task["id"], 'printf %s "$API_KEY" | wc -c > made; git add made; git commit -m M')
    until(lambda: shop.sh("git log -1 --format=%s", task) == "M", "a commit from inside")
    made = Path(task["checkout"], "made")
    assert (int(made.read_text()), made.stat().st_uid) == (
        len(instance.env["API_KEY"]),
        os.getuid(),
    )
    instance.execute("grep", "-rqs", "-D", "skip", "k3y", instance.root, status=1)
    instance.type(task["id"], "sleep 600")
    until(lambda: instance.screen(task["id"]) and instance.frame(task["id"])["line"] == "sleep 600")

    shop.close(task)
    until(lambda: not podman.containers(), "the containers to be removed")


def test_a_removed_container_is_lost_or_recoverable_and_an_ended_one_is_not(instance, shop, podman):
    task = shop.push(container=True)
    for health in ("lost", "recoverable"):
        started(instance, task["id"])
        podman.run("rm", "--all", "--force", "--time=0")
        instance.wait_frame(task["id"], health=health, status="stopped")
        assert instance.json("frame", "resume", "--frame", task["id"])["health"] == "ok"
        instance.run("checkpoint", "create", "--frame", task["id"])

    started(instance, task["id"])
    client = psutil.Process(instance.frame(task["id"])["pid"])
    instance.kill_backend()
    client.kill()  # the container runs on without it
    instance.run("status")
    instance.wait_frame(task["id"], status="stopped")
    assert podman.run("ps", "--quiet") == ""
    until(lambda: not podman.containers(), "the container to be removed")
    assert instance.frame(task["id"])["health"] == "ok"


# Claude Code runs in one in the end-to-end test.
@pytest.mark.parametrize("kind", ["codex", "gemini", "opencode"])
def test_hooks_and_tools_work_with_no_network_and_after_a_restart(
    instance, agents, shop, podman, kind
):
    profile = podman.profile(agents, kind)
    task = shop.push(brief="[[report First]]", provider=profile, container=True, worktree=False)
    instance.wait_frame("shop", queued=1)
    instance.wait_frame(task["id"], status="ready")
    instance.kill_backend()
    assert "Reported" in answer(instance, task["id"], "[[report Second]]")
    for _ in range(2):
        instance.run("task", "claim", "--frame", "shop")
    assert told(instance, "shop", "report") == ["First", "Second"]


def test_a_user_who_is_not_root_can_write_on_the_way_to_each_mount_in_their_home(monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    targets = "/h/.local/share/agent", "/h/.agent", "/h/.agent/a/b", "/h/c:d/e", "/srv/shop"
    words = engine.command(
        *(ContainerRun("launch", "frame", ("podman",)), "image", (), Container()),
        mounts=[Mount("/source", target) for target in targets],
        folder="/srv/shop",
        home="/h",
        pipe="pipe",
        arguments=["sh"],
    )
    scratch = [word.split(":")[0] for word in words if word.startswith("--tmpfs=")]
    assert scratch == ["--tmpfs=/h", "--tmpfs=/h/.local", "--tmpfs=/h/.local/share"]


def test_what_a_container_cannot_be_given_is_refused(instance, shop):
    push = "task", "push", "--frame", "shop", "--title", "T", "--brief", "B", "--container"
    assert instance.error(*push, "--worktree", status=2)["code"] == "no_image"
    instance.configure(container={"image": "any", "command": ["no-such-engine"]})
    assert instance.error(*push, status=2)["code"] == "missing_engine"
    refused = [
        ("--memory", "lots"),
        ("--memory", "1k"),
        ("--cpus", "0"),
        ("--mount", "nowhere:/x"),
        ("--mount", f"{shop.folder}:relative"),
        ("--mount", f"{instance.state}/run:/x"),
    ]
    for words in refused:
        instance.error("container", "set", "--frame", "shop", *words, status=2)
    (only,) = instance.json("frame", "list")
    assert only["container"] is None


def test_mount_sources_are_remembered_and_a_task_cannot_leave_its_parents_container(instance, shop):
    for source in (shop.folder, instance.home, shop.folder):
        instance.run("container", "set", "--frame", "shop", "--mount", f"{source}:/given:ro")
    assert instance.api.call(RecentMounts()) == [str(shop.folder), str(instance.home)]
    with pytest.raises(BadInput, match="No container image"):
        shop.push()
    instance.run("container", "set", "--frame", "shop", "--off")
    assert shop.push()["container"] is None
