import pytest

COMMIT = "echo c > c; git add c; git commit -m C"
WORK = {
    "an edit": ("echo x >> a.txt", "a.txt"),
    "a staged file": ("echo x > n; git add n; rm n", "uncommitted work: n"),
    "a file hidden by config": ("git config status.showUntrackedFiles no; touch n", ": n"),
    "an assumed-unchanged edit": (
        "git update-index --assume-unchanged a.txt; echo >a.txt",
        "a.txt",
    ),
    "a skipped edit": ("git update-index --skip-worktree a.txt; echo > a.txt", "a.txt"),
    "an edited copy": ("echo more >> .env", "edited ignored files: .env"),
    "a new file like the copies": ("echo k > .env.local", ".env.local"),
    "a commit": (COMMIT, "not merged into main"),
    "a detached commit": (f"git checkout --detach; {COMMIT}", "not merged"),
    "a commit left on its branch": (f"{COMMIT}; git checkout --detach main", "not merged"),
    "commits that cancel out": (f"{COMMIT}; git revert --no-edit HEAD", "not merged"),
    "a repository in an ignored folder": (f"git init build/x; cd build/x; {COMMIT}", "build/x"),
    "a nested worktree's file": ("git worktree add build/w; touch build/w/n", "build/w: n"),
    "a lock": ("git worktree lock .", "locked"),
    "a broken link to git": ("rm .git", "cannot be checked"),
    "a damaged index": ('echo x > "$(git rev-parse --git-path index)"', "could not be checked"),
    "a deleted folder's index": ('echo x > n; git add n; rm -r "$PWD"', "staged changes"),
}
IN_SUBMODULES = {
    "a commit": f"cd lib; {COMMIT}",
    "a commit that was left": f"cd lib; {COMMIT}; cd ..; git submodule update",
    "a commit deep down": f"cd lib/inner; {COMMIT}; git checkout HEAD^",
    "a commit in one no longer checked out": f"cd lib; {COMMIT}; cd ..; rm -r lib; mkdir lib",
    "a stash": "cd lib; echo x >> README.md; git stash",
    "a file hidden by config": "git config submodule.lib.ignore all; touch lib/inner/n",
    "a file in one not checked out": "rm -r lib; mkdir lib; touch lib/n",
}


@pytest.mark.parametrize("work", WORK)
def test_work_is_a_reason_to_keep_a_worktree(yard, work):
    yard.sh("echo secret > .env")
    made = yard.worktree()
    script, reason = WORK[work]
    yard.sh(script, made)
    assert reason in yard.reasons(made)


@pytest.mark.parametrize("work", IN_SUBMODULES)
def test_work_in_a_submodule_is_a_reason_to_keep_a_worktree(yard, work):
    yard.add_submodule()
    made = yard.worktree()
    yard.sh(IN_SUBMODULES[work], made)
    assert "lib" in yard.reasons(made)


def test_a_merged_submodule_commit_counts_until_the_project_has_it_too(yard):
    yard.add_submodule()
    made = yard.worktree()
    assert yard.reasons(made) == ""
    yard.sh(f"cd lib; {COMMIT}; cd ..; git commit -am Bump", made)
    yard.merge(made)
    assert yard.reasons(made) == "commits only in the submodule lib"
    yard.sh(f"git -C lib fetch '{made.path}/lib' HEAD:refs/heads/kept")
    assert yard.reasons(made) == ""


def test_build_output_and_untouched_copies_are_not_work(yard):
    yard.sh("echo secret > .env")
    made = yard.worktree()
    yard.sh("echo rotated > .env")
    yard.sh("mkdir build; touch build/out build/.git", made)
    assert yard.reasons(made) == ""


def test_a_squash_by_hand_counts_as_merged_even_after_those_lines_change_again(yard):
    made = yard.worktree()
    yard.sh(f"sed -i s/1/one/ a.txt; git commit -am One; {COMMIT}", made)
    yard.sh("sed -i s/9/nine/ a.txt; git commit -am Nine")
    yard.sh(f"git merge --squash {made.branch}; git commit -m S")
    yard.sh("sed -i s/one/uno/ a.txt; git commit -am Uno")
    assert yard.reasons(made) == ""
    yard.sh("echo ' c' > c; git commit -am Indent", made)
    assert "not merged" in yard.reasons(made)


def test_an_untouched_worktree_stays_if_it_alone_still_holds_its_base(yard):
    yard.sh(f"git checkout -b side; {COMMIT}; git tag mark; git checkout main; git branch -D side")
    made = yard.worktree(base="mark")
    assert yard.reasons(made) == ""
    yard.sh("git tag -d mark")
    assert "not merged" in yard.reasons(made)
