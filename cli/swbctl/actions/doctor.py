"""`swbctl doctor`, which has something to say even when the backend cannot start."""

import json

from swbctl import output
from swbctl.calls import Call
from switchboard.errors import BadInput, SwitchboardError


def examine(call: Call) -> int:
    try:
        answer = call.answer()
    except BadInput:
        raise
    except SwitchboardError as error:
        fault = {"verdict": "fault", "message": error.message, "remedy": error.remedy}
        answer = output.encoded({"findings": [{"subject": call.host or "backend", **fault}]})
    call.print(answer)
    return int(any(finding["verdict"] == "fault" for finding in json.loads(answer)["findings"]))
