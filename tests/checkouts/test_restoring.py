import asyncio
import random
import shutil
from pathlib import Path

import pytest

from switchboard.checkouts import manifests, snapshots
from switchboard.errors import Blocked
from tests.rigs.folders import contents

EVERY_KIND = r"""
    echo '*.dos text' > .gitattributes; printf 'a\r\n' > x.dos; echo q > quiet; echo g > gone
    echo t > turns; mkdir was; echo w > was/f
    git add .; git commit -m Committed
    echo staged >> a.txt; git add a.txt; echo unstaged >> a.txt
    git mv src/b.txt src/c.txt; rm gone; chmod 600 README.md; chmod 700 src
    rm turns; mkdir turns; echo in > turns/f; rm -r was; ln -s /etc was; git add turns
    git update-index --assume-unchanged quiet; echo hidden > quiet
    echo i > intended; git add -N intended
    echo s > only-staged; git add only-staged; rm only-staged
    printf '\0\377' > "$(printf 'odd \377\n*name')"; echo run > run; chmod 751 run
    ln -s nowhere dangling; mkdir -p empty/deep; echo edited >> .env
    git init nested; cd nested; echo n > n; git add n; git commit -m Nested
"""
STATE = "git status --porcelain=v2 --branch; git ls-files -sv; git log --format=%H"
LOSSES = {
    "rm": 'rm -rf "{path}"',
    "git": """git worktree remove --force "{path}"; git branch -D {branch}
        git reflog expire --expire=now --all; git gc --prune=now""",
}


def state(yard, where):
    return contents(getattr(where, "path", where)), yard.sh(STATE, where)


def lose(yard, made, how="rm"):
    yard.sh(LOSSES[how].format(path=made.path, branch=made.branch))


@pytest.mark.parametrize("how", LOSSES)
def test_a_deleted_worktree_comes_back_byte_for_byte(yard, how):
    yard.sh("echo secret > .env; chmod 600 .env")
    made = yard.worktree()
    yard.sh(EVERY_KIND, made)
    before = state(yard, made)
    untouched = contents(yard.project, without=()), contents(made.path, without=())
    checkpoint = yard.checkpoint(made)
    assert (contents(yard.project, without=()), contents(made.path, without=())) == untouched
    lose(yard, made, how)
    for _ in range(2):
        assert yard.restore(checkpoint, made) == []
        assert state(yard, made) == before
    assert yard.sh("git -C nested log --format=%s", made) == "Nested"


@pytest.mark.parametrize("how", LOSSES)
def test_work_in_submodules_comes_back(yard, how):
    yard.add_submodule()
    made = yard.worktree()
    yard.sh(
        "cd lib; git checkout -b mine; echo c >c; git add c; git commit -m C; echo u > inner/u",
        made,
    )
    places = [Path(made.path, each) for each in ("", "lib", "lib/inner")]
    tips = "git rev-parse HEAD; git status --porcelain; git branch --show-current"
    before = contents(made.path), [yard.sh(tips, place) for place in places]
    checkpoint = yard.checkpoint(made)
    lose(yard, made, how)
    yard.restore(checkpoint, made)
    assert (contents(made.path), [yard.sh(tips, place) for place in places]) == before
    assert "commits only in the submodule lib" in yard.reasons(made)


@pytest.mark.parametrize("how", LOSSES)
def test_a_merge_in_conflict_comes_back_and_can_be_finished(yard, how):
    made = yard.worktree()
    yard.sh("echo theirs > a.txt; git commit -am Theirs")
    yard.sh("echo ours > a.txt; git commit -am Ours; ! git merge main", made)
    before, checkpoint = state(yard, made), yard.checkpoint(made)
    lose(yard, made, how)
    yard.restore(checkpoint, made)
    assert state(yard, made) == before
    assert len(yard.sh("git commit -qam Both; git log -1 --format=%P", made).split()) == 2


