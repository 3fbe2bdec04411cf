"""A command with its values: sends it to the backend, and prints the answer."""

from swbctl import output
from swbctl.commands.shapes import Command, load
from switchboard.api.connection import Connection, Start, request_line, this_shell
from switchboard.errors import BadInput
from switchboard.paths import Paths


class Call:
    """`arguments` are the fields of the command's request."""

    def __init__(
        self,
        command: Command,
        arguments: dict[str, object],
        *,
        as_json: bool = False,
        host: str | None = None,
        request_id: str | None = None,
    ) -> None:
        self.command = command
        self.arguments = arguments
        self.as_json = as_json
        self.host = host
        self.request_id = request_id
        self.paths = Paths()

    def send(self, *, start: Start = True) -> Connection:
        """Returns once the first reply has come."""
        operation = self.command.request.rpartition(".")[2]
        line = request_line(operation, self.arguments, this_shell(), self.request_id, self.host)
        if self.as_json or not output.on_terminal(output.STDERR):
            return Connection(self.paths, line, start=start)
        with load("progress.Progress")(self.command.doing):
            return Connection(self.paths, line, start=start)

    def answer(self, *, start: Start = True) -> bytes:
        connection = self.send(start=start)
        try:
            return connection.reply()
        finally:
            connection.close()

    def print(self, answer: bytes) -> None:
        if self.as_json:
            output.write(answer)
        else:
            output.text(load("showing.page")(self, answer))

    def instead(self, command: Command, arguments: dict[str, object]) -> "Call":
        """Another command, with the same common options."""
        return Call(
            command, arguments, as_json=self.as_json, host=self.host, request_id=self.request_id
        )

    def refuse_host(self) -> None:
        if self.host:
            message = f"{self.command.title} runs only on this machine."
            raise BadInput("usage", message, "Leave out --host.")


def ask(call: Call) -> int:
    """What most commands do."""
    call.print(call.answer())
    return 0
