import asyncio

from switchboard.checkouts.repository import changes, top_level
from switchboard.model.frames import Changes
from tests.rigs.folders import contents


def test_a_subfolder_has_its_repositorys_top_level_whatever_git_dir_says(yard, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(yard.instance.project("other") / ".git"))
    assert asyncio.run(top_level(str(yard.project / "src"))) == str(yard.project)


def test_a_plain_or_missing_folder_has_no_top_level_and_no_changes(instance):
    for folder in (instance.project(git=False), instance.root / "missing"):
        assert asyncio.run(top_level(str(folder))) is None
        assert asyncio.run(changes(str(folder))) is None


def test_counting_lines_runs_nothing_that_the_repository_names_and_writes_nothing(yard):
    yard.sh("""
        echo '* filter=a=b diff=c' > .git/info/attributes
        for key in filter.a=b.clean filter.a=b.process diff.c.textconv core.fsmonitor; do
            git config $key 'touch ran; cat'
        done
        git config filter.a=b.required true
        printf 'x\\ny\\n' > src/b.txt; touch -d yesterday a.txt
    """)
    before = contents(yard.project, without=())
    assert asyncio.run(changes(str(yard.project))) == Changes("main", 2, 1)
    assert contents(yard.project, without=()) == before


def test_new_text_files_count_and_ignored_or_binary_ones_do_not(yard):
    yard.sh("printf 'a\\nb' > new; printf '\\0\\n' > binary; echo key > .env; mkfifo pipe")
    assert asyncio.run(changes(str(yard.project / "src"))) == Changes("main", 2, 0)


def test_a_repository_with_no_commit_counts_what_is_staged(instance):
    folder = instance.project(git=False)
    instance.execute("sh", "-c", "git init; git add .", cwd=folder)
    assert asyncio.run(changes(str(folder))) == Changes("main", 1, 0)
