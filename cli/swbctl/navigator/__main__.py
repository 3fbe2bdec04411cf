"""`python -m swbctl.navigator`: the backend runs this in a view's sidebar and in its popups."""

import argparse
import asyncio

import msgspec

from swbctl.navigator.app import Navigator
from swbctl.navigator.place import Place
from switchboard.model.views import Screen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--view", required=True)
    parser.add_argument("--screen", type=Screen, help="be a popup with this screen")
    parser.add_argument("--frame")
    parser.add_argument("--at", type=msgspec.json.Decoder(Place).decode)
    given = parser.parse_args()
    navigator = Navigator(given.view, popup=given.screen is not None)
    asyncio.run(navigator.run(given.screen or Screen.TREE, given.at or Place(given.frame)))


main()
