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
    # asyncio loads OpenSSL if it can: 5 MB, for a process that never uses the network.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    try:
        from switchboard_desktop.application import main
    except ImportError as error:
        raise SwitchboardError(
            "qt_unusable", f"Qt cannot be loaded: {error}.", diagnosis.QT_LIBRARIES
        ) from None
    return main()
