"""A project whose workspace hands work out."""

from pathlib import Path

import pytest

from switchboard.api.requests.tasks import TaskPush
from tests.rigs.podman import Podman

FILES = {".gitignore": ".env\nbuild/\n", "a.txt": "1\n2\n3\n", "src/b.txt": "b\n"}


class Shop:
    """Its tasks are shells unless another provider is named: those start at once."""

    def __init__(self, instance, name="shop") -> None:
        self.instance = instance
        self.folder = instance.project(name, FILES)
        self.name = instance.json("view", "enter", "--project", self.folder, "--no-attach") and name
        instance.configure(profiles={"sh": {"kind": "shell", "command": ["/bin/sh"]}})

    def push(self, title="Task", brief="Do it.", **options) -> dict:
        usual = {"frame": self.name, "provider": "sh", "background": True, "worktree": True}
        return next(self.instance.api.values(TaskPush(title, brief, **usual | options)))

    def sh(self, script: str, where=None) -> str:
        folder = where["checkout"] if isinstance(where, dict) else where or self.folder
        return self.instance.execute("sh", "-ec", script, cwd=folder).stdout.rstrip("\n")

    def close(self, frame: dict) -> dict:
        return self.instance.json("task", "close", "--frame", frame["id"], "--confirm")

    def left(self) -> dict[str, str]:
        """Why each worktree stays, by its frame's name."""
        found = self.instance.json("checkout", "list")
        return {each["name"]: "; ".join(each["reasons"]) for each in found}

    @staticmethod
    def exists(frame: dict) -> bool:
        return Path(frame["checkout"]).exists()


@pytest.fixture
def shop(instance) -> Shop:
    return Shop(instance)


@pytest.fixture
def podman(instance):
    with Podman(instance) as engine:
        yield engine
        instance.run("backend", "check")
        instance.run("backend", "stop", "--all")
