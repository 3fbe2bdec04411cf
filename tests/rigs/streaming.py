"""A loopback server that answers each JSON request with server-sent events."""

import json
import threading
import time
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from tests.rigs.script import Answer, Ask, Fail, Say, Script

Json = dict[str, Any]
DELEGATE = "delegate"  # `call delegate prompt=STEPS` hands the steps to a sub-agent


class StreamingModel(ThreadingHTTPServer):
    """Serves `script` for the length of a `with` block."""

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asks: list[Ask] = []
        self.requests: list[Json] = []
        self._script = script

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def respond(self, path: str, headers: Message, request: Json) -> list[Json] | Json | Fail:
        """The events of a stream, one plain answer, or a failure."""
        raise NotImplementedError

    def consult(self, ask: Ask) -> Answer:
        self.asks.append(ask)
        answer = self._script(ask)
        if isinstance(answer, Say):
            time.sleep(answer.delay)
        return answer


def _event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    server: StreamingModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        match self.server.respond(self.path, self.headers, request):
            case Fail(status):
                fault = {"type": "api_error", "code": status, "message": "Scripted failure"}
                error = {"type": "error", "error": fault}
                self._send(status, "application/json", json.dumps(error))
            case list(events):
                body = "".join(map(_event, events))
                self._send(200, "text/event-stream", body)
            case plain:
                self._send(200, "application/json", json.dumps(plain))

    def _send(self, status: int, kind: str, body: str) -> None:
        with suppress(ConnectionError):  # an interrupted turn hangs up
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
