"""The systemd user unit, for those who want the backend running from login or boot."""

import json
import os
import sys

from swbctl import output
from swbctl.calls import Call

_UNIT = """\
[Unit]
Description=Switchboard backend

[Service]
{environment}# Takes over from a backend that a command started. Agents are not disturbed.
ExecStartPre=-{python} -P -m switchboard_app backend stop
ExecStart={python} -P -m switchboard_app.backend
Restart=on-failure
# The tmux server and its agents outlive the backend.
KillMode=process

[Install]
WantedBy=default.target
"""


def show(call: Call) -> int:
    call.refuse_host()
    variables = {"PATH": os.environ.get("PATH", os.defpath), **call.paths.variables()}
    text = unit(sys.executable, variables)
    output.either({"unit": text}, text, as_json=call.as_json)
    return 0


def unit(python: str, variables: dict[str, str]) -> str:
    settings = (_quoted(f"{name}={value}") for name, value in variables.items())
    environment = "".join(f"Environment={setting}\n" for setting in settings)
    return _UNIT.format(python=_quoted(python), environment=environment)


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")
