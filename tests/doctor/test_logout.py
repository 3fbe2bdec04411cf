"""Whether `doctor` foresees that a logout will end the agents. `loginctl` is a stand-in."""

import asyncio
import getpass

import pytest

from switchboard.workflow.doctor import logout

LOGIN = "0::/user.slice/user-1000.slice/session-3.scope\n"
UNIT = "0::/user.slice/user-1000.slice/user@1000.service/app.slice/switchboard.service\n"
ME = getpass.getuser()
KILLS = "KillUserProcesses=yes KillExcludeUsers=other"


@pytest.mark.parametrize(
    ("groups", "properties", "remedy"),
    [
        ("0::/\n", KILLS, ""),
        (LOGIN, "KillUserProcesses=no", ""),
        (LOGIN, f"{KILLS} Linger=yes", "swbctl backend unit"),
        (LOGIN, f"KillUserProcesses=yes KillExcludeUsers={ME}", ""),
        (LOGIN, f"{KILLS} KillOnlyUsers=other", ""),
        (LOGIN, f"KillExcludeUsers=other KillOnlyUsers={ME}", "swbctl backend unit"),
        (LOGIN, "", "To be sure"),
        (UNIT, f"{KILLS} Linger=no", "loginctl enable-linger"),
        (UNIT, f"{KILLS} Linger=yes", ""),
        (UNIT + LOGIN, f"{KILLS} Linger=yes", "swbctl backend unit"),
    ],
)
def test_it_warns_exactly_when_systemd_would_end_the_agents(tmp_path, groups, properties, remedy):
    loginctl = tmp_path / "loginctl"
    loginctl.write_text(f"#!/bin/sh\nprintf '%s\\n' {properties}\n")
    loginctl.chmod(0o755)
    found = asyncio.run(logout.of_groups(groups, {"PATH": str(tmp_path)}))
    assert found.verdict == ("warning" if remedy else "ok")
    assert remedy in found.remedy
