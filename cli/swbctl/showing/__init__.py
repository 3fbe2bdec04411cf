"""Output for people. Each function takes a typed answer, and a client for what else it needs."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import msgspec

from swbctl.calls import Call
from swbctl.commands.shapes import Command, load
from swbctl.phrases import folder
from swbctl.showing.layout import Tone, paint
from switchboard.api.client import Client
from switchboard.api.requests import Request
from switchboard.text import one_line


def page(call: Call, value: bytes) -> str:
    request = msgspec.convert(call.arguments, request_of(call.command))
    return "".join(f"{line}\n" for line in _lines(call, request.answer(value)))


def request_of(command: Command) -> type[Request[Any]]:
    module, _, name = command.request.rpartition(".")
    kind: type[Request[Any]] = getattr(import_module(f"switchboard.api.requests.{module}"), name)
    return kind


def _lines(call: Call, answer: Any) -> Iterator[str]:
    if call.command.says:
        fields = msgspec.structs.asdict(answer).items()
        yield call.command.says.format_map({name: _word(name, value) for name, value in fields})
    else:
        yield from load(f"showing.{call.command.show}")(answer, Client(host=call.host))
    if warning := getattr(answer, "warning", None):
        yield paint(warning, Tone.WARNING)


def _word(field: str, value: object) -> str:
    if field in ("path", "checkout"):
        return paint(folder(str(value)))
    return str(value)[:8] if field in ("id", "checkpoint") else one_line(str(value))
