"""Asks Codex which hooks it would run, since it runs none before the first prompt."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress

from switchboard.model.callers import Environment
from switchboard.version import VERSION

_PATIENCE = 20
_QUESTIONS = (
    {
        "id": 1,
        "method": "initialize",
        "params": {"clientInfo": {"name": "switchboard", "version": VERSION}},
    },
    {"method": "initialized"},
    {"id": 2, "method": "hooks/list", "params": {}},
)


async def trusted(command: Sequence[str], folder: str, environment: Environment) -> list[str]:
    """The command line of each hook that is on. `command` runs Codex's app server."""
    server = await asyncio.create_subprocess_exec(
        *command,
        cwd=folder,
        env=environment,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        limit=1 << 22,
    )
    assert server.stdin and server.stdout
    try:
        with suppress(TimeoutError, ValueError, LookupError, TypeError):
            server.stdin.write("".join(f"{json.dumps(each)}\n" for each in _QUESTIONS).encode())
            async with asyncio.timeout(_PATIENCE):
                async for line in server.stdout:
                    if (message := json.loads(line)).get("id") == 2:
                        return [
                            hook.get("command", "")
                            for hook in message["result"]["data"][0]["hooks"]
                            if hook["enabled"] and hook["trustStatus"] == "trusted"
                        ]
        return []
    finally:
        server.stdin.close()
        with suppress(ProcessLookupError):
            server.terminate()
