"""Who is asking."""

import os

from msgspec import Struct

from switchboard.model.views import Size

Environment = dict[str, str]


class Caller(Struct, frozen=True):
    folder: str | None = None
    environment: bytes | None = None  # NAME=value, joined by NUL
    tty: str | None = None
    group: int | None = None  # its process group
    size: Size | None = None
    view: str | None = None  # it is a navigator, or a key, of this view
    client: str | None = None  # the tmux client on which that key was pressed
    request: str | None = None  # the id under which it may ask again
    login: bool = False  # it has no shell of its own
    session: bytes | None = None  # then, the environment from which a login shell is to start

    def variables(self) -> Environment:
        pairs = (pair.partition("=") for pair in os.fsdecode(self.environment or b"").split("\0"))
        return {name: value for name, _, value in pairs if name}
