"""Merges a worktree's commits. The result is built apart, and the target only fast-forwards."""

import os
from dataclasses import dataclass

from switchboard.checkouts import history
from switchboard.checkouts.git import Git, joined, listed
from switchboard.checkouts.history import Target
from switchboard.errors import Blocked
from switchboard.model.worktrees import MergeMethod, Worktree


@dataclass(frozen=True)
class Merge:
    git: Git
    worktree: Worktree
    tip: str
    target: Target

    async def build(self, method: MergeMethod, title: str) -> str:
        """The commit that the target is to move to."""
        onto = self.target.commit
        if method is not MergeMethod.SQUASH and await self.git.contains(self.tip, onto):
            return self.tip
        tree = await self._combine(onto, self.tip)
        if method is MergeMethod.MERGE:
            message = f"Merge branch '{self.worktree.branch}'\n\n{title}\n"
            return await _commit(self.git, tree, message.encode(), onto, self.tip)
        if method is MergeMethod.SQUASH:
            subjects = await self._own_commits("--format=* %s")
            return await _commit(self.git, tree, os.fsencode(f"{title}\n\n{subjects}\n"), onto)
        for commit in (await self._own_commits("--cherry-pick", "--right-only")).split():
            onto = await self._replay(commit, onto)
        if await self.git.text("rev-parse", f"{onto}^{{tree}}") != tree:
            raise Blocked(
                "cannot_rebase",
                f"A rebase would drop changes made in merge commits of {self.worktree.branch}.",
                "Nothing was merged. Merge without `--rebase`.",
            )
        return onto

    async def advance(self, result: str) -> None:
        if self.target.folder:
            # The user's settings could otherwise stash their work, or overwrite an ignored file.
            plain = f"--config-env=branch.{self.target.branch}.mergeOptions=SWITCHBOARD_BLANK"
            checkout = self.git.at(self.target.folder).given(plain, SWITCHBOARD_BLANK="")
            finished = await checkout.attempt(
                "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", result
            )
        else:  # unlike `update-ref`, this refuses a branch that is being rebased
            finished = await self.git.attempt(
                *("fetch", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"),
                *(".", f"{result}:refs/heads/{self.target.branch}"),
            )
        if finished.status:
            raise Blocked(
                "target_busy",
                f"Git would not move {self.target}: {finished.last_words}",
                f"Nothing was merged. Commit or finish the work in "
                f"{self.target.folder or self.target}, and merge again.",
            )

    async def _own_commits(self, *options: str) -> str:
        """Oldest first."""
        sides = "..." if "--right-only" in options else ".."
        return await self.git.text(
            *("rev-list", "--reverse", "--topo-order", "--no-merges", "--no-commit-header"),
            *(*options, self.target.commit + sides + self.tip),
        )

    async def _replay(self, commit: str, onto: str) -> str:
        # `merge-tree` finds the base itself; this stand-in makes that the commit's own parent.
        stand_in = await self.git.text(
            "commit-tree", "-m", "base", "-p", f"{commit}^", f"{onto}^{{tree}}"
        )
        tree = await self._combine(stand_in, commit)
        shown = await self.git.text(
            "rev-list", "-1", "--no-commit-header", "--format=%an%n%ae%n%aI%n%B", commit
        )
        name, email, date, message = shown.split("\n", 3)
        author = self.git.given(GIT_AUTHOR_NAME=name, GIT_AUTHOR_EMAIL=email, GIT_AUTHOR_DATE=date)
        return await _commit(author, tree, os.fsencode(message), onto)

    async def _combine(self, ours: str, theirs: str) -> str:
        tree, conflicts = await history.combine(self.git, ours, theirs)
        if conflicts is None:
            return tree
        raise Blocked(
            "conflict",
            f"{self.worktree.branch} conflicts with {self.target} in {listed(conflicts, 10)}.",
            f"Nothing was merged. In {self.worktree.path}, run "
            f"`git merge {self.target.branch or self.target.commit}`, resolve the conflicts and "
            "commit (or ask its agent to), then merge again without `--rebase`.",
        )


async def prepare(git: Git, worktree: Worktree) -> Merge:
    tip, target = await history.tip_of(git, worktree), await history.target_of(git, worktree)
    if not tip:
        raise Blocked(
            "no_branch",
            f"The branch {worktree.branch} no longer exists.",
            "If the frame has a checkpoint, `swbctl checkpoint restore` brings it back.",
        )
    if not target:
        raise Blocked(
            "no_target",
            f"{worktree.target or worktree.source}, which it came from, no longer exists.",
            f"Run `git merge {worktree.branch}` where you want its work.",
        )
    # In the target's checkout, its attributes and merge drivers apply.
    place = git.at(target.folder) if target.folder else git.bare(worktree.repository)
    return Merge(place, worktree, tip, target)


async def commit_all(git: Git, worktree: Worktree, message: str) -> None:
    """Commit what is uncommitted there, but for the files that were copied in."""
    here = git.at(worktree.path)
    if await here.text("ls-files", "--unmerged"):
        raise Blocked(
            "conflict", f"{worktree.path} has unresolved conflicts.", "Resolve them, and commit."
        )
    others = await here.fields("ls-files", "-z", "--others", "--exclude-standard")
    new = set(others) - worktree.copied
    await here.output("add", "--update")
    await here.output("update-index", "--add", "-z", "--stdin", feed=joined(new))
    if await here.answer("diff-index", "--cached", "--quiet", "HEAD", "--") is None:
        await here.output("commit", "-q", "-m", message)


async def _commit(git: Git, tree: str, message: bytes, *parents: str) -> str:
    signed = await git.answer("config", "--type=bool", "commit.gpgSign") == "true"
    options = [word for parent in parents for word in ("-p", parent)] + ["-S"] * signed
    return await git.text("commit-tree", *options, tree, feed=message)
