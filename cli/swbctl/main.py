"""Runs one command line, and turns whatever goes wrong into a message and an exit status."""

import os
import sys
from collections.abc import Callable, Mapping

from swbctl import output
from swbctl.calls import Call
from swbctl.commands import find
from swbctl.commands.shapes import load
from swbctl.parsing import Line
from switchboard.errors import SwitchboardError


class Interrupted(SwitchboardError):
    status = 130


def run(words: list[str], programs: Mapping[str, Callable[[Call], int]]) -> int:
    """`programs` are the commands that live in other packages."""
    command, rest = find(words)
    line = Line(command, rest)
    try:
        if words[:1] == ["__complete"]:
            return int(load("completion.answer")(words[1:]))
        if words[:1] == ["__remote"]:
            return int(load("remote.run")(words[1:]))
        if line.has("--help"):
            return int(load("helping.show")(command, line.has("--json")))
        if line.has("--version"):
            return int(load("helping.version")(line.has("--json")))
        call = line.call()
        if command.name in programs:
            call.refuse_host()
            return programs[command.name](call)
        return int(load(command.action)(call))
    except BrokenPipeError:
        return 0  # the reader has all that it wanted
    except SwitchboardError as error:
        failure = error
    except KeyboardInterrupt:
        failure = Interrupted(
            "interrupted", "Interrupted.", "What was already asked for goes on in the backend."
        )
    except Exception as error:
        if os.environ.get("SWITCHBOARD_DEBUG"):
            raise
        failure = SwitchboardError(
            "unexpected",
            f"swbctl failed: {type(error).__name__}: {error}",
            "Run it again with SWITCHBOARD_DEBUG=1 to see where.",
        )
    try:
        output.error(failure, as_json=line.has("--json"))
    except (OSError, SwitchboardError):
        sys.stderr = None  # nowhere is left to say it
    return failure.status
