"""The installed programs. Each imports its part only when it runs."""

import sys

_INTERRUPTED = 130


def swbctl() -> int:
    try:
        from swbctl.main import run

        return run(sys.argv[1:], {"tray": tray, "demo": _demo})
    except KeyboardInterrupt:
        return _INTERRUPTED


def tray() -> int:
    from switchboard_desktop import run  # type: ignore[attr-defined,unused-ignore]

    status: int = run()
    return status


def _demo() -> int:
    from switchboard_app.demo import run  # type: ignore[attr-defined,unused-ignore]

    status: int = run()
    return status
