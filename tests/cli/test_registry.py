"""The rows of the registry agree with the API, and with the files that are made from them."""

import string
from pathlib import Path
from typing import get_args

import pytest

from swbctl.commands import COMMANDS
from swbctl.commands.shapes import load
from swbctl.manual.__main__ import FILES
from swbctl.showing import request_of

ROOT = Path(__file__).parents[2]
TAKEN_BY_THE_ACTION = {"no_attach", "read_only", "all"}


def test_every_row_names_code_and_fields_that_exist():
    for command in COMMANDS.values():
        assert callable(load(command.action))
        assert all(callable(load(option.reader)) for option in command.options if option.reader)
        if not command.request:
            continue
        request = request_of(command)
        fields = {option.field for option in command.options}
        spare = TAKEN_BY_THE_ACTION if command.action != "calls.ask" else set()
        assert fields - spare <= set(request.__struct_fields__), command.title
        if command.show:
            assert callable(load(f"showing.{command.show}"))
        else:
            answer = get_args(request.__orig_bases__[0])[0]
            said = {name for _, name, _, _ in string.Formatter().parse(command.says) if name}
            assert command.says and said <= set(answer.__struct_fields__), command.title


@pytest.mark.parametrize("name", FILES)
def test_a_generated_file_is_up_to_date(name):
    assert (ROOT / name).read_text() == FILES[name], "run `python -m swbctl.manual`"


def test_the_man_page_renders_without_a_warning_and_has_every_command(instance):
    page = instance.run("help", "--man").stdout
    done = instance.execute("man", "--warnings", "-l", "-", input=page, env={"MANWIDTH": "400"})
    assert done.stderr == ""
    for command in COMMANDS.values():
        assert command.is_group or command.usage() in done.stdout
