"""`python -m swbctl.navigator`: the backend runs this in a view's sidebar and in its popups."""

import gc
import os
import sys
import termios
import tty
from contextlib import suppress


def main() -> None:
    tty.setraw(0, termios.TCSANOW)  # at once, so that keys typed meanwhile are kept as they are
    # The user waits for these imports. asyncio does without TLS, and nothing here is garbage.
    gc.disable()
    sys.modules["ssl"] = None  # type: ignore[assignment]
    import asyncio

    import msgspec

    from swbctl.navigator.app import Navigator
    from swbctl.navigator.place import Place
    from switchboard.api.requests.views import ViewPlace
    from switchboard.model.views import Screen
    from switchboard.paths import Paths

    gc.freeze()
    gc.enable()
    with suppress(OSError):  # a traceback would go with the pane
        os.dup2(os.open(Paths().log, os.O_WRONLY | os.O_APPEND), 2)

    _, _, view, *options = sys.argv  # --view VIEW [--screen=S] [--frame=F | --for=CLIENT]
    given = dict(word.removeprefix("--").split("=", 1) for word in options)

    async def run() -> None:
        navigator = Navigator(view, popup="screen" in given)
        place = Place(given.get("frame"))
        if "for" in given:
            if not (at := await navigator.link.call(ViewPlace(given["for"]))):
                return  # the backend that knew has gone
            place = msgspec.json.decode(at, type=Place)
        await navigator.run(Screen(given.get("screen", Screen.TREE)), place)
        os._exit(0)  # a popup swallows keys for as long as Python takes to tidy up

    asyncio.run(run())


main()
