"""Mistakes on the command line, which are answered with no backend."""

import json
import os
import shlex
import subprocess

import pytest

from tests.rigs.instance import BIN

MISTAKES = {
    "statsu": "Did you mean `swbctl status`?",
    "bogus": "is not a command, a folder or a project.",
    "frmae list": "Did you mean `swbctl frame list`?",
    "stop": "`swbctl frame stop` or `swbctl backend stop`",
    "frame lsit": "Did you mean `swbctl frame list`?",
    "frame push": "Did you mean `swbctl task push`?",
    "task": "Its commands are push, complete,",
    "frame list --porject shop": "Did you mean --project?",
    "frame show shop": "write --frame shop.",
    "frame show --frame": "--frame needs a value.",
    "frame stop --frame ''": "--frame needs a value.",
    "frame stop --frame a --frame b": "--frame is given more than once.",
    "frame list --all=no": "--all takes no value.",
    "frame rename": "needs --title.",
    "task push --title T": "needs --brief or --brief-file.",
    "frame new --here --worktree": "--worktree and --here cannot be used together.",
    "view mode sideways": "one of navigator, direct",
    "frame wait --timeout nan": "takes a number",
    "frame wait --timeout -1": "takes a number",
    "frame log --last many": "takes a whole number",
    "frame stop --request-id 7": "takes a UUID",
    "frame adopt --here": "--here needs --session.",
    "frame rename --title caf\udce9": "is not UTF-8",
    "demo --host far": "only on this machine",
    "help frame lsit": "Did you mean `swbctl frame list`?",
    "view attach --view shop": "needs a terminal",
}


@pytest.mark.parametrize("line", MISTAKES, ids=ascii)
def test_a_mistake_is_named_in_json_and_starts_nothing(instance, line):
    done = instance.run(*shlex.split(line), "--json", status=2)
    error = json.loads(done.stdout)["error"]
    assert list(error) == ["code", "message", "remedy"]
    assert MISTAKES[line] in f"{error['message']} {error['remedy']}"
    assert not done.stderr
    assert not os.path.exists(instance.paths.run)


def test_for_a_person_an_error_and_its_remedy_go_to_standard_error(instance):
    done = instance.run("frame", "\x1b[2Jlist", status=2)
    assert done.stdout == ""
    assert done.stderr.splitlines()[0] == "swbctl frame has no command '␛[2Jlist'."
    assert done.stderr.splitlines()[1].startswith("Its commands are list, ")


@pytest.mark.parametrize("line", ["--json backend status", "backend --json status"])
def test_common_options_may_also_come_before_the_name(instance, line):
    assert json.loads(instance.run(*line.split()).stdout)["running"] is False


def test_help_has_the_usage_and_an_example_and_fits_the_terminal(instance):
    page = instance.run("task", "push", "--help", env={"COLUMNS": "60"}).stdout
    prose, _, examples = page.partition("Examples:")
    assert "(--brief TEXT | --brief-file PATH)" in prose
    assert max(map(len, prose.splitlines())) < 60
    assert "swbctl task push --frame shop" in examples
    assert instance.run("help", "task", "push", env={"COLUMNS": "60"}).stdout == page


def test_a_closed_pipe_ends_a_command_quietly(instance):
    reader, writer = os.pipe()
    os.close(reader)
    command = [BIN / "swbctl", "--help"]
    done = subprocess.run(command, env=instance.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_output_that_cannot_be_written_is_a_failure(instance):
    done = instance.execute("sh", "-c", "swbctl --help >/dev/full", status=1)
    assert "No space left on device" in done.stderr
    assert instance.execute("sh", "-c", "swbctl --help --json >/dev/full", status=1).stderr == ""
