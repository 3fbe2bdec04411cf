from pathlib import Path

import pytest

from switchboard.errors import BadInput


def test_any_title_gives_a_valid_branch_of_its_own(yard):
    titles = ["Fix it: v2?", "HEAD", "a.lock.lock", "修复", "???", "--force", "𠀀" * 200, "HEAD"]
    made = [yard.worktree(title) for title in titles]
    assert [yard.sh("git branch --show-current", each) for each in made] == [m.branch for m in made]
    assert [each.branch for each in made[:2] + made[-1:]] == [
        "task/fix-it-v2",
        "task/head",
        "task/head-2",
    ]


def test_a_branch_that_is_called_like_the_prefix_is_no_obstacle(yard):
    yard.sh("git branch task")
    assert yard.worktree("Fix").branch == "task-fix"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"branch": "main"}, "branch_exists"),
        ({"branch": "main/x"}, "branch_exists"),
        ({"branch": "a..b"}, "bad_branch"),
        ({"branch": "-D"}, "bad_branch"),
        ({"branch": "@{-1}"}, "bad_branch"),
        ({"base": "--all"}, "unknown_base"),
    ],
)
def test_a_bad_branch_or_base_is_refused(yard, options, code):
    with pytest.raises(BadInput) as refusal:
        yard.worktree(**options)
    assert refusal.value.code == code


def test_a_plain_folder_and_a_repository_with_no_commit_are_refused(yard):
    folder = yard.instance.project("plain", git=False)
    with pytest.raises(BadInput, match="not in a git repository"):
        yard.worktree(folder=folder)
    yard.sh("git init", folder)
    with pytest.raises(BadInput, match="first commit"):
        yard.worktree(folder=folder)


def test_a_project_that_is_a_subfolder_of_a_worktree_gets_the_same_subfolder(yard):
    yard.sh(
        "git worktree add ../linked; cd ../linked; echo x > src/.env; git commit --allow-empty -mOn"
    )
    made = yard.worktree(folder=yard.project.parent / "linked/src")
    assert yard.sh("cat b.txt .env; git log -1 --format=%s", made.checkout) == "b\nx\nOn"
    assert made.target == "linked"


def test_named_ignored_files_are_copied_with_their_modes_and_no_others(yard):
    yard.sh("""
        echo secret > .env; chmod 600 .env; mkdir build; echo k > build/key; echo o > build/out
        echo n > notes; printf '\\357\\273\\277build/key\\r\\nnotes' > .worktreeinclude
    """)
    made = Path(yard.worktree().path)
    assert (made / ".env").stat().st_mode & 0o777 == 0o600
    assert (made / "build/key").read_text() == "k\n"
    assert not (made / "build/out").exists()
    assert not (made / "notes").exists()


def test_submodules_are_filled_at_any_depth_even_with_an_unpushed_commit(yard):
    yard.add_submodule()
    yard.sh("cd lib; echo new > local; git add .; git commit -m Local; cd ..; git commit -am Bump")
    made = yard.worktree()
    assert (
        yard.sh("cat lib/local lib/inner/README.md; git status --porcelain", made) == "new\n# inner"
    )
    assert yard.sh("git -C lib remote get-url origin", made).endswith("projects/library")
    assert "-" not in [
        line[0] for line in yard.sh("git submodule status --recursive", made).splitlines()
    ]
