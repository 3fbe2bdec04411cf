"""A scripted agent that needs no account, and the demo that shows Switchboard with it."""


def run() -> int:
    from switchboard_app.demo.tour import (
        run,
    )  # the agent, which loads this package, needs none of it

    return run()
