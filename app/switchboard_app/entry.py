"""The installed programs. Each imports its part only when it runs."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from swbctl.calls import Call

_INTERRUPTED = 130


def swbctl(words: list[str] | None = None) -> int:
    try:
        from swbctl.main import run

        return run(sys.argv[1:] if words is None else words, {"tray": _tray, "demo": _demo})
    except KeyboardInterrupt:
        return _INTERRUPTED


def tray() -> int:
    return swbctl(["tray", *sys.argv[1:]])


def _tray(call: "Call") -> int:
    if not call.arguments:
        from switchboard_desktop import run

        return run()
    from swbctl import output
    from switchboard_desktop import entries

    if "uninstall" in call.arguments:
        verb, files = "Removed", entries.uninstall()
    else:
        verb, files = "Wrote", entries.install(autostart="autostart" in call.arguments)
    said = "".join(f"{verb} {file}\n" for file in files) or "Nothing was installed.\n"
    output.either({"files": files}, said, as_json=call.as_json)
    return 0


def _demo(_: "Call") -> int:
    from switchboard_app.demo import run

    return run()
