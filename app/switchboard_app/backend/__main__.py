"""`python -m switchboard_app.backend [--revive]` runs the backend in the foreground."""

import gc
import json
import os
import sys
from contextlib import suppress

from switchboard.api import guard
from switchboard.api.starting import READY, REPORT, REVIVE
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths


def main() -> int:
    try:
        report = open(os.dup(REPORT), "wb", buffering=0)  # noqa: SIM115 (closed once it is said)
        os.close(REPORT)
    except OSError:
        report = open(os.devnull, "wb", buffering=0)  # noqa: SIM115

    def say(news: bytes) -> None:
        with suppress(OSError, ValueError), report:
            report.write(news)

    with suppress(OSError):
        os.setsid()
    for name in [each for each in os.environ if each.startswith("SWB_") or each == "TMUX"]:
        del os.environ[name]
    paths = Paths()
    try:
        alone = guard.take(paths) is not None
        if alone and not (REVIVE in sys.argv and os.path.exists(paths.stopped)):
            gc.disable()  # loading makes no garbage, and looking for it is a tenth of the time
            from switchboard_app.backend.running import run

            gc.freeze()
            gc.enable()
            run(paths, lambda: say(READY))
    except SwitchboardError as error:
        print(error, file=sys.stderr)
        say(json.dumps(error.fields()).encode())
        return error.status
    except Exception:
        sys.excepthook(*sys.exc_info())
        return 1
    say(READY)
    return 0


os._exit(main())  # a thread that waits on a keyring or a disk must not keep the guard
