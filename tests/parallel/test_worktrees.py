import stat
from pathlib import Path

from tests.parallel.conftest import Shop


def test_a_task_gets_a_furnished_worktree_and_its_work_is_merged(instance):
    shop = Shop(instance, "my app.v2: it's #1")
    shop.sh("echo key > .env; chmod 600 .env; echo mine >> a.txt")
    setup = ["sh", "-c", 'mkdir build; stat -c %a .env > build/mode; echo "$SWITCHBOARD_BRANCH"']
    teardown = ["sh", "-c", 'touch "$HOME/torn-down"']
    instance.configure(
        defaults={"worktree_copy": [".env"], "worktree_setup": setup, "worktree_teardown": teardown}
    )

    task = shop.push("Fix it: v2?")
    place = Path(task["checkout"])
    assert task["title"] == "Fix it: v2?"
    assert "stays behind" in task["warning"]
    assert "a.txt" in task["warning"]
    assert (place / "a.txt").read_text() == "1\n2\n3\n"
    assert (place / "build/mode").read_text() == "600\n"
    assert stat.S_IMODE((place / ".env").stat().st_mode) == 0o600
    assert instance.json("frame", "show", cwd=place)["project"] == task["project"]

    shop.sh("echo new > new.txt", task)
    assert "+new" in instance.json("frame", "diff", "--frame", task["id"])["diff"]
    assert "--commit" in instance.error("frame", "merge", "--frame", task["id"], status=3)["remedy"]
    assert instance.json("frame", "merge", "--frame", task["id"], "--commit", "--squash")["merged"]
    assert shop.sh("git log -1 --format=%s; cat new.txt; tail -1 a.txt") == "Fix it: v2?\nnew\nmine"

    assert shop.close(task)["warning"] is None
    assert not place.exists()
    assert (instance.home / "torn-down").exists()
    assert shop.sh("git branch --format='%(refname:short)'; git worktree list | wc -l") == "main\n1"
    assert "+new" in instance.json("frame", "diff", "--frame", task["id"])["diff"]
    assert not instance.json("frame", "merge", "--frame", task["id"])["merged"]


def test_no_command_removes_work_and_each_says_why(instance, shop):
    shop.sh("echo key > .env")
    instance.configure(defaults={"worktree_copy": [".env"]})
    works = {
        "untracked": ("echo x > x", "uncommitted work: x"),
        "unmerged": ("echo y > y; git add y; git commit -m Y", "not merged into main"),
        "ignored": ("echo more >> .env", "edited ignored files: .env"),
    }
    tasks = {name: shop.push(name) for name in works}
    for name, (script, reason) in works.items():
        shop.sh(script, tasks[name])
        assert reason in shop.close(tasks[name])["warning"]

    instance.run("frame", "archive", "--frame", "shop/untracked")
    assert instance.json("checkout", "prune")["removed"] == []
    assert instance.json("frame", "merge", "--frame", "shop/unmerged")["removed"]
    assert instance.json("frame", "show", cwd=tasks["ignored"]["checkout"])["project"] == "shop"
    instance.run("project", "remove", "--project", "shop")
    instance.run("backend", "stop", "--all")
    assert len(instance.json("checkout", "prune")["kept"]) == 2
    assert shop.sh("cat x", tasks["untracked"]) == "x"
    assert shop.sh("cat .env", tasks["ignored"]) == "key\nmore"

    shop.sh("rm x", tasks["untracked"])
    (removed,) = instance.json("checkout", "prune")["removed"]
    assert removed["path"] == tasks["untracked"]["checkout"]


# A process that was left in the worktree writes at the moment that it is moved aside.
LATE_WRITE = """
import glob, os, sys

def write(event, arguments):
    if event == "switchboard.step" and arguments[0] == "rename":
        for aside in glob.glob(os.environ["SWITCHBOARD_HOME"] + "/worktrees/.removing-*"):
            with open(f"{aside}/late", "w") as file:
                file.write("work")

sys.addaudithook(write)
"""


def test_what_is_written_while_a_clean_worktree_is_being_removed_keeps_it(instance):
    instance.inject(LATE_WRITE)
    shop = Shop(instance)
    task = shop.push()
    assert "uncommitted work: late" in shop.close(task)["warning"]
    assert shop.sh("cat late; git branch --show-current", task) == "worktask/task"


