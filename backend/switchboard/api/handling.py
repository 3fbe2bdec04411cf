"""The table of request handlers.

A request of `requests/NAME.py` is handled in `handlers/NAME.py`, which is loaded at first use.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from switchboard.api import requests
from switchboard.errors import BadInput
from switchboard.text import one_line

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Handler:
    request: type[requests.Request[Any]]
    run: Callable[..., Any]  # (host, caller, request): a coroutine, or an async generator
    cancellable: bool = False
    repeatable: bool = True


_HANDLERS: dict[str, Handler] = {}


def handles(function: F) -> F:
    """It runs to its end, even if the client leaves."""
    return _add(function)


def creates(function: F) -> F:
    """Like `handles`, for a request that would make a second thing if it were run twice."""
    return _add(function, repeatable=False)


def waits(function: F) -> F:
    """It is cancelled when the client leaves, though never within an operation."""
    return _add(function, cancellable=True)


def find(operation: str) -> Handler:
    if operation not in _HANDLERS and (area := _areas().get(operation)):
        import_module(f"switchboard.api.handlers.{area}")
    if operation not in _HANDLERS:
        raise BadInput(
            "unknown_operation",
            f"This backend knows no request `{one_line(operation, 80)}`.",
            "Run `swbctl backend stop` and try again, so that both are of one version.",
        )
    return _HANDLERS[operation]


def _add(function: F, **manner: bool) -> F:
    request = function.__annotations__["request"]
    _HANDLERS[request.__name__] = Handler(request, function, **manner)
    return function


@cache
def _areas() -> dict[str, str]:
    for file in os.listdir(requests.__path__[0]):
        if file.endswith(".py") and not file.startswith("_"):
            import_module(f"{requests.__name__}.{file.removesuffix('.py')}")
    kinds = requests.Request.__subclasses__()
    return {kind.__name__: kind.__module__.rpartition(".")[2] for kind in kinds}
