"""The desktop tray: a menu, notifications and terminal windows. Qt loads only when it runs."""

import sys

from switchboard.errors import SwitchboardError


def run() -> int:
    """Run the tray until it is quit. Raises a `SwitchboardError` if it cannot run here."""
    from switchboard_desktop import diagnosis, session

    diagnosis.qt()
    diagnosis.display()
    if not session.take_turn():
        print("The Switchboard tray is already running on this desktop.")
        return 0
    _do_without_openssl()
    try:
        from switchboard_desktop.application import main
    except ImportError as error:
        raise SwitchboardError(
            "qt_unusable", f"Qt cannot be loaded: {error}.", diagnosis.QT_LIBRARIES
        ) from None
    return main()


def _do_without_openssl() -> None:
    """asyncio and hashlib load it if they can: 5 MB, in a process that never uses the network."""
    from importlib.util import find_spec

    own_hashes = find_spec("_sha2") or find_spec("_sha256")  # some distributions leave them out
    for module in ("ssl", "_hashlib") if own_hashes else ("ssl",):
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
