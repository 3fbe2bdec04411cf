import pytest

from switchboard.errors import Blocked
from switchboard.model.worktrees import MergeMethod
from tests.rigs.folders import contents

TWO_COMMITS = """
    sed -i s/1/one/ a.txt; git commit -am One --author 'Else <else@example.invalid>'
    sed -i s/one/uno/ a.txt; git commit -am Uno
"""
NINE = "sed -i s/9/nine/ a.txt; git commit -am Nine"
STATE = 'git status --porcelain; git for-each-ref; git stash list; ls "$(git rev-parse --git-dir)"'


@pytest.mark.parametrize(
    ("method", "history"),
    [
        (MergeMethod.MERGE, ["Merge branch 'task/task' Test"]),
        (MergeMethod.SQUASH, ["The title Test"]),
        (MergeMethod.REBASE, ["Uno Test", "One Else"]),
    ],
)
def test_each_way_of_merging_brings_the_work_and_leaves_other_edits_alone(yard, method, history):
    made = yard.worktree()
    yard.sh(TWO_COMMITS, made)
    yard.sh(f"{NINE}; echo mine > src/b.txt; git add src; echo more >> src/b.txt")
    yard.merge(made, method)
    log = yard.sh("git log --first-parent --format='%s %an'").splitlines()
    assert log == [*history, "Nine Test", "Begin Test"]
    assert yard.sh("sed -n '1p;9p' a.txt; git status --porcelain") == "uno\nnine\nMM src/b.txt"
    assert yard.reasons(made) == ""


@pytest.mark.parametrize("method", MergeMethod)
def test_a_conflict_leaves_both_sides_as_they_were(yard, method):
    made = yard.worktree()
    yard.sh(TWO_COMMITS, made)
    yard.sh("sed -i s/1/eins/ a.txt; git commit -am Eins")
    sides = (yard.project, made.path)
    before = [(contents(side), yard.sh(STATE, side)) for side in sides]
    with pytest.raises(Blocked, match=r"conflicts with main in a\.txt.*git merge main"):
        yard.merge(made, method)
    assert [(contents(side), yard.sh(STATE, side)) for side in sides] == before


@pytest.mark.parametrize("path", ["a.txt", "new", ".env"])
def test_a_merge_never_overwrites_or_stashes_what_is_uncommitted(yard, path):
    made = yard.worktree()
    yard.sh(f"echo theirs > {path}; git add -f {path}; git commit -m Theirs", made)
    yard.sh(f"git config merge.autoStash true; echo mine > {path}")
    with pytest.raises(Blocked, match=path):
        yard.merge(made)
    assert yard.sh(f"cat {path}; git stash list; git log --format=%s") == "mine\nBegin"


def test_work_goes_to_the_branch_that_it_came_from_though_another_is_checked_out(yard):
    made = yard.worktree()
    yard.sh(TWO_COMMITS, made)
    yard.sh(f"{NINE}; git checkout -b other")
    yard.merge(made)
    assert yard.sh("git show main:a.txt | head -1; head -1 a.txt") == "uno\n1"


def test_work_from_a_detached_head_goes_back_to_it(yard):
    yard.sh("git checkout --detach")
    made = yard.worktree()
    yard.sh(TWO_COMMITS, made)
    yard.merge(made)
    assert yard.sh("head -1 a.txt; git log --format=%s main") == "uno\nBegin"
    assert yard.reasons(made) == ""