def test_a_conflict_leaves_both_sides_as_they_were(instance, shop):
    task = shop.push()
    shop.sh("echo theirs > a.txt; git commit -am Theirs", task)
    shop.sh("echo ours > a.txt; git commit -am Ours; echo wip >> src/b.txt")
    state = "git rev-parse HEAD; git status --porcelain; git stash list; cat a.txt"
    before = shop.sh(state), shop.sh(state, task)
    error = instance.error("frame", "merge", "--frame", task["id"], status=3)
    assert (error["code"], "git merge main" in error["remedy"]) == ("conflict", True)
    assert (shop.sh(state), shop.sh(state, task)) == before


def test_a_teardown_that_fails_or_leaves_work_keeps_the_worktree(instance, shop):
    instance.configure(defaults={"worktree_teardown": ["sh", "-c", "echo db is busy; exit 1"]})
    shop.close(task := shop.push())
    assert shop.left() == {"shop/task": "the teardown command failed: db is busy"}

    instance.configure(defaults={"worktree_teardown": ["sh", "-c", "echo data > dump.sql"]})
    assert instance.json("checkout", "prune")["removed"] == []
    assert shop.left() == {"shop/task": "uncommitted work: dump.sql"}
    assert shop.exists(task)


def test_a_failed_set_up_is_told_and_the_task_still_starts(instance, shop):
    instance.configure(defaults={"worktree_setup": ["sh", "-c", "echo no lockfile >&2; exit 1"]})
    task = shop.push()
    assert task["warning"] == "The set-up command failed: no lockfile"
    assert task["pid"]


def test_closing_a_borrower_never_removes_the_worktree(instance, shop):
    owner = shop.push("Owner")
    borrower = shop.push("Borrower", frame=owner["id"], worktree=False)
    assert borrower["checkout"] == owner["checkout"]
    shop.close(borrower)
    assert shop.exists(owner)


def test_work_that_came_from_a_removed_worktree_merges_where_that_went(instance, shop):
    upper = shop.push("Upper")
    lower = shop.push("Lower", frame=upper["id"])
    shop.sh("echo low > low; git add low; git commit -m Low", lower)
    instance.run("task", "close", "--frame", upper["id"], "--recursive", "--confirm")
    assert not shop.exists(upper)
    assert instance.json("frame", "merge", "--frame", lower["id"])["into"] == "main"
    assert shop.sh("cat low") == "low"


def test_a_refused_worktree_leaves_nothing_behind(instance, shop):
    shop.sh("git branch taken")
    instance.project("plain", git=False, add=True)
    instance.git(instance.project("empty", git=False, add=True), "init")
    push = "task", "push", "--title", "T", "--brief", "B", "--background", "--worktree", "--frame"
    refusals = {
        "not_git": ["plain"],
        "no_commit": ["empty"],
        "branch_exists": ["shop", "--branch", "taken"],
        "bad_branch": ["shop", "--branch", "a..b"],
        "unknown_base": ["shop", "--base", "nowhere"],
    }
    for code, words in refusals.items():
        assert instance.error(*push, *words, status=2)["code"] == code
    assert len(instance.json("frame", "list")) == 3
    assert shop.left() == {}
    assert shop.sh("git worktree list | wc -l") == "1"


def test_another_agent_takes_a_worktree_only_beside_a_running_one(instance, shop):
    new = "frame", "new", "--project", "shop", "--provider", "sh"
    assert instance.json(*new)["checkout"] == str(shop.folder)
    assert instance.json(*new)["worktree"]
    assert instance.json(*new, "--here")["checkout"] == str(shop.folder)


def test_a_subfolder_of_a_detached_worktree_with_a_submodule_is_a_project_like_any(instance, shop):
    library, linked = instance.project("library"), instance.root / "linked"
    add = "git -c protocol.file.allow=always submodule"
    shop.sh(f"{add} add {library} lib; git commit -m Lib; git worktree add --detach {linked}")
    shop.sh(f"{add} update --init", linked)
    instance.run("project", "add", linked / "src", "--name", "inner")
    clean, deep = (shop.push(title, frame="inner") for title in ("HEAD", "修复"))
    assert shop.sh("cat b.txt ../lib/README.md", clean) == "b\n# library"

    shop.sh("echo c > c.txt; git add c.txt; git commit -m C", clean)
    instance.run("frame", "merge", "--frame", clean["id"])
    assert (linked / "src/c.txt").exists()
    shop.sh("cd ../lib; git commit --allow-empty -m Only; git checkout -q HEAD^", deep)
    for task in (clean, deep):
        shop.close(task)
    assert shop.left() == {deep["name"]: "commits only in the submodule lib"}
