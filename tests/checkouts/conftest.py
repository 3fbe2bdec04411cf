"""A repository, and the git library driven on it with no backend."""

import asyncio
from uuid import uuid4

import pytest
from msgspec.structs import replace

from switchboard.checkouts import (
    copies,
    creating,
    manifests,
    merging,
    restoring,
    snapshots,
    unsaved,
)
from switchboard.checkouts.git import Git
from switchboard.model.worktrees import MergeMethod

FILES = {
    ".gitignore": ".env*\nbuild/\n",
    "a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
    "src/b.txt": "b\n",
}


class Yard:
    patterns = (".env*",)

    def __init__(self, instance):
        self.instance = instance
        self.project = instance.project("my app.v2: it's #1", FILES)
        self.git = Git(str(self.project), instance.env)

    def sh(self, script, where=None):
        folder = getattr(where, "path", where) or self.project
        return self.instance.execute("sh", "-ec", script, cwd=folder).stdout.rstrip("\n")

    def add_submodule(self):
        inner, library = self.instance.project("inner"), self.instance.project("library")
        allowed = "git -c protocol.file.allow=always submodule"
        self.sh(f"{allowed} add {inner} inner; git commit -m Inner", library)
        self.sh(
            f"{allowed} add {library} lib; {allowed} update --init --recursive; git commit -m Lib"
        )

    def worktree(self, title="Task", folder=None, **options):
        async def make():
            git = Git(str(folder or self.project), self.instance.env)
            home = str(self.instance.state / "worktrees")
            worktree = await creating.plan(git, str(uuid4()), "shop", title, home, **options)
            await creating.add(git, worktree)
            copied, problems = await creating.furnish(git, worktree, self.patterns)
            assert not problems
            return replace(worktree, copies=copies.record(copied, worktree.path))

        return asyncio.run(make())

    def reasons(self, worktree):
        return "; ".join(asyncio.run(unsaved.reasons_to_keep(self.git, worktree, self.patterns)))

    def merge(self, worktree, method=MergeMethod.MERGE):
        async def merge():
            prepared = await merging.prepare(self.git, worktree)
            await prepared.advance(await prepared.build(method, "The title"))

        asyncio.run(merge())

    def checkpoint(self, worktree=None):
        folder = self.instance.state / str(uuid4())
        folder.mkdir()
        git = Git(worktree.path, self.instance.env) if worktree else self.git
        manifests.write(
            str(folder), asyncio.run(snapshots.take(git, str(folder), worktree, self.patterns))
        )
        digest, _ = manifests.seal(str(folder))
        assert asyncio.run(snapshots.problem(git, str(folder), digest)) is None
        return str(folder)

    def restore(self, checkpoint, worktree=None, to=None):
        manifest = manifests.read(checkpoint)
        top = str(to or manifest.top)
        return asyncio.run(restoring.restore(self.git, checkpoint, manifest, top, worktree))


@pytest.fixture
def yard(instance):
    return Yard(instance)
