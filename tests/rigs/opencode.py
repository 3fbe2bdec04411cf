"""A scripted Chat Completions API, so the real OpenCode runs with no account or network.

A sub-agent's Ask has the id of its own session.
"""

import json
import uuid
from collections.abc import Iterable
from pathlib import Path

from tests.rigs.script import Ask, Call, Fail, Say, Shell
from tests.rigs.streaming import DELEGATE, Json, StreamingModel

ASKING = "true may-i"


def environment(home: Path, url: str, trusted: Iterable[Path] = ()) -> dict[str, str]:
    """Configure a scratch home to use the model at `url`. OpenCode asks for no trust."""
    folder = home / ".config" / "opencode"
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"model": {"name": "Scripted"}},
    }
    config = {
        "$schema": "https://opencode.ai/config.json",
        "model": "scripted/model",
        "provider": {"scripted": provider},
        "enabled_providers": ["scripted"],
        "autoupdate": False,
        "snapshot": False,
        "permission": {"bash": {"*": "allow", f"{ASKING}*": "ask"}},
    }
    # With these two, it takes its plugin library for installed and asks no registry for it.
    (folder / "node_modules").mkdir(parents=True, exist_ok=True)
    locked = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (folder / "package-lock.json").write_text(json.dumps(locked))
    (folder / "opencode.json").write_text(json.dumps(config))
    state = home / ".local/state/opencode"
    state.mkdir(parents=True, exist_ok=True)
    (state / "kv.json").write_text(json.dumps({"animations_enabled": False}))  # they take a core
    return {
        "HOME": str(home),
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",  # those that sign in to hosted models
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    }


class Model(StreamingModel):
    def respond(self, path, headers, request):
        names = (tool["function"]["name"] for tool in request.get("tools", []))
        offered = {_bare(name): name for name in names}
        if not offered:  # a title or a summary
            return _stream({"content": "Scripted"}, "stop")
        match self.consult(_ask(headers["X-Session-Id"], request["messages"], list(offered))):
            case Say(text):
                return _stream({"content": text}, "stop")
            case Shell(command, background, asks):
                command = f"{ASKING}; {command}" if asks else command
                command = f"({command}) >/dev/null 2>&1 &" if background else command
                return _call("bash", {"command": command, "description": "A command"})
            case Call(tool, arguments) if tool == DELEGATE:
                task = {"subagent_type": "general", "description": "A task"}
                return _call("task", task | arguments)
            case Call(tool, arguments):
                return _call(offered.get(tool, tool), arguments)
            case Fail() as failure:
                return failure


def _bare(name: str) -> str:
    return name.removeprefix("switchboard_")


def _ask(session: str, messages: list[Json], tools: list[str]) -> Ask:
    prompts: list[str] = []
    answered, result, context = None, "", ""
    for message in messages:
        content = message["content"]
        if message["role"] == "user":
            typed, *added = [content] if isinstance(content, str) else [p["text"] for p in content]
            prompts.append(typed)
            answered, result, context = None, "", "\n".join(added)
        elif message["role"] == "tool":
            answered, result = _bare(message["tool_call_id"].rpartition("-")[0]), content.strip()
    return Ask(session, prompts, tools, answered, result, context)


def _call(name: str, arguments: Json) -> list[Json]:
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": f"{name}-{uuid.uuid4().hex[:12]}", "function": function}
    return _stream({"tool_calls": [call | {"type": "function"}]}, "tool_calls")


def _stream(delta: Json, finish: str) -> list[Json]:
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
    ]
