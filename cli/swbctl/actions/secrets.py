"""Takes a secret from standard input, so that it is on no command line."""

import os
from getpass import getpass

from swbctl.calls import Call, ask
from swbctl.reading import bounded_text
from switchboard.text import one_line


def set_secret(call: Call) -> int:
    if not os.isatty(0):
        call.arguments["value"] = bounded_text("-", "secret").removesuffix("\n")
        return ask(call)
    try:
        call.arguments["value"] = getpass(f"{one_line(str(call.arguments['variable']))}: ")
    except EOFError:
        call.arguments["value"] = ""  # which the backend refuses
    return ask(call)
