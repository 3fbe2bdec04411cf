"""Runs command hooks as Claude Code does, or loses, doubles or delays one on request."""

import asyncio
import json
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from switchboard_app.demo.children import Output, aside, shell
from switchboard_app.demo.conversation import Conversation, Json

_OBJECTS = 2  # the exit status with which a hook blocks, or wakes


class Verdict(NamedTuple):
    context: str = ""
    objection: str = ""


class Hooks:
    def __init__(self, settings: list[Json], wake: Callable[[str, str], None]) -> None:
        self.faults: dict[str, tuple[str, float]] = {}  # by event, for its next firing only
        self._tables = [each.get("hooks", {}) for each in settings]
        self._wake = wake

    async def fire(self, conversation: Conversation, event: str, **fields: Any) -> Verdict:
        fields |= {"hook_event_name": event, "session_id": conversation.session}
        fields |= {"transcript_path": conversation.transcript, "cwd": os.getcwd()}
        if conversation.turn:
            fields["prompt_id"] = conversation.turn
        match self.faults.pop(event, None):
            case "drop", _:
                return Verdict()
            case "double", _:
                await self._fire(event, fields)
            case "delay", seconds:
                later = asyncio.get_running_loop().call_later
                later(seconds, lambda: aside(self._fire(event, fields)))
                return Verdict()
        return await self._fire(event, fields)

    async def _fire(self, event: str, fields: Json) -> Verdict:
        subject = fields.get("tool_name") or fields.get("source") or ""
        awaited = []
        for group in (group for table in self._tables for group in table.get(event, [])):
            if (matcher := group.get("matcher", "")) in ("", "*") or re.fullmatch(matcher, subject):
                for hook in group["hooks"]:
                    task = aside(self._run(hook, fields))
                    if not (hook.get("async") or hook.get("asyncRewake")):
                        awaited.append(task)
        verdicts = [_verdict(output) for output in await asyncio.gather(*awaited)]
        return Verdict(*("\n".join(filter(None, texts)) for texts in zip(*verdicts, strict=True)))

    async def _run(self, hook: Json, fields: Json) -> Output:
        try:
            async with asyncio.timeout(hook.get("timeout", 600)):
                output = await shell(
                    hook["command"], fields["session_id"], json.dumps(fields) + "\n"
                )
        except TimeoutError:
            return Output(1, "", "")
        if hook.get("asyncRewake") and output.status == _OBJECTS:
            message = f"{hook.get('rewakeMessage', '')} {output.errors.strip()}"
            self._wake(hook.get("rewakeSummary", "Hook error"), message)
        return output


def _verdict(output: Output) -> Verdict:
    if output.status:
        return Verdict(objection=output.errors if output.status == _OBJECTS else "")
    if not output.out.startswith("{"):
        return Verdict(context=output.out)
    said = json.loads(output.out)
    own = said.get("hookSpecificOutput", {})
    objects = own.get("permissionDecision") == "deny" or said.get("decision") == "block"
    reason = own.get("permissionDecisionReason") or said.get("reason") or "Blocked by a hook."
    return Verdict(own.get("additionalContext", ""), reason if objects else "")
