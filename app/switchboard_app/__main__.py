"""`python -m switchboard_app` is `swbctl`."""

import sys

from switchboard_app.entry import swbctl

sys.exit(swbctl())