def test_what_was_committed_or_staged_after_the_checkpoint_is_kept(yard):
    made = yard.worktree()
    yard.sh("echo draft > a.txt; echo u > u", made)
    checkpoint = yard.checkpoint(made)
    yard.sh("echo final > a.txt; git commit -am Final; echo s > s; git add s", made)
    lose(yard, made)
    staged, moved = yard.restore(checkpoint, made)
    assert "moved on" in moved
    assert yard.sh(f"cat a.txt u; git show {staged.split()[-1][:-1]}:s", made) == "final\nu\ns"
    yard.restore(checkpoint, made, to=yard.instance.root / "beside")
    assert yard.sh("cat a.txt u", yard.instance.root / "beside") == "draft\nu"


@pytest.mark.parametrize(
    "newer",
    [
        "echo new > a.txt",
        "echo new > u",
        "echo new > src/b.txt",
        "echo n > a.txt; git add a.txt; echo d > a.txt",
    ],
)
def test_restoring_over_newer_work_is_refused_and_changes_nothing(yard, newer):
    yard.sh("echo d > a.txt; git add a.txt; echo u > u; rm src/b.txt")
    checkpoint = yard.checkpoint()
    yard.sh(newer)
    before = state(yard, yard.project)
    with pytest.raises(Blocked, match="would overwrite"):
        yard.restore(checkpoint)
    assert state(yard, yard.project) == before


def test_a_hard_reset_is_undone_in_place_and_newer_files_stay(yard):
    made = yard.worktree()
    yard.sh("echo c > c; git add c; git commit -m C; echo d > a.txt; echo u > u", made)
    checkpoint = yard.checkpoint(made)
    yard.sh("git reset --hard main; git clean -fd; echo later > later", made)
    yard.restore(checkpoint, made)
    assert yard.sh("cat a.txt c u later; git log -1 --format=%s", made) == "d\nc\nu\nlater\nC"


def test_a_damaged_checkpoint_does_not_verify(yard):
    yard.sh("echo precious > u")
    checkpoint = yard.checkpoint()
    digest, archive = manifests.digest(checkpoint), Path(checkpoint, "0-files.tar")
    archive.write_bytes(archive.read_bytes().replace(b"precious", b"precioux"))
    assert "damaged" in asyncio.run(snapshots.problem(yard.git, checkpoint, digest))


STEPS = (
    *("echo {n} >> {p}", "rm -rf {p}", "rm -rf {p}; ln -s {q} {p}", "rm -rf {p}; mkdir {p}"),
    *("chmod u=rwX,g=r,o= {p}", "chmod 755 {p}", "git add -A {p}", "git add -A"),
    *("git rm -r --cached {p}", "git mv {p} {q}", "git commit -m {n}", "echo {n} > {p}"),
)


@pytest.mark.parametrize("seed", range(10, 18))
def test_any_sequence_of_edits_comes_back(yard, seed):
    chance, made = random.Random(seed), yard.worktree()
    paths = ["a.txt", "a.txt/x", "src", "src/b.txt", "src/n", "n", "n/m"]
    steps = [
        chance.choice(STEPS).format(n=n, p=chance.choice(paths), q=chance.choice(paths))
        for n in range(25)
    ]
    yard.sh("\n".join(["set +e", *steps, "true"]), made)
    before, checkpoint = state(yard, made), yard.checkpoint(made)
    shutil.rmtree(made.path) if seed % 2 else lose(yard, made, "git")
    yard.restore(checkpoint, made)
    assert state(yard, made) == before, steps


def test_restoring_moves_no_other_branch(yard):
    yard.sh("git checkout -b feature; echo f > f; git add f; git commit -m F; echo u > u")
    checkpoint = yard.checkpoint()
    main = yard.sh("rm u; git checkout -q main; git rev-parse HEAD")
    assert "moved on" in yard.restore(checkpoint)[0]
    assert yard.sh("git rev-parse main; cat u") == f"{main}\nu"


def test_restoring_keeps_what_has_been_staged_since_and_is_in_no_file(yard):
    made = yard.worktree()
    yard.sh("echo f > f; git add f; git commit -m F", made)
    checkpoint = yard.checkpoint(made)
    yard.sh("echo staged > f; git add f; echo f > f", made)
    with pytest.raises(Blocked, match="overwrite"):
        yard.restore(checkpoint, made)
    assert yard.sh("git show :f", made) == "staged"
