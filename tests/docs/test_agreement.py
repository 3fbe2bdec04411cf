"""What the manual lists is what the code has."""

import re

from switchboard.api.tools import serving
from switchboard.model.recoveries import Cause
from tests.docs import diagram
from tests.docs.pages import PAGES, ROOT


def named(page: str) -> set[str]:
    return set(re.findall(r"`(\w+)`", (ROOT / "docs" / page).read_text()))


def test_the_state_diagram_is_that_of_the_table():
    assert "prepared --> executing" in diagram.PAGE.read_text() == diagram.redrawn()


def test_each_promise_names_a_test_that_exists():
    sources = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    promised = {name for name in named("promises.md") if name.startswith("test_")}
    assert promised
    assert promised - set(re.findall(r"def (test_\w+)", sources)) == set()


def test_every_tool_and_every_cause_of_a_recovery_is_described():
    assert serving.table.TOOLS.keys() - named("daily-use.md") == set()
    assert set(Cause) - named("troubleshooting.md") == set()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            slugs = {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
            assert anchor in slugs, (page.name, path, anchor)
