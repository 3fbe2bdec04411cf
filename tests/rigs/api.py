"""An instance's API, without the cost of a process. `Client` would send pytest's environment."""

import base64
import json
import socket
import time
from collections.abc import Iterator
from contextlib import closing

from switchboard.api.connection import dial, value_of
from switchboard.api.requests import Request, T
from tests.rigs.waiting import PATIENCE


class Api:
    def __init__(self, instance) -> None:
        self._instance = instance

    def call(self, request: Request[T], **options) -> T:
        """The typed answer. A refusal raises its `SwitchboardError`."""
        with closing(self._replies(request, **options)) as replies:
            return request.answer(next(replies))

    def values(self, request: Request, **options) -> Iterator:
        """Each answer, as `--json` prints it. Raises TimeoutError once `timeout` has passed."""
        return (json.loads(reply) for reply in self._replies(request, **options))

    def _replies(self, request, *, cwd=None, request_id=None, host=None, timeout=PATIENCE):
        instance, deadline = self._instance, time.monotonic() + timeout
        variables = "\0".join(f"{name}={value}" for name, value in instance.env.items())
        caller = {"environment": base64.b64encode(variables.encode()).decode()}
        caller["folder"] = str(cwd or instance.home)
        if not (dialled := dial(instance.paths)):
            instance.run("status")
            dialled = dial(instance.paths)
        with socket.socket(fileno=dialled.detach()) as line, line.makefile("rb") as replies:
            line.sendall(request.line(caller, request_id, host))
            while True:
                line.settimeout(max(0.001, deadline - time.monotonic()))
                yield value_of(replies.readline())
