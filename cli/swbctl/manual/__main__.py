"""Writes the files that are made from the registry. Run it at the top of the checkout."""

from pathlib import Path

from swbctl.actions.service import unit
from swbctl.manual.markdown import reference
from swbctl.manual.roff import man_page

FILES = {
    "docs/commands.md": reference(),
    "packaging/swbctl.1": man_page(),
    "packaging/switchboard.service": unit("/usr/bin/python3", {}),
}

if __name__ == "__main__":
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
